#include "article-block.h"

// A character of Chinese, Japanese or Korean says about as much as this many letters.
enum { IDEOGRAPH_WEIGHT = 3 };

static const uint16_t SENTENCE_ENDS[] = {'.', '!', '?', '"', u'”', u'“', u'。', u'！', u'？'};

void blockAdd(Block *block, Span text, Role role) {
  if (!isWords(role) || text.length == 0) return;
  uint32_t characters = (uint32_t)text.length, ideographs = 0;
  for (int32_t at = 0; at < text.length; at++) {
    if (text.bytes[at] < 0x80) continue;
    if (utf8IsContinuation(text.bytes[at]))
      characters--;
    else if (beginsIdeograph(text.bytes[at]))
      ideographs++;
  }
  if (role == ROLE_LINK_WORDS) {
    block->linked += characters;
  } else {
    block->plain += characters;
    block->weight += characters + (IDEOGRAPH_WEIGHT - 1) * ideographs;
  }
  int32_t last = text.length - 1;
  while (last > 0 && utf8IsContinuation(text.bytes[last])) last--;
  utf8Decode(text.bytes + last, text.length - last, &block->last);
}

bool blockIsText(const Block *block) {
  return !(block->kind & (KIND_HEADING | KIND_ROW)) && 2 * block->plain > block->linked;
}

bool blockIsMostlyLinks(const Block *block) {
  return block->linked > block->plain;
}

bool blockEndsSentence(const Block *block) {
  for (int32_t at = 0; at < COUNT_OF(SENTENCE_ENDS); at++) {
    if (block->last == SENTENCE_ENDS[at]) return true;
  }
  return false;
}
