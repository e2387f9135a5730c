// What can go wrong in a filter. The words for each are in modules/read/jq/errors.ts, under the same name and in the
// same order. They can mention the builtin that was running, and the type or the text of two values, its subjects.
#pragma once

#include "jq-heap.h"

typedef enum {
  // Errors that jq raises too, and that `try` catches.
  JQ_ERROR_RAISED,          // By the filter's own `error`, with the value as its subject.
  JQ_ERROR_DOES_NOT_APPLY,  // The builtin, to the types of one or two subjects.
  JQ_ERROR_CANNOT_ITERATE,
  JQ_ERROR_CANNOT_ORDER,
  JQ_ERROR_HAS_NO_KEYS,
  JQ_ERROR_BAD_LIMIT,
  JQ_ERROR_NOT_JSON,

  // No `try` catches the rest, or the answer would differ from jq's.
  JQ_ERROR_TOO_MUCH_WORK,
  JQ_ERROR_TOO_MUCH_HELD,
  JQ_ERROR_BODY_TOO_LONG,
  JQ_ERROR_ANSWER_TOO_DEEP,
  JQ_ERROR_VALUE_TOO_DEEP,
  JQ_ERROR_TEXT_TOO_DEEP,
  JQ_ERROR_NUMBER_TOO_LONG,
  JQ_ERROR_HAS_NO_PATH,
} JqError;

#define JQ_FIRST_FATAL_ERROR JQ_ERROR_TOO_MUCH_WORK

// Stops the step, unless it has stopped already, and gives JQ_NONE. A subject that is not needed is JQ_NONE.
Ref jqFail(Jq *jq, JqError error, Ref first, Ref second);

// A message shows this much of a subject at most, which may end inside a character.
#define JQ_MAX_EXCERPT_BYTES 120
