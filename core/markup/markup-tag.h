// Reads a tag of any length, as a browser does. When it outgrows its room, its longest value loses a part of its
// middle. So every attribute is still there, with the start and the end of its value.
#pragma once
#include "markup-event.h"

typedef struct {
  // How much of the room holds the tag, from after its `<` or `</`.
  uint16_t size;
  uint8_t state;
  uint8_t quote;
  // The last read stopped because the room is full. The next will make room.
  bool isFull;
  // LOST bits.
  uint8_t lost;
} TagReader;

// The room holds the first `size` bytes of the tag's name.
void tagBegin(TagReader *tag, int32_t size);
// Takes from the start of `input`, and returns true once it has taken the `>`.
bool tagRead(TagReader *tag, Buffer room, Span *input);

// `source` is all between a tag's brackets. The name is as it is spelled there.
Span tagName(Span source);
bool tagClosesItself(Span source);
