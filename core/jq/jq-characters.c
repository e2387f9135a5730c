#include "jq-characters.h"

#include "../base/base-case.h"
#include "jq-strings.h"
#include "jq-values.h"
#include "jq-work.h"

// For going through the tables below.
#define TABLES_WORK 200

typedef struct {
  uint16_t first, last;
} Range;

static const Range SPACES[] = {{9, 13},          {0x20, 0x20},     {0x85, 0x85},     {0xa0, 0xa0},
                               {0x1680, 0x1680}, {0x2000, 0x200a}, {0x2028, 0x2029}, {0x202f, 0x202f},
                               {0x205f, 0x205f}, {0x3000, 0x3000}};
// Letters that have no case: combining marks, Hebrew, Arabic, kana, Han and Hangul.
static const Range CASELESS_LETTERS[] = {{0x300, 0x36f},   {0x5d0, 0x5ea},   {0x621, 0x64a},
                                         {0x3041, 0x3096}, {0x30a1, 0x30fa}, {0x30fc, 0x30fe},
                                         {0x3400, 0x4dbf}, {0x4e00, 0x9fff}, {0xac00, 0xd7a3}};
// Letters such as ß, whose other case is several letters, and the dotless i.
static const Range UNPAIRED_LETTERS[] = {
    {0xdf, 0xdf},     {0x130, 0x131},   {0x149, 0x149},   {0x1f0, 0x1f0},   {0x390, 0x390},   {0x3b0, 0x3b0},
    {0x587, 0x587},   {0x1e96, 0x1e9a}, {0x1f50, 0x1f50}, {0x1f52, 0x1f52}, {0x1f54, 0x1f54}, {0x1f56, 0x1f56},
    {0x1f80, 0x1f87}, {0x1f90, 0x1f97}, {0x1fa0, 0x1fa7}, {0x1fb2, 0x1fb4}, {0x1fb6, 0x1fb7}, {0x1fc2, 0x1fc4},
    {0x1fc6, 0x1fc7}, {0x1fd2, 0x1fd3}, {0x1fd6, 0x1fd7}, {0x1fe2, 0x1fe4}, {0x1fe6, 0x1fe7}, {0x1ff2, 0x1ff4},
    {0x1ff6, 0x1ff7}, {0xfb00, 0xfb06}, {0xfb13, 0xfb17}};
// Punctuation, currencies, arrows and shapes.
static const Range SIGNS[] = {{0x80, 0xa9},     {0xab, 0xb1},     {0xb4, 0xb4},     {0xb6, 0xb8},     {0xbb, 0xbb},
                              {0xbf, 0xbf},     {0xd7, 0xd7},     {0xf7, 0xf7},     {0x2000, 0x200b}, {0x200e, 0x203e},
                              {0x20a0, 0x20bf}, {0x2122, 0x2122}, {0x2190, 0x23ff}, {0x2500, 0x2775}, {0x2794, 0x2bff},
                              {0x3000, 0x3004}, {0x3008, 0x3020}, {0xff01, 0xff0f}, {0xff1a, 0xff20}, {0xfffd, 0xfffd}};
enum { FIRST_EMOJI = 0x1f1e6, LAST_EMOJI = 0x1faff, FIRST_LIGATURE = 0xfb00, LAST_LIGATURE = 0xfb06 };

static bool isInRanges(const Range *range, int32_t count, int32_t code) {
  for (; count && code > range->last; count--) range++;
  return count && code >= range->first;
}

#define IS_AMONG(ranges, code) isInRanges(ranges, COUNT_OF(ranges), code)

bool jqCannotJudge(Jq *jq, int32_t code) {
  Ref name = jqAscii(jq, "U+");
  jqAppendHex(jq, name, code, 4);
  return jqFail(jq, JQ_ERROR_UNKNOWN_CHARACTER, name, JQ_NONE);
}

bool jqIsSpace(int32_t code) {
  return IS_AMONG(SPACES, code);
}

static int32_t otherCase(Jq *jq, int32_t code, bool isToUpper) {
  int32_t work = 0, other = caseOther(code, isToUpper, &work);
  jqSpend(jq, work);
  return other;
}

bool jqIsWordCharacter(Jq *jq, int32_t code) {
  if (code < 0x80) return code == '_' || isAsciiDigit(code) || isAsciiLetter(code);
  jqSpend(jq, TABLES_WORK);
  if (IS_AMONG(SIGNS, code) || (code >= FIRST_EMOJI && code <= LAST_EMOJI)) return false;
  return IS_AMONG(CASELESS_LETTERS, code) || IS_AMONG(UNPAIRED_LETTERS, code) || otherCase(jq, code, true) != code ||
         otherCase(jq, code, false) != code || jqCannotJudge(jq, code);
}

bool jqIsDigit(Jq *jq, int32_t code) {
  // Other scripts' digits lie in these stretches, and none is among the characters that `jqIsWordCharacter` knows.
  if (code >= 0x660 && (code < 0x2000 || code > 0xa61f) && (code < 0xfe00 || code > 0xfeff))
    jqIsWordCharacter(jq, code);
  return isAsciiDigit(code);
}

int32_t jqUpperCase(Jq *jq, int32_t code) {
  if (code < 0x80) return isAsciiLetter(code) ? code & ~('a' - 'A') : code;
  // jq matches these with the letters that they are made of.
  if (code >= FIRST_LIGATURE && code <= LAST_LIGATURE) jqCannotJudge(jq, code);
  return otherCase(jq, code, true);
}

int32_t jqFoldCase(Jq *jq, int32_t code) {
  if (code >= 0x80) code = jqUpperCase(jq, code);
  return code < 0x80 ? asciiLower(code) : otherCase(jq, code, false);
}
