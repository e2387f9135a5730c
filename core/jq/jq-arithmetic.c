// The operators. Small integers never become doubles on the way, as the chips have no instructions for those.
#include "jq-functions.h"

// jq takes the remainder of 64-bit integers.
#define INTEGER_LIMIT 0x1p63

static bool areBoth(Jq *jq, int tag, Ref a, Ref b) {
  return jqTag(jq, a) == tag && jqTag(jq, b) == tag;
}

static bool areSmall(Ref a, Ref b) {
  return jqIsSmall(a) && jqIsSmall(b);
}

Ref jqRunEquality(Jq *jq, const Ref *arguments) {
  return jqBoolean(jqIsEqual(jq, arguments[0], arguments[1]) == jqVariant(jq));
}

Ref jqRunComparison(Jq *jq, const Ref *arguments) {
  int32_t order = jqCompare(jq, arguments[0], arguments[1]);
  return jqBoolean(jqVariant(jq) & (order < 0 ? JQ_IF_LESS : order ? JQ_IF_MORE : JQ_IF_SAME));
}

static void pushMemberAt(Jq *jq, int32_t mark, Ref object, int32_t at) {
  jqPushMember(jq, mark, jqFields(jq, object)[at], jqFields(jq, object)[at + 1]);
}

Ref jqAdd(Jq *jq, Ref a, Ref b) {
  if (areSmall(a, b)) return jqInteger(jq, jqFromSmall(a) + jqFromSmall(b));
  if (a == JQ_NULL || b == JQ_NULL) return a == JQ_NULL ? b : a;
  if (areBoth(jq, JQ_NUMBER, a, b)) return jqNumber(jq, jqDouble(jq, a) + jqDouble(jq, b));
  if (areBoth(jq, JQ_ARRAY, a, b)) return jqSplice(jq, a, jqLength(jq, a), 0, jqFields(jq, b), jqLength(jq, b));
  if (areBoth(jq, JQ_STRING, a, b)) {
    Ref both = jqSubstring(jq, a, 0, jqLength(jq, a));
    jqAppendString(jq, both, b);
    return both;
  }
  if (!areBoth(jq, JQ_OBJECT, a, b)) return jqFail(jq, JQ_ERROR_CANNOT_ADD, a, b);
  int32_t mark = jq->stack;
  jqPushFields(jq, a);
  for (int32_t at = 0; at < jqLength(jq, b) && !jqHasStopped(jq); at += 2) pushMemberAt(jq, mark, b, at);
  return jqPopRecord(jq, JQ_OBJECT, mark);
}

// Unlike the machine's own sums, the operator can pause between the members of large objects.
Ref jqRunAdd(Jq *jq, const Ref *arguments) {
  Ref a = arguments[0], b = arguments[1];
  if (!areBoth(jq, JQ_OBJECT, a, b)) return jqAdd(jq, a, b);
  if (jq->stack == jq->mark) jqPushFields(jq, a);
  for (int32_t *at = &jq->progress[0]; *at < jqLength(jq, b); *at += 2) {
    if (jqPauses(jq)) return JQ_NONE;
    pushMemberAt(jq, jq->mark, b, *at);
  }
  return jqPopRecord(jq, JQ_OBJECT, jq->mark);
}

static Ref withoutItems(Jq *jq, Ref array, Ref unwanted) {
  for (int32_t *at = &jq->progress[0], *tried = &jq->progress[1]; *at < jqLength(jq, array); ++*at, *tried = 0) {
    Ref item = jqFields(jq, array)[*at];
    for (; *tried < jqLength(jq, unwanted); ++*tried) {
      if (jqPauses(jq)) return JQ_NONE;
      jqSpend(jq, JQ_ITEM_WORK);
      if (jqIsEqual(jq, jqFields(jq, unwanted)[*tried], item)) break;
    }
    jqSpend(jq, JQ_ITEM_WORK);
    if (*tried == jqLength(jq, unwanted)) jqPush(jq, item);
  }
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

Ref jqRunSubtract(Jq *jq, const Ref *arguments) {
  Ref a = arguments[0], b = arguments[1];
  if (areSmall(a, b)) return jqInteger(jq, jqFromSmall(a) - jqFromSmall(b));
  if (areBoth(jq, JQ_NUMBER, a, b)) return jqNumber(jq, jqDouble(jq, a) - jqDouble(jq, b));
  return areBoth(jq, JQ_ARRAY, a, b) ? withoutItems(jq, a, b) : jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, a, b);
}

