// Makes properly nested events of tokens. It supplies the end tags that HTML lets a page leave out, and ignores those
// that match nothing.
#pragma once
#include "markup-tokenizer.h"

// It starts as zeros, and then its owner may set the tokenizer's language.
typedef struct {
  Tokenizer tokenizer;
  AttributeIndex attributes;
  // The open elements. A name is told by its element, and by a hash if that does not say all.
  uint16_t hashes[MAX_DEPTH];
  uint8_t elements[MAX_DEPTH];
  uint8_t depth;
  // What is left to do for the last token: close the elements from `target` on, and then what `phase` says.
  uint8_t target, phase;
  // While `isSkipping`, the depth of the element that was declined, and its namesakes that are open beyond MAX_DEPTH.
  bool isSkipping;
  uint8_t skipped;
  uint32_t unrecorded;
  // How many open elements have been looked at, for its owner to pay for and set back.
  uint32_t visits;
} Tree;

// Gives the present event, and takes from the start of `input` if that is needed. False means that it needs more,
// or has stopped at a tag that fills the room: then some input is left.
// `room` is the tokenizer's.
bool treeEvent(Tree *tree, Buffer room, Span *input, bool isEnded, Event *event);
// Goes on to the next event.
void treePass(Tree *tree, bool isDeclined);
