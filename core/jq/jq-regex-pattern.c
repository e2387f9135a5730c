#include "jq-regex-pattern.h"
#include "jq-characters.h"
#include "jq-errors.h"
#include "jq-strings.h"
#include "jq-work.h"

static const char CONTROL_LETTERS[] = "tnrfae", CONTROLS[] = "\t\n\r\f\a\033";

void patternRefuse(Pattern *pattern) {
  jqFail(pattern->jq, JQ_ERROR_UNKNOWN_PATTERN, pattern->text, jqSmall(pattern->at));
}

int32_t patternPeek(const Pattern *pattern, int32_t ahead) {
  int32_t at = pattern->at + ahead;
  return at < jqLength(pattern->jq, pattern->text) ? jqBytes(pattern->jq, pattern->text)[at] : PATTERN_END;
}

bool patternIsAmong(const Pattern *pattern, int32_t ahead, const char *letters) {
  return jqIndexAmong(letters, patternPeek(pattern, ahead)) >= 0;
}

bool patternIsAtEscape(const Pattern *pattern, const char *letters) {
  return patternPeek(pattern, 0) == '\\' && patternIsAmong(pattern, 1, letters);
}

int32_t patternTakeEscaped(Pattern *pattern) {
  pattern->at += 2;
  return patternPeek(pattern, -1);
}

bool patternAccept(Pattern *pattern, const char *text) {
  int32_t length = 0;
  for (; text[length]; length++) {
    if (patternPeek(pattern, length) != text[length]) return false;
  }
  pattern->at += length;
  return true;
}

int32_t patternAcceptOneOf(Pattern *pattern, const char *words) {
  for (int32_t index = 0; *words; index++, words = jqNthWord(words, 1)) {
    if (patternAccept(pattern, words)) return index;
  }
  return -1;
}

bool patternIsNameByte(int32_t byte) {
  return byte == '_' || isAsciiDigit(byte) || isAsciiLetter(byte);
}

bool patternSkipSpace(Pattern *pattern) {
  int32_t byte, from = pattern->at;
  for (bool isComment = false; (byte = patternPeek(pattern, 0)) != PATTERN_END; pattern->at++) {
    isComment = byte == '#' || (isComment && byte != '\n');
    if (!pattern->isExtended || !(isComment || (byte < 0x80 && jqIsSpace(byte)))) break;
  }
  jqSpend(pattern->jq, JQ_REWRITE_WORK * (pattern->at - from));
  return byte != PATTERN_END;
}

int32_t patternTakeCharacter(Pattern *pattern) {
  bool isEscaped = patternAccept(pattern, "\\");
  int32_t byte = patternPeek(pattern, 0), control = isEscaped ? jqIndexAmong(CONTROL_LETTERS, byte) : -1;
  if (byte == PATTERN_END || (isEscaped && control < 0 && byte != '_' && patternIsNameByte(byte))) {
    patternRefuse(pattern);
    return 0;
  }
  int32_t code = control < 0 ? jqCodeAt(jqBytes(pattern->jq, pattern->text), pattern->at) : CONTROLS[control];
  pattern->at += utf8LeadLength((uint8_t)byte);
  return code;
}

// Gives -1 if there are no digits. A count that is too large stays so.
static int32_t peekCount(const Pattern *pattern, int32_t *ahead) {
  int32_t count = -1;
  for (; isAsciiDigit(patternPeek(pattern, *ahead)); ++*ahead)
    count = smaller(10 * larger(0, count) + patternPeek(pattern, *ahead) - '0', PATTERN_MAX_COUNT + 1);
  return count;
}

Quantifier patternPeekQuantifier(Pattern *pattern) {
  const Quantifier once = {1, 1, 0};
  int32_t mark = patternPeek(pattern, 0), ahead = 1;
  if (patternIsAmong(pattern, 0, "*+?")) return (Quantifier){mark == '+', mark == '?' ? 1 : PATTERN_ENDLESS, 1};
  if (mark != '{') return once;
  int32_t least = peekCount(pattern, &ahead), most = least;
  if (patternPeek(pattern, ahead) == ',') ahead++, most = peekCount(pattern, &ahead);
  if (patternPeek(pattern, ahead) != '}') return once;
  if (least < 0 && most >= 0) patternRefuse(pattern);
  return least < 0 ? once : (Quantifier){least, most < 0 ? PATTERN_ENDLESS : most, ahead + 1};
}