// For each level that is open, the stack has the result so far, the object on the right, and the field that it is at.
// Each member makes a copy of the result, so the heap's size bounds the work.
static Ref mergeDeeply(Jq *jq, Ref merged, Ref right) {
  for (int32_t at = 0; jqSpend(jq, JQ_ITEM_WORK); at += 2) {
    if (at == jqLength(jq, right)) {
      if (jq->stack == jq->mark) return merged;
      at = jqPop(jq);
      right = jqPop(jq);
      merged = jqWithMember(jq, jqPop(jq), jqFields(jq, right)[at], merged);
      continue;
    }
    Ref name = jqFields(jq, right)[at], value = jqFields(jq, right)[at + 1];
    Ref old = jqMember(jq, merged, name);
    if (!areBoth(jq, JQ_OBJECT, old, value)) {
      merged = jqWithMember(jq, merged, name, value);
      continue;
    }
    jqPush(jq, merged);
    jqPush(jq, right);
    jqPush(jq, at);
    merged = old;
    right = value;
    at = -2;
  }
  return JQ_NONE;
}

static Ref repeat(Jq *jq, Ref text, Ref times) {
  if (!(jqDouble(jq, times) >= 0)) return JQ_NULL;
  Ref repeated = jqBeginString(jq);
  int32_t width = jqLength(jq, text);
  int64_t wanted = (int64_t)jqWholePart(jq, times) * width;
  int32_t length = wanted < JQ_SMALL_LIMIT ? (int32_t)wanted : JQ_SMALL_LIMIT;
  uint8_t *bytes = jqExtend(jq, repeated, length);
  if (!bytes || !jqSpend(jq, JQ_SCAN_WORK * length)) return JQ_NONE;
  for (int32_t at = 0; at < length; at++) bytes[at] = at < width ? jqBytes(jq, text)[at] : bytes[at - width];
  return repeated;
}

Ref jqRunMultiply(Jq *jq, const Ref *arguments) {
  Ref a = arguments[0], b = arguments[1];
  // A product of zero may be minus zero.
  int64_t product = areSmall(a, b) ? (int64_t)jqFromSmall(a) * jqFromSmall(b) : 0;
  if (product) return jqInteger(jq, product);
  if (areBoth(jq, JQ_NUMBER, a, b)) return jqNumber(jq, jqDouble(jq, a) * jqDouble(jq, b));
  if (areBoth(jq, JQ_OBJECT, a, b)) return mergeDeeply(jq, a, b);
  if (jqTag(jq, a) == JQ_STRING && jqTag(jq, b) == JQ_NUMBER) return repeat(jq, a, b);
  if (jqTag(jq, b) == JQ_STRING && jqTag(jq, a) == JQ_NUMBER) return repeat(jq, b, a);
  return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, a, b);
}

Ref jqRunDivide(Jq *jq, const Ref *arguments) {
  Ref a = arguments[0], b = arguments[1];
  if (areBoth(jq, JQ_STRING, a, b)) return jqRunSplit(jq, arguments);
  if (!areBoth(jq, JQ_NUMBER, a, b)) return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, a, b);
  double divisor = jqDouble(jq, b);
  return divisor == 0 ? jqRefuse(jq, JQ_ERROR_DIVIDES_BY_ZERO) : jqNumber(jq, jqDouble(jq, a) / divisor);
}

Ref jqRunRemainder(Jq *jq, const Ref *arguments) {
  Ref a = arguments[0], b = arguments[1];
  if (areSmall(a, b) && jqFromSmall(b)) return jqSmall(jqFromSmall(a) % jqFromSmall(b));
  if (!areBoth(jq, JQ_NUMBER, a, b)) return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, a, b);
  if (jqIsNan(jq, a) || jqIsNan(jq, b)) return jqIsNan(jq, a) ? a : b;
  double dividend = jqDouble(jq, a), divisor = jqDouble(jq, b);
  if (__builtin_fabs(dividend) >= INTEGER_LIMIT || __builtin_fabs(divisor) >= INTEGER_LIMIT)
    return jqRefuse(jq, JQ_ERROR_REMAINDER_TOO_LARGE);
  if (!(int64_t)divisor) return jqRefuse(jq, JQ_ERROR_DIVIDES_BY_ZERO);
  jqSpend(jq, 2 * JQ_DOUBLE_WORK);
  return jqInteger(jq, (int64_t)dividend % (int64_t)divisor);
}
