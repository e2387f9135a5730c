// Where the page has got to, seen from the prose that was accepted last. Levels count the open block elements.
#pragma once
#include "../markup/markup-event.h"

typedef struct {
  int32_t level;
  // The level of the outermost open parent of accepted prose, or NO_DEPTH.
  int32_t container;
  // How many elements round that prose have ended, not counting mere wrappers.
  uint32_t distance;
  // The elements below this level are still open round that prose, and the one that ended last held this much.
  int32_t sharedLevels;
  uint32_t endedCharacters;
  uint32_t characters;
  bool hasProse;
  // The next block is in the same element as the last.
  bool isInSameElement;
  uint8_t natures[MAX_DEPTH];
  uint32_t charactersAtStart[MAX_DEPTH];
} Position;

// No prose is accepted: none has come yet, or it has been struck out.
void positionForget(Position *position);
void positionOpen(Position *position, Kind kind);
void positionClose(Position *position);
void positionPassBlock(Position *position, uint32_t characters);
// The present block is accepted prose.
void positionSettle(Position *position);
// What follows is a further part of the same text.
void positionRejoin(Position *position);

bool positionIsInItem(const Position *position);
// Whether the present block has the same parent as the prose.
bool positionIsBesideProse(const Position *position);
// Whether it is anywhere inside that parent.
bool positionIsNearProse(const Position *position);
