// What the files of builtins give to their table, and to each other.
#pragma once

#include "jq-builtins.h"
#include "jq-numbers.h"
#include "jq-order.h"
#include "jq-strings.h"
#include "jq-values.h"
#include "jq-work.h"

// For an item in a loop over a container, beside what the loop calls.
#define JQ_ITEM_WORK 30

// Fails with no subjects.
Ref jqRefuse(Jq *jq, JqError error);
// False after failing as JQ_ERROR_DOES_NOT_APPLY.
bool jqExpectStrings(Jq *jq, Ref a, Ref b);

// jq-arithmetic.c
// A comparison's variant has a bit for each outcome that makes it true.
enum { JQ_IF_LESS = 1, JQ_IF_SAME = 2, JQ_IF_MORE = 4 };
JqFunction jqRunEquality, jqRunComparison, jqRunAdd, jqRunSubtract, jqRunMultiply, jqRunDivide, jqRunRemainder;

// jq-math.c
typedef enum {
  JQ_MATH_FLOOR,
  JQ_MATH_CEIL,
  JQ_MATH_TRUNC,
  JQ_MATH_ROUND,
  JQ_MATH_FABS,
  JQ_MATH_SQRT,
  JQ_MATH_EXP,
  JQ_MATH_LOG,
  JQ_MATH_LOG2,
  JQ_MATH_LOG10,
  JQ_MATH_SIN,
  JQ_MATH_COS,
  JQ_MATH_TAN,
  JQ_MATH_ASIN,
  JQ_MATH_ACOS,
  JQ_MATH_ATAN
} JqMath;
enum { JQ_NAN, JQ_INFINITE };
JqFunction jqRunMath, jqRunPow, jqRunAtan2, jqRunNonFinite, jqRunIsNonFinite, jqRunNegate, jqRunAbs, jqRunRangeBound;

// jq-collections.c
JqFunction jqRunType, jqRunLength, jqRunHas, jqRunContains, jqRunReverse, jqRunFromEntries, jqRunObject, jqRunPair;

// jq-paths.c
typedef struct {
  int32_t from, to;
} JqRange;
enum { JQ_REQUIRED, JQ_OPTIONAL };
JqFunction jqRunIndex, jqRunSlice, jqRunGetPath, jqRunIndices;
// Fails because `key` does not apply to `value`.
Ref jqWrongKey(Jq *jq, Ref value, Ref key);
// The index that a number means in a list of this length. It may lie outside.
int32_t jqIndexIn(Jq *jq, Ref number, int32_t length);
// What a slice in a path, `{start, end}`, means in a list of this length. False if it is no slice.
bool jqRangeOfKey(Jq *jq, Ref key, int32_t length, JqRange *range);

// jq-changes.c
JqFunction jqRunSetPath, jqRunUpdate, jqRunDeletions, jqRunDelete, jqRunWithout;

// jq-text.c
enum { JQ_AT_START, JQ_AT_END };
JqFunction jqRunSplit, jqRunConcatenate, jqRunHasAffix, jqRunTrimAffix, jqRunTrim, jqRunChangeCase, jqRunExplode,
    jqRunImplode, jqRunByteLength, jqRunToNumber, jqRunToBoolean, jqRunFromJson;

// jq-formats.c
typedef enum { JQ_FORMAT_HTML, JQ_FORMAT_CSV, JQ_FORMAT_TSV, JQ_FORMAT_SHELL, JQ_FORMAT_URI } JqFormat;
JqFunction jqRunToText, jqRunToJson, jqRunEscape, jqRunDecodeUri, jqRunRow, jqRunJoin, jqRunEncodeBase64,
    jqRunDecodeBase64;

// jq-dates.c
JqFunction jqRunGmtime, jqRunMktime, jqRunStrftime, jqRunStrptime;

// jq-matches.c
JqFunction jqRunRegex, jqRunIsGlobal, jqRunTest, jqRunSearch, jqRunSearchOn, jqRunDescribe, jqRunNamed, jqRunScanned,
    jqRunSpan, jqRunPieces, jqRunSpliced;
