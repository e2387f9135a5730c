// A string is its UTF-8 bytes, which are always well formed. Positions are offsets in bytes.
#pragma once

#include "../base/bytes.h"
#include "../base/utf8.h"
#include "jq-heap.h"

// For a byte in a loop that only looks at it, and in one that writes something for it.
#define JQ_SCAN_WORK 12
#define JQ_REWRITE_WORK 40

int32_t jqCountChars(const uint8_t *bytes, int32_t length);
// The bytes that the first `count` characters take, or `length` if there are fewer.
int32_t jqSkipChars(const uint8_t *bytes, int32_t length, int32_t count);

static inline int32_t jqPreviousChar(const uint8_t *bytes, int32_t at) {
  while (utf8IsContinuation(bytes[--at])) {
  }
  return at;
}

static inline int32_t jqCodeAt(const uint8_t *bytes, int32_t at) {
  int32_t code = bytes[at];
  if (code >= 0x80) utf8Decode(bytes + at, UTF8_MAX_BYTES, &code);
  return code;
}

// The index of `byte` among the ASCII `letters`, or -1.
int32_t jqIndexAmong(const char *letters, int32_t byte);
// The word at `index` of a list that has a zero byte after each.
const char *jqNthWord(const char *words, int32_t index);
// The index of the first of such a list, which ends in an empty word, that stands at `*at` in any letter case, or -1.
// `*at` is moved past it.
int32_t jqFindWord(const char *words, const uint8_t *bytes, int32_t length, int32_t *at);

// An empty string. It can be appended to until something else is allocated.
Ref jqBeginString(Jq *jq);
void jqAppendByte(Jq *jq, Ref string, int32_t byte);
void jqAppendAscii(Jq *jq, Ref string, const char *text);
void jqAppendString(Jq *jq, Ref string, Ref other);
// In capitals, with at least `digits` digits.
void jqAppendHex(Jq *jq, Ref string, int32_t value, int32_t digits);
Ref jqSubstring(Jq *jq, Ref string, int32_t from, int32_t to);
// A string of the one character at `at`.
Ref jqCharAt(Jq *jq, Ref string, int32_t at);

int32_t jqLengthInChars(Jq *jq, Ref string);
// Whether its bytes are those of the ASCII `word`.
bool jqSpells(Jq *jq, Ref string, const char *word);
bool jqStandsAt(Jq *jq, Ref string, Ref part, int32_t at);
// Where `part` first stands from `from` on, or -1.
int32_t jqFindPart(Jq *jq, Ref string, Ref part, int32_t from);
