// What can go wrong in a filter. The words for each are in modules/read/jq/errors.ts, under the same name and in the
// same order. They can mention the builtin that was running, and the type or the text of two values, its subjects.
#pragma once

#include "jq-heap.h"

typedef enum {
  // Errors that jq raises too, and that `try` catches.
  JQ_ERROR_RAISED,         // By the filter's own `error`, with the value as its subject.
  JQ_ERROR_DOES_NOT_APPLY, // The builtin, to the types of one or two subjects.
  JQ_ERROR_CANNOT_ITERATE,
  JQ_ERROR_CANNOT_ORDER,
  JQ_ERROR_HAS_NO_KEYS,
  JQ_ERROR_BAD_LIMIT,
  JQ_ERROR_NOT_JSON,
  JQ_ERROR_IN_LIBRARY,
  JQ_ERROR_CANNOT_ADD,
  JQ_ERROR_CANNOT_NEGATE,
  JQ_ERROR_DIVIDES_BY_ZERO,
  JQ_ERROR_BAD_RANGE,
  JQ_ERROR_BAD_KEY,
  JQ_ERROR_BAD_ENTRY,
  JQ_ERROR_WRONG_NAME,
  JQ_ERROR_WRONG_INDEX,
  JQ_ERROR_CANNOT_SLICE,
  JQ_ERROR_CANNOT_INDEX,
  JQ_ERROR_CANNOT_ASSIGN,
  JQ_ERROR_SETS_BEFORE_START,
  JQ_ERROR_SETS_SLICE_BADLY,
  JQ_ERROR_BAD_DELETION,
  JQ_ERROR_CANNOT_TRIM,
  JQ_ERROR_IMPLODES_NAN,
  JQ_ERROR_NO_NUMBER,
  JQ_ERROR_NO_BOOLEAN,
  JQ_ERROR_BAD_ITEM,
  JQ_ERROR_NOT_PERCENT_ENCODED,
  JQ_ERROR_NOT_BASE64,
  JQ_ERROR_BASE64_CUT_SHORT,
  JQ_ERROR_DATE_DOES_NOT_FIT,
  JQ_ERROR_CANNOT_MATCH,
  JQ_ERROR_BAD_FLAG,
  JQ_ERROR_BAD_REPLACEMENT,

  // No `try` catches the rest, or the answer would differ from jq's.
  JQ_ERROR_TOO_MUCH_WORK,
  JQ_ERROR_TOO_MUCH_HELD,
  JQ_ERROR_BODY_TOO_LONG,
  JQ_ERROR_ANSWER_TOO_DEEP,
  JQ_ERROR_VALUE_TOO_DEEP,
  JQ_ERROR_TEXT_TOO_DEEP,
  JQ_ERROR_NUMBER_TOO_LONG,
  JQ_ERROR_HAS_NO_PATH,
  JQ_ERROR_EXPONENT_TOO_LARGE,
  JQ_ERROR_NUMBER_WORD,
  JQ_ERROR_REMAINDER_TOO_LARGE,
  JQ_ERROR_CANNOT_REVERSE,
  JQ_ERROR_DELETES_BY_WRONG_KEY,
  JQ_ERROR_DELETES_INSIDE_SLICE,
  JQ_ERROR_DECODES_TO_BYTES,
  JQ_ERROR_DATE_OUT_OF_RANGE,
  JQ_ERROR_TOO_FEW_DATE_PARTS,
  JQ_ERROR_DOUBTFUL_DATE,
  JQ_ERROR_DATE_TOO_LONG,
  JQ_ERROR_UNKNOWN_DIRECTIVE,
  JQ_ERROR_UNREADABLE_DIRECTIVE,
  JQ_ERROR_INCOMPLETE_DATE,
  JQ_ERROR_NO_SUCH_DAY,
  JQ_ERROR_UNSUPPORTED_FLAG,
  JQ_ERROR_UNKNOWN_PATTERN,
  JQ_ERROR_UNKNOWN_CHARACTER,
  JQ_ERROR_EMPTY_MATCH,
  JQ_ERROR_SEVERAL_REPLACEMENTS,
} JqError;

#define JQ_FIRST_FATAL_ERROR JQ_ERROR_TOO_MUCH_WORK

// Stops the step, unless it has stopped already, and gives JQ_NONE. A subject that is not needed is JQ_NONE.
Ref jqFail(Jq *jq, JqError error, Ref first, Ref second);

// A message shows this much of a subject at most, which may end inside a character.
#define JQ_MAX_EXCERPT_BYTES 120
