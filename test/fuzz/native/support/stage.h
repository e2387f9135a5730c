// Steps a reader of the core as `CoreStage` does.
#pragma once
#include "../../../../core/base/step.h"
#include "fuzz.h"

typedef struct {
  Input text;
  int32_t pieceBytes, taken;
} Feed;

static inline Input nextPiece(const Feed *feed) {
  return (Input){feed->text.bytes + feed->taken, smaller(feed->pieceBytes, feed->text.length - feed->taken)};
}

static inline bool isLastPiece(const Feed *feed) {
  return feed->text.length - feed->taken <= feed->pieceBytes;
}

// After a step: notes what it took, and adds what it gave to `output`.
static inline void finishStep(Feed *feed, Buffer block, Buffer *output) {
  const Step *step = (const Step *)block.bytes;
  CHECK(step->taken <= nextPiece(feed).length && isWithin(step->givenAt, step->givenLength, block.length));
  feed->taken += step->taken;
  output->bytes = realloc(output->bytes, (size_t)(output->length + step->givenLength + 1));
  memcpy(output->bytes + output->length, block.bytes + step->givenAt, (size_t)step->givenLength);
  output->length += step->givenLength;
}

// A block may be at another address at each entry.
static inline void moveBlock(Buffer *block) {
  Buffer moved = copyOf(block->bytes, block->length);
  free(block->bytes);
  *block = moved;
}

static inline bool haveSameBytes(Buffer a, Buffer b) {
  return a.length == b.length && !memcmp(a.bytes, b.bytes, (size_t)a.length);
}
