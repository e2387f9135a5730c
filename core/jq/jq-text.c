// Builtins of strings.
#include "jq-characters.h"
#include "jq-functions.h"
#include "jq-json.h"

Ref jqRunConcatenate(Jq *jq, const Ref *arguments) {
  Ref string = jqBeginString(jq);
  for (int32_t at = 0; at < jq->argumentCount; at++) jqAppendString(jq, string, arguments[at]);
  return string;
}

Ref jqRunSplit(Jq *jq, const Ref *arguments) {
  Ref text = arguments[0], separator = arguments[1];
  if (!jqExpectStrings(jq, text, separator)) return JQ_NONE;
  int32_t length = jqLength(jq, text), width = jqLength(jq, separator);
  // After a separator at the very end comes an empty piece.
  for (int32_t *at = &jq->progress[0]; length && *at < length + (width > 0);) {
    if (jqPauses(jq)) return JQ_NONE;
    int32_t end = width ? jqFindPart(jq, text, separator, *at) : *at + utf8LeadLength(jqBytes(jq, text)[*at]);
    if (end < 0) end = length;
    jqPush(jq, jqSubstring(jq, text, *at, end));
    *at = end + width;
  }
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

static bool hasAffix(Jq *jq, Ref text, Ref affix) {
  return jqExpectStrings(jq, text, affix) &&
         jqStandsAt(jq, text, affix, jqVariant(jq) == JQ_AT_START ? 0 : jqLength(jq, text) - jqLength(jq, affix));
}

Ref jqRunHasAffix(Jq *jq, const Ref *arguments) {
  return jqBoolean(hasAffix(jq, arguments[0], arguments[1]));
}

// Without `count` bytes at the end that the builtin's variant names.
static Ref shortened(Jq *jq, Ref text, int32_t count) {
  int32_t from = jqVariant(jq) == JQ_AT_START ? count : 0;
  return count ? jqSubstring(jq, text, from, from + jqLength(jq, text) - count) : text;
}

Ref jqRunTrimAffix(Jq *jq, const Ref *arguments) {
  return shortened(jq, arguments[0], hasAffix(jq, arguments[0], arguments[1]) ? jqLength(jq, arguments[1]) : 0);
}

Ref jqRunTrim(Jq *jq, const Ref *arguments) {
  Ref text = arguments[0];
  if (jqTag(jq, text) != JQ_STRING) return jqFail(jq, JQ_ERROR_CANNOT_TRIM, text, JQ_NONE);
  const uint8_t *bytes = jqBytes(jq, text);
  int32_t length = jqLength(jq, text), count = 0;
  while (count < length) {
    int32_t at = jqVariant(jq) == JQ_AT_START ? count : jqPreviousChar(bytes, length - count);
    if (!jqIsSpace(jqCodeAt(bytes, at))) break;
    count += utf8LeadLength(bytes[at]);
  }
  jqSpend(jq, JQ_REWRITE_WORK * count);
  return shortened(jq, text, count);
}

// Flips the case of the 26 letters from the builtin's variant on.
Ref jqRunChangeCase(Jq *jq, const Ref *arguments) {
  if (!jqExpect(jq, arguments[0], JQ_STRING)) return JQ_NONE;
  Ref copy = jqSubstring(jq, arguments[0], 0, jqLength(jq, arguments[0]));
  int32_t first = jqVariant(jq), length = jqLength(jq, copy);
  uint8_t *bytes = jqBytes(jq, copy);
  jqSpend(jq, JQ_SCAN_WORK * length);
  for (int32_t at = 0; at < length; at++) {
    if (bytes[at] >= first && bytes[at] < first + 26) bytes[at] ^= 'a' - 'A';
  }
  return copy;
}

Ref jqRunExplode(Jq *jq, const Ref *arguments) {
  Ref text = arguments[0];
  if (!jqExpect(jq, text, JQ_STRING)) return JQ_NONE;
  const uint8_t *bytes = jqBytes(jq, text);
  Ref codes = jqAllocate(jq, JQ_ARRAY, jqLengthInChars(jq, text));
  for (int32_t index = 0, at = 0; index < jqLength(jq, codes); index++, at += utf8LeadLength(bytes[at]))
    jqFields(jq, codes)[index] = jqSmall(jqCodeAt(bytes, at));
  jqSpend(jq, JQ_REWRITE_WORK * jqLength(jq, codes));
  return codes;
}

Ref jqRunImplode(Jq *jq, const Ref *arguments) {
  Ref codes = arguments[0];
  if (!jqExpect(jq, codes, JQ_ARRAY)) return JQ_NONE;
  Ref text = jqBeginString(jq);
  for (int32_t at = 0; at < jqLength(jq, codes) && jqSpend(jq, 3 * JQ_REWRITE_WORK); at++) {
    Ref number = jqFields(jq, codes)[at];
    if (!jqExpect(jq, number, JQ_NUMBER) || jqIsNan(jq, number)) return jqRefuse(jq, JQ_ERROR_IMPLODES_NAN);
    int32_t code = jqWholePart(jq, number);
    if (code < 0 || code > LAST_CODE_POINT || (code >= 0xd800 && code < 0xe000)) code = REPLACEMENT_CHARACTER;
    uint8_t *target = jqExtend(jq, text, utf8EncodedLength(code));
    if (target) utf8Encode(code, target);
  }
  return text;
}

Ref jqRunByteLength(Jq *jq, const Ref *arguments) {
  return jqExpect(jq, arguments[0], JQ_STRING) ? jqSmall(jqLength(jq, arguments[0])) : JQ_NONE;
}

// Whether jq reads it as a number, though JSON cannot write that.
static bool isNumberWord(const uint8_t *bytes, int32_t length) {
  int32_t at = length && (*bytes == '-' || *bytes == '+');
  int32_t word = jqFindWord("infinity\0inf\0nan\0snan\0", bytes, length, &at);
  bool isNan = word >= 2;
  while (isNan && at < length && isAsciiDigit(bytes[at])) at++;
  return word >= 0 && at == length;
}

// The number that a string spells, or JQ_NONE.
static Ref spelledNumber(Jq *jq, Ref text) {
  if (!jqExpect(jq, text, JQ_STRING)) return JQ_NONE;
  Ref number = jqParseNumber(jq, jqBytes(jq, text), jqLength(jq, text));
  if (number || !isNumberWord(jqBytes(jq, text), smaller(jqLength(jq, text), JQ_MAX_NUMBER_CHARS))) return number;
  return jqFail(jq, JQ_ERROR_NUMBER_WORD, text, JQ_NONE);
}

Ref jqRunToNumber(Jq *jq, const Ref *arguments) {
  Ref input = arguments[0], number = jqTag(jq, input) == JQ_NUMBER ? input : spelledNumber(jq, input);
  return number ? number : jqFail(jq, JQ_ERROR_NO_NUMBER, input, JQ_NONE);
}

Ref jqRunToBoolean(Jq *jq, const Ref *arguments) {
  Ref input = arguments[0];
  if (input == JQ_TRUE || input == JQ_FALSE || !jqExpect(jq, input, JQ_STRING)) return input;
  if (jqSpells(jq, input, "true")) return JQ_TRUE;
  return jqSpells(jq, input, "false") ? JQ_FALSE : jqFail(jq, JQ_ERROR_NO_BOOLEAN, input, JQ_NONE);
}

Ref jqRunFromJson(Jq *jq, const Ref *arguments) {
  Ref number = spelledNumber(jq, arguments[0]);
  return number || jqHasStopped(jq) ? number : jqParseJson(jq, arguments[0]);
}
