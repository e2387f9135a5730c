// Writes compact JSON a token at a time, and puts in the commas. The caller keeps to the grammar.
#pragma once
#include "json-reader.h"

typedef struct {
  JsonKind kind;
  const uint8_t *bytes; // The text of a name or string, and the spelling of anything else.
  int32_t length;
  bool isPartial; // The next token goes on with it.
} JsonToken;

// It begins as zeros.
typedef struct {
  uint8_t separator; // What stands before the next token, if anything does.
  bool isInToken;
  bool escapesDelete; // jq does so, and JSON need not.
} JsonWriter;

// A separator, an escape and two quotes.
#define JSON_LEAST_ROOM 9

// Writes as much of `token` as fits in `room`, which is JSON_LEAST_ROOM or more, and gives the count of bytes.
// What did not fit is left in `token`, to be written next.
int32_t jsonWrite(JsonWriter *writer, JsonToken *token, uint8_t *target, int32_t room);
