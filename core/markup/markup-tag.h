// Reads a tag of any length, as a browser does. When it outgrows its room, whole attributes are dropped, the longest
// first, so that those after a huge one still count.
#pragma once
#include "markup-event.h"

// A longer name is cut.
enum { MAX_NAME_BYTES = 32 };

typedef struct {
  // How much of the room holds the tag, from after its `<` or `</`.
  uint16_t size;
  // Where the present attribute starts, and the longest one before it.
  uint16_t start, longestStart, longestLength;
  uint8_t state;
  uint8_t quote;
  bool isDropping;
  // DROPPED bits.
  uint8_t dropped;
} TagReader;

// The room holds the first `size` bytes of the tag's name.
void tagBegin(TagReader *tag, int32_t size);
// Takes from the start of `input`, and returns true once it has taken the `>`.
bool tagRead(TagReader *tag, Buffer room, Span *input);

// `source` is all between a tag's brackets.
Span tagName(Span source);
bool tagClosesItself(Span source);
