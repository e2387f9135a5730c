// The content of a `<pre>`, with its white space kept.
#pragma once
#include "text-line.h"

enum {
  // So much is seen before the fence is chosen.
  CODE_SAMPLE_BYTES = 512,
  CODE_HELD_BYTES = CODE_SAMPLE_BYTES + MAX_TEXT_BYTES,
  MAX_LANGUAGE_BYTES = 16,
};

typedef struct {
  bool isOpen, isFenced, hasBegun, hasTildes, isInLine;
  uint8_t depth;
  uint8_t languageLength;
  uint8_t language[MAX_LANGUAGE_BYTES];
  uint16_t heldLength;
} Code;

void codeStart(Code *code, int32_t depth, bool isFenced);
// Takes the events from its own start to its own end. `held` has CODE_HELD_BYTES, which last that long.
void codeTake(Code *code, const Event *event, uint8_t *held, const LineOutput *output);
