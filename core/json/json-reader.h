// Checks JSON (RFC 8259) as it streams through a window, and gives it a token at a time.
#pragma once
#include "../base/bytes.h"

// modules/base/json/reader.ts has the same list.
typedef enum {
  JSON_OBJECT,
  JSON_ARRAY,
  JSON_END, // Of an object or an array.
  JSON_NAME,
  JSON_STRING,
  JSON_NUMBER,
  JSON_TRUE,
  JSON_FALSE,
  JSON_NULL,
  JSON_MORE, // The window has room from `filled` on. Add input, or set `isEnded`.
  JSON_DONE,
  // The rest are faults, after which the reader is not to be used.
  JSON_UNEXPECTED, // The byte before `at`.
  JSON_TOO_DEEP,
  JSON_EMPTY,
  JSON_CUT_SHORT,
} JsonKind;

// A name, string or number of up to this many bytes comes as one token, however the input is split. A window has to be
// larger than that, or than all of the input.
#define JSON_WHOLE_BYTES 1024
#define JSON_MAX_DEPTH 64

// It begins as zeros, but for its options. A word for each of `mostDepth` levels follows it in memory.
// Positions are in the window. modules/base/json/reader.ts has the same fields.
typedef struct {
  int32_t mostDepth;
  int32_t takesMany; // Any number of documents may follow one another, as in NDJSON.
  int32_t filled;
  int32_t isEnded;
  int32_t skipped; // Set to `depth`, it passes over the rest of the innermost container, and still checks it.

  int32_t depth;      // The containers that are open after the last token.
  int32_t start, end; // The last token as it was written, without quotes.
  int32_t isPartial;  // It is a piece of a long name, string or number, and the next token goes on with it.
  int32_t isPlain;    // It is ASCII without escapes.
  int32_t count;      // After JSON_END: the children that the container had.
  int32_t at;         // The next byte to read.
  uint32_t before;    // The input before the window.
  uint32_t tokenAt;   // Where in the input the last token began; for a piece, where the first one did.

  uint8_t state;
  uint8_t kind;     // Of the token that is being read.
  uint8_t progress; // Through a literal, or through the digits of a \u escape.
  bool spansLines;  // There has been a line break inside a container.
} JsonReader;

// A reader with the usual depth.
typedef struct {
  JsonReader reader;
  uint32_t levels[JSON_MAX_DEPTH];
} DeepJsonReader;

// A level has twice the commas so far of its container, and one more for an array.
static inline bool jsonIsArray(uint32_t level) {
  return level & 1;
}

// The window is written to only if the input has not ended.
JsonKind jsonNext(JsonReader *reader, uint8_t *window);

// "true", "false" or "null".
const char *jsonLiteral(JsonKind kind);
