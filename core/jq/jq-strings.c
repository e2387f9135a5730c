#include "jq-strings.h"

#include "jq-work.h"

// For a call that makes or compares a short string.
#define PIECE_WORK 60

int32_t jqCountChars(const uint8_t *bytes, int32_t length) {
  int32_t count = 0;
  for (int32_t at = 0; at < length; at++) count += !utf8IsContinuation(bytes[at]);
  return count;
}

int32_t jqSkipChars(const uint8_t *bytes, int32_t length, int32_t count) {
  int32_t at = 0;
  for (; count > 0 && at < length; count--) at += utf8LeadLength(bytes[at]);
  return smaller(at, length);
}

int32_t jqIndexAmong(const char *letters, int32_t byte) {
  for (int32_t at = 0; letters[at]; at++) {
    if (letters[at] == byte) return at;
  }
  return -1;
}

const char *jqNthWord(const char *words, int32_t index) {
  while (index) index -= !*words++;
  return words;
}

int32_t jqFindWord(const char *words, const uint8_t *bytes, int32_t length, int32_t *at) {
  for (int32_t index = 0; *words; index++, words = jqNthWord(words, 1)) {
    int32_t same = 0;
    while (words[same] && *at + same < length && asciiLower(bytes[*at + same]) == asciiLower(words[same])) same++;
    if (words[same]) continue;
    *at += same;
    return index;
  }
  return -1;
}

Ref jqBeginString(Jq *jq) {
  return jqAllocate(jq, JQ_STRING, 0);
}

void jqAppendByte(Jq *jq, Ref string, int32_t byte) {
  uint8_t *target = jqExtend(jq, string, 1);
  if (target) *target = (uint8_t)byte;
}

void jqAppendAscii(Jq *jq, Ref string, const char *text) {
  while (*text) jqAppendByte(jq, string, *text++);
}

void jqAppendString(Jq *jq, Ref string, Ref other) {
  jqSpend(jq, PIECE_WORK);
  jqAppend(jq, string, jqBytes(jq, other), jqLength(jq, other));
}

void jqAppendHex(Jq *jq, Ref string, int32_t value, int32_t digits) {
  while (value >> 4 * digits) digits++;
  while (digits--) jqAppendByte(jq, string, "0123456789ABCDEF"[value >> 4 * digits & 15]);
}

Ref jqSubstring(Jq *jq, Ref string, int32_t from, int32_t to) {
  jqSpend(jq, PIECE_WORK);
  return jqBytesRecord(jq, JQ_STRING, jqBytes(jq, string) + from, to - from);
}

Ref jqCharAt(Jq *jq, Ref string, int32_t at) {
  return jqSubstring(jq, string, at, smaller(at + utf8LeadLength(jqBytes(jq, string)[at]), jqLength(jq, string)));
}

int32_t jqLengthInChars(Jq *jq, Ref string) {
  jqSpend(jq, JQ_SCAN_WORK * jqLength(jq, string));
  return jqCountChars(jqBytes(jq, string), jqLength(jq, string));
}

bool jqSpells(Jq *jq, Ref string, const char *word) {
  int32_t at = 0;
  while (word[at] && at < jqLength(jq, string) && jqBytes(jq, string)[at] == word[at]) at++;
  return !word[at] && at == jqLength(jq, string);
}

bool jqStandsAt(Jq *jq, Ref string, Ref part, int32_t at) {
  int32_t length = jqLength(jq, part), same = 0;
  if (!isWithin(at, length, jqLength(jq, string))) return false;
  const uint8_t *text = jqBytes(jq, string) + at, *wanted = jqBytes(jq, part);
  while (same < length && text[same] == wanted[same]) same++;
  jqSpend(jq, PIECE_WORK + JQ_SCAN_WORK * same);
  return same == length;
}

int32_t jqFindPart(Jq *jq, Ref string, Ref part, int32_t from) {
  if (!jqLength(jq, part)) return from;
  const uint8_t *text = jqBytes(jq, string);
  uint8_t first = *jqBytes(jq, part);
  int32_t last = jqLength(jq, string) - jqLength(jq, part), at = from;
  while (at <= last && !(text[at] == first && (jqHasStopped(jq) || jqStandsAt(jq, string, part, at)))) at++;
  return jqSpend(jq, JQ_SCAN_WORK * (at - from)) && at <= last ? at : -1;
}
