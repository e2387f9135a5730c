// What is known of one block of a page, such as a paragraph or a list item, without its text.
#pragma once
#include "../text/text-line.h"

typedef struct {
  // KIND_HEADING, KIND_PRE, KIND_ROW or 0.
  Kind kind;
  // Its place in the draft.
  uint32_t start;
  // Its characters outside links, and inside.
  uint32_t plain, linked;
  // Those of the links since the last plain word, and those of earlier runs of links that are not held against it.
  uint32_t linkRun, carded;
  // How much those outside links say.
  uint32_t weight;
  // Its last character.
  int32_t last;
  bool isIdeographic;
} Block;

void blockAdd(Block *block, Span text, Role role);
// Once it is whole. A sentence may have a card of links inside it, which a browser shows only on a hover. That counts
// as one link, so that the sentence is not taken for a menu.
void blockEnd(Block *block);
bool blockIsText(const Block *block);
bool blockIsMostlyLinks(const Block *block);
bool blockEndsSentence(const Block *block);
