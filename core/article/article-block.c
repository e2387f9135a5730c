#include "article-block.h"

// A character of Chinese, Japanese or Korean says about as much as this many letters.
enum { IDEOGRAPH_WEIGHT = 3, FIRST_IDEOGRAPH = 0x2e80 };

// A longer run of links inside a sentence is a card, which counts as much as the name that it belongs to.
enum { CARD_CHARACTERS = 60, NAME_CHARACTERS = 10 };

static const uint16_t SENTENCE_ENDS[] = {'.', '!', '?', '"', u'”', u'“', u'。', u'！', u'？'};

// Commas and bars between links do not make a sentence of them. U+2000 to U+2FFF are such signs too.
static bool hasLetter(Span text) {
  for (int32_t at = 0; at < text.length; at++) {
    if (isAsciiLetter(text.bytes[at]) || (text.bytes[at] > 0xc2 && text.bytes[at] != 0xe2)) return true;
  }
  return false;
}

static void endLinkRun(Block *block) {
  if (block->linkRun > CARD_CHARACTERS) block->carded += block->linkRun - NAME_CHARACTERS;
  block->linkRun = 0;
}

void blockAdd(Block *block, Span text, Role role) {
  if (!isWords(role) || text.length == 0) return;
  uint32_t characters = (uint32_t)spanCharacters(text);
  if (role == ROLE_LINK_WORDS) {
    block->linked += characters;
    block->linkRun += characters;
  } else {
    if (block->linkRun > 0 && hasLetter(text)) endLinkRun(block);
    block->plain += characters;
  }
  int32_t first, lastAt = text.length - 1;
  while (lastAt > 0 && utf8IsContinuation(text.bytes[lastAt])) lastAt--;
  utf8Decode(text.bytes, text.length, &first);
  bool followsSpace = block->last == ' ';
  utf8Decode(text.bytes + lastAt, text.length - lastAt, &block->last);
  // The ends of its pieces tell its script. A word that is quoted in another script has a space before it.
  if ((first > FIRST_IDEOGRAPH && !followsSpace) || block->last > FIRST_IDEOGRAPH) block->isIdeographic = true;
  block->weight = block->isIdeographic ? IDEOGRAPH_WEIGHT * block->plain : block->plain;
}

void blockEnd(Block *block) {
  if (block->linkRun == 0 && blockEndsSentence(block)) block->linked -= block->carded;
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
