// The start of some markup's text as one line, such as a title or a summary.
#pragma once
#include "text-line.h"
#include "text-math.h"

// Where the text goes. Its owner may take it, and set `*length` back to zero, between events.
typedef struct {
  uint8_t *bytes;
  uint16_t *length;
  int32_t capacity;
} FlatBuffer;

typedef struct {
  // Set `line.owesSpace` to part what comes next from what came before.
  Line line;
  Math math;
  // There was more than the limit or the buffer allows, so the text ends in an ellipsis.
  bool isCut;
  // In characters.
  uint16_t room;
} FlatText;

// `limit` counts characters.
void flatTextStart(FlatText *flat, int32_t limit);
// Declines an element of raw text, such as a script, and takes all else.
Answer flatTextTake(FlatText *flat, const Event *event, FlatBuffer buffer);
