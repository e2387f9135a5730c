#include "find-words.h"
#include "../base/base-case.h"
#include "../base/utf8.h"

enum { INSTRUCTIONS_PER_WORD = 30, INSTRUCTIONS_PER_LETTER = 12 };

// Evens out the letters that have more than two forms, and the marks that people type in a plainer one.
static int32_t plainForm(int32_t code) {
  if (code < 0x80) return asciiLower(code);
  switch (code) {
    case u'İ':
    case u'ı': return 'i';
    case u'ς': return u'σ';
    case u'ẞ': return u'ß';
    case u'µ': return u'μ';
    case u'’': return '\'';
    default: return code;
  }
}

static Letter letterOf(int32_t code) {
  if (code < 0x80) return (Letter){code, code};
  int32_t work = 0, upper = caseOther(code, true, &work);
  return (Letter){code, plainForm(upper != code ? upper : caseOther(code, false, &work))};
}

void wordsStart(Words *words, Input list) {
  int32_t count = 0, wordAt = 0;
  for (int32_t at = 0, code; at < list.length && words->count < MAX_WORDS;) {
    int32_t length = at - wordAt;
    at += utf8Decode(list.bytes + at, list.length - at, &code);
    if (code != '\n') {
      if (count == MAX_LETTERS) return;
      words->letters[count++] = letterOf(plainForm(code));
      continue;
    }
    wordAt = at;
    words->ends[words->count] = (uint16_t)count;
    words->lengths[words->count] = (uint16_t)length;
    if (length > 0) words->count++;
  }
}

static bool endsWith(const Recent *recent, const Letter *first, const Letter *end) {
  for (uint32_t at = recent->count; end > first;) {
    int32_t code = recent->codes[--at % MAX_LETTERS];
    end--;
    if (code != end->code && code != end->otherCase) return false;
  }
  return true;
}

uint32_t wordsNext(const Words *words, Recent *recent, int32_t code) {
  recent->codes[recent->count++ % MAX_LETTERS] = plainForm(code);
  uint32_t found = 0;
  for (int32_t word = 0, start = 0; word < words->count; start = words->ends[word++]) {
    if (endsWith(recent, words->letters + start, words->letters + words->ends[word])) found |= 1u << word;
  }
  return found;
}

int32_t wordsWork(const Words *words) {
  if (words->count == 0) return 0;
  return words->count * INSTRUCTIONS_PER_WORD + words->ends[words->count - 1] * INSTRUCTIONS_PER_LETTER;
}
