#include "article-position.h"

// An element with no more text than this beside its child is only a wrapper.
enum { WRAPPER_CHARACTERS = 30 };

// As much of an element's kind as matters here.
enum { NATURE_PLAIN, NATURE_ROOT, NATURE_LIST_OR_QUOTE, NATURE_ITEM };

// The level of the present block's parent. A list or a quotation belongs to the text round it.
static int32_t parentLevel(const Position *position) {
  int32_t level = position->level - 2;
  while (level > 0 && position->natures[level] >= NATURE_LIST_OR_QUOTE) level--;
  return level;
}

void positionForget(Position *position) {
  position->container = NO_DEPTH;
  position->sharedLevels = 0;
  position->distance = 0;
  position->hasProse = false;
}

void positionOpen(Position *position, Kind kind) {
  uint8_t nature = kind & KIND_ROOT ? NATURE_ROOT : NATURE_PLAIN;
  if (kind & KIND_ITEM)
    nature = NATURE_ITEM;
  else if (kind & (KIND_LIST | KIND_QUOTE))
    nature = NATURE_LIST_OR_QUOTE;
  position->natures[position->level] = nature;
  position->charactersAtStart[position->level++] = position->characters;
  position->isInSameElement = false;
}

void positionClose(Position *position) {
  int32_t level = --position->level;
  position->isInSameElement = false;
  if (level == position->container) position->container = NO_DEPTH;
  if (level >= position->sharedLevels) return;
  uint32_t characters = position->characters - position->charactersAtStart[level];
  if (position->distance == 0 || characters > position->endedCharacters + WRAPPER_CHARACTERS) position->distance++;
  position->sharedLevels = level;
  position->endedCharacters = characters;
}

void positionPassBlock(Position *position, uint32_t characters) {
  position->characters += characters;
  position->isInSameElement = true;
}

void positionSettle(Position *position) {
  int32_t parent = parentLevel(position);
  // All of a page shares `<body>`, which says nothing.
  if (parent >= 0 && position->natures[parent] != NATURE_ROOT && parent < position->container)
    position->container = parent;
  position->sharedLevels = smaller(parent, position->container) + 1;
  position->distance = 0;
  position->hasProse = true;
}

void positionRejoin(Position *position) {
  position->distance = 0;
  position->sharedLevels = position->level + 1;
}

bool positionIsInItem(const Position *position) {
  return position->level > 0 && position->natures[position->level - 1] == NATURE_ITEM;
}

bool positionIsBesideProse(const Position *position) {
  return positionIsNearProse(position) && parentLevel(position) < position->sharedLevels;
}

bool positionIsNearProse(const Position *position) {
  return position->distance == 0 && position->hasProse;
}
