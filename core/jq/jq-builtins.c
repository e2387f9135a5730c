#include "jq-functions.h"

Ref jqRefuse(Jq *jq, JqError error) {
  return jqFail(jq, error, JQ_NONE, JQ_NONE);
}

bool jqExpectStrings(Jq *jq, Ref a, Ref b) {
  return (jqTag(jq, a) == JQ_STRING && jqTag(jq, b) == JQ_STRING) || jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, a, b);
}

static Ref runError(Jq *jq, const Ref *arguments) {
  return jqFail(jq, (JqError)jqVariant(jq), arguments[0], JQ_NONE);
}

const JqBuiltin jqBuiltins[] = {
    {"==", jqRunEquality, JQ_FUNCTION, true},
    {"!=", jqRunEquality, JQ_FUNCTION, false},
    {"<", jqRunComparison, JQ_FUNCTION, JQ_IF_LESS},
    {"<=", jqRunComparison, JQ_FUNCTION, JQ_IF_LESS | JQ_IF_SAME},
    {">", jqRunComparison, JQ_FUNCTION, JQ_IF_MORE},
    {">=", jqRunComparison, JQ_FUNCTION, JQ_IF_MORE | JQ_IF_SAME},
    {"+", jqRunAdd, JQ_FUNCTION, 0},
    {"-", jqRunSubtract, JQ_FUNCTION, 0},
    {"*", jqRunMultiply, JQ_FUNCTION, 0},
    {"/", jqRunDivide, JQ_FUNCTION, 0},
    {"%", jqRunRemainder, JQ_FUNCTION, 0},

    {"_negate", jqRunNegate, JQ_FUNCTION, 0},
    {"_number/1", jqRunRangeBound, JQ_FUNCTION, 0},
    {"abs/0", jqRunAbs, JQ_METHOD, 0},
    {"nan/0", jqRunNonFinite, JQ_FUNCTION, JQ_NAN},
    {"infinite/0", jqRunNonFinite, JQ_FUNCTION, JQ_INFINITE},
    {"isnan/0", jqRunIsNonFinite, JQ_METHOD, JQ_NAN},
    {"isinfinite/0", jqRunIsNonFinite, JQ_METHOD, JQ_INFINITE},
    {"pow/2", jqRunPow, JQ_FUNCTION, 0},
    {"atan2/2", jqRunAtan2, JQ_FUNCTION, 0},
    {"floor/0", jqRunMath, JQ_METHOD, JQ_MATH_FLOOR},
    {"ceil/0", jqRunMath, JQ_METHOD, JQ_MATH_CEIL},
    {"trunc/0", jqRunMath, JQ_METHOD, JQ_MATH_TRUNC},
    {"round/0", jqRunMath, JQ_METHOD, JQ_MATH_ROUND},
    {"fabs/0", jqRunMath, JQ_METHOD, JQ_MATH_FABS},
    {"sqrt/0", jqRunMath, JQ_METHOD, JQ_MATH_SQRT},
    {"exp/0", jqRunMath, JQ_METHOD, JQ_MATH_EXP},
    {"log/0", jqRunMath, JQ_METHOD, JQ_MATH_LOG},
    {"log2/0", jqRunMath, JQ_METHOD, JQ_MATH_LOG2},
    {"log10/0", jqRunMath, JQ_METHOD, JQ_MATH_LOG10},
    {"sin/0", jqRunMath, JQ_METHOD, JQ_MATH_SIN},
    {"cos/0", jqRunMath, JQ_METHOD, JQ_MATH_COS},
    {"tan/0", jqRunMath, JQ_METHOD, JQ_MATH_TAN},
    {"asin/0", jqRunMath, JQ_METHOD, JQ_MATH_ASIN},
    {"acos/0", jqRunMath, JQ_METHOD, JQ_MATH_ACOS},
    {"atan/0", jqRunMath, JQ_METHOD, JQ_MATH_ATAN},

    {"type/0", jqRunType, JQ_METHOD, 0},
    {"length/0", jqRunLength, JQ_WRAPPED_METHOD, 0},
    {"has/1", jqRunHas, JQ_WRAPPED_METHOD, 0},
    {"contains/1", jqRunContains, JQ_METHOD, 0},
    {"reverse/0", jqRunReverse, JQ_METHOD, 0},
    {"from_entries/0", jqRunFromEntries, JQ_METHOD, 0},
    {"_object", jqRunObject, JQ_FUNCTION, 0},
    {"_pair", jqRunPair, JQ_FUNCTION, 0},

    {"_index", jqRunIndex, JQ_WRAPPED_METHOD, JQ_REQUIRED},
    {"_index?", jqRunIndex, JQ_WRAPPED_METHOD, JQ_OPTIONAL},
    {"_slice", jqRunSlice, JQ_WRAPPED_METHOD, JQ_REQUIRED},
    {"_slice?", jqRunSlice, JQ_WRAPPED_METHOD, JQ_OPTIONAL},
    {"getpath/1", jqRunGetPath, JQ_WRAPPED_METHOD, 0},
    {"indices/1", jqRunIndices, JQ_METHOD, 0},

    {"setpath/2", jqRunSetPath, JQ_METHOD, 0},
    {"_update/2", jqRunUpdate, JQ_METHOD, 0},
    {"_deletions/1", jqRunDeletions, JQ_METHOD, 0},
    {"_delete/1", jqRunDelete, JQ_METHOD, 0},
    {"_without/1", jqRunWithout, JQ_METHOD, 0},

    {"_concatenate", jqRunConcatenate, JQ_FUNCTION, 0},
    {"split/1", jqRunSplit, JQ_METHOD, 0},
    {"startswith/1", jqRunHasAffix, JQ_METHOD, JQ_AT_START},
    {"endswith/1", jqRunHasAffix, JQ_METHOD, JQ_AT_END},
    {"ltrimstr/1", jqRunTrimAffix, JQ_METHOD, JQ_AT_START},
    {"rtrimstr/1", jqRunTrimAffix, JQ_METHOD, JQ_AT_END},
    {"ltrim/0", jqRunTrim, JQ_METHOD, JQ_AT_START},
    {"rtrim/0", jqRunTrim, JQ_METHOD, JQ_AT_END},
    {"ascii_downcase/0", jqRunChangeCase, JQ_METHOD, 'A'},
    {"ascii_upcase/0", jqRunChangeCase, JQ_METHOD, 'a'},
    {"explode/0", jqRunExplode, JQ_METHOD, 0},
    {"implode/0", jqRunImplode, JQ_METHOD, 0},
    {"utf8bytelength/0", jqRunByteLength, JQ_METHOD, 0},
    {"tonumber/0", jqRunToNumber, JQ_METHOD, 0},
    {"toboolean/0", jqRunToBoolean, JQ_METHOD, 0},
    {"fromjson/0", jqRunFromJson, JQ_METHOD, 0},

    {"join/1", jqRunJoin, JQ_METHOD, 0},
    {"@text/0", jqRunToText, JQ_METHOD, 0},
    {"@json/0", jqRunToJson, JQ_METHOD, 0},
    {"@html/0", jqRunEscape, JQ_METHOD, JQ_FORMAT_HTML},
    {"@uri/0", jqRunEscape, JQ_METHOD, JQ_FORMAT_URI},
    {"@urid/0", jqRunDecodeUri, JQ_METHOD, 0},
    {"@csv/0", jqRunRow, JQ_METHOD, JQ_FORMAT_CSV},
    {"@tsv/0", jqRunRow, JQ_METHOD, JQ_FORMAT_TSV},
    {"@sh/0", jqRunRow, JQ_METHOD, JQ_FORMAT_SHELL},
    {"@base64/0", jqRunEncodeBase64, JQ_METHOD, 0},
    {"@base64d/0", jqRunDecodeBase64, JQ_METHOD, 0},

    {"gmtime/0", jqRunGmtime, JQ_METHOD, 0},
    {"mktime/0", jqRunMktime, JQ_METHOD, 0},
    {"strftime/1", jqRunStrftime, JQ_METHOD, 0},
    {"strptime/1", jqRunStrptime, JQ_METHOD, 0},

    {"_regex/1", jqRunRegex, JQ_FUNCTION, 0},
    {"_regex/2", jqRunRegex, JQ_FUNCTION, 0},
    {"_isGlobal/2", jqRunIsGlobal, JQ_FUNCTION, 0},
    {"_test/1", jqRunTest, JQ_METHOD, 0},
    {"_search/1", jqRunSearch, JQ_METHOD, 0},
    {"_searchOn/1", jqRunSearchOn, JQ_FUNCTION, 0},
    {"_describe/1", jqRunDescribe, JQ_FUNCTION, 0},
    {"_named/1", jqRunNamed, JQ_FUNCTION, 0},
    {"_scanned/1", jqRunScanned, JQ_FUNCTION, 0},
    {"_span/1", jqRunSpan, JQ_FUNCTION, 0},
    {"_pieces/1", jqRunPieces, JQ_METHOD, 0},
    {"_spliced/1", jqRunSpliced, JQ_METHOD, 0},

    {"error/1", runError, JQ_FUNCTION, JQ_ERROR_RAISED},
    {"_fail/1", runError, JQ_FUNCTION, JQ_ERROR_IN_LIBRARY},
    {NULL, NULL, 0, 0},
};
