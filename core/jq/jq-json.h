// Values to and from JSON text. These pay for their own work.
#pragma once
#include "../json/json-writer.h"
#include "jq-heap.h"

// `tojson`. It pauses, with the last two words of `progress`, so it is for a builtin that has pushed nothing.
Ref jqToJson(Jq *jq, Ref value);

// Appends the JSON of a value that is no container to `string`, which is the newest record.
void jqAppendJson(Jq *jq, Ref string, Ref scalar);

// The value that a string spells.
Ref jqParseJson(Jq *jq, Ref string);

// Goes through a value a token at a time. The stack has each open container, and the index of its next field.
typedef struct {
  Ref next; // The value to begin with, until its first token has been given.
  int32_t mark;
  bool keepsDigits; // Without it, all numbers are spelled as jq spells them.
} JqTraversal;

#define JQ_TRAVERSAL_LEVEL_WORDS 2

// False at the end, or if the step has stopped. A number may be spelled into `spelling`.
bool jqNextToken(Jq *jq, JqTraversal *traversal, JsonToken *token, uint8_t *spelling);

// The null, true or false that a token is.
static inline Ref jqConstant(JsonKind kind) {
  return kind == JSON_NULL ? JQ_NULL : kind == JSON_TRUE ? JQ_TRUE : JQ_FALSE;
}
