// Functions of numbers.
#include "jq-functions.h"

// For a function that is worked out by a series.
#define SERIES_WORK (40 * JQ_DOUBLE_WORK)

// By JqMath.
static double (*const FUNCTIONS[])(double) = {floor, ceil,  trunc, round, fabs, sqrt, exp,  log,
                                              log2,  log10, sin,   cos,   tan,  asin, acos, atan};

Ref jqRunMath(Jq *jq, const Ref *arguments) {
  Ref x = arguments[0];
  if (jqIsSmall(x) && jqVariant(jq) <= JQ_MATH_ROUND) return x;
  if (!jqExpect(jq, x, JQ_NUMBER)) return JQ_NONE;
  if (jqVariant(jq) >= JQ_MATH_SQRT) jqSpend(jq, SERIES_WORK);
  return jqNumber(jq, FUNCTIONS[jqVariant(jq)](jqDouble(jq, x)));
}

static Ref applyToTwo(Jq *jq, const Ref *arguments, double (*function)(double, double)) {
  if (!jqExpect(jq, arguments[0], JQ_NUMBER) || !jqExpect(jq, arguments[1], JQ_NUMBER)) return JQ_NONE;
  jqSpend(jq, SERIES_WORK);
  return jqNumber(jq, function(jqDouble(jq, arguments[0]), jqDouble(jq, arguments[1])));
}

Ref jqRunPow(Jq *jq, const Ref *arguments) {
  return applyToTwo(jq, arguments, pow);
}

Ref jqRunAtan2(Jq *jq, const Ref *arguments) {
  return applyToTwo(jq, arguments, atan2);
}

Ref jqRunNonFinite(Jq *jq, const Ref *arguments) {
  (void)arguments;
  return jqNumber(jq, jqVariant(jq) == JQ_NAN ? __builtin_nan("") : __builtin_inf());
}

Ref jqRunIsNonFinite(Jq *jq, const Ref *arguments) {
  Ref value = arguments[0];
  if (jqVariant(jq) == JQ_NAN) return jqBoolean(jqIsNan(jq, value));
  return jqBoolean(jqTag(jq, value) == JQ_NUMBER && __builtin_isinf(jqDouble(jq, value)));
}

Ref jqRunNegate(Jq *jq, const Ref *arguments) {
  Ref x = arguments[0];
  return jqTag(jq, x) == JQ_NUMBER ? jqNegate(jq, x) : jqFail(jq, JQ_ERROR_CANNOT_NEGATE, x, JQ_NONE);
}

Ref jqRunAbs(Jq *jq, const Ref *arguments) {
  Ref value = arguments[0];
  if (jqCompare(jq, value, jqSmall(0)) >= 0) return value;
  return jqExpect(jq, value, JQ_NUMBER) ? jqNegate(jq, value) : JQ_NONE;
}

Ref jqRunRangeBound(Jq *jq, const Ref *arguments) {
  Ref bound = arguments[0];
  return jqTag(jq, bound) == JQ_NUMBER ? bound : jqFail(jq, JQ_ERROR_BAD_RANGE, bound, JQ_NONE);
}
