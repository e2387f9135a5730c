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
  // How much those outside links say.
  uint32_t weight;
  // Its last character.
  int32_t last;
  bool isIdeographic;
} Block;

void blockAdd(Block *block, Span text, Role role);
bool blockIsText(const Block *block);
bool blockIsMostlyLinks(const Block *block);
bool blockEndsSentence(const Block *block);
