// RFC 1951, in moves that either complete or change nothing, so that the input may stop anywhere. A byte is taken only
// when one of its bits is needed, so what follows a stream is left unread.
#pragma once
#include "../base/step.h"

enum {
  // The window is in pieces, because a chip has few large blocks.
  DEFLATE_WINDOW_BYTES = 32768,
  DEFLATE_PIECE_BYTES = 4096,
  DEFLATE_PIECES = DEFLATE_WINDOW_BYTES / DEFLATE_PIECE_BYTES,
  DEFLATE_MAX_CODE_BITS = 15,
  DEFLATE_MAX_LITERALS = 288,
  DEFLATE_MAX_DISTANCES = 32,
};

// Why `deflateDecode` stopped. It pauses when the fuel is spent or the output is full.
typedef enum { DEFLATE_PAUSED, DEFLATE_NEEDS_INPUT, DEFLATE_NEEDS_PIECE, DEFLATE_ENDED, DEFLATE_CORRUPT } DeflateStop;

// A canonical Huffman code: how many symbols have each length, and the symbols in the order of their codes.
typedef struct {
  uint16_t counts[DEFLATE_MAX_CODE_BITS + 1];
  uint16_t symbols[DEFLATE_MAX_LITERALS];
} HuffmanCode;

// A stream starts as zeros.
typedef struct {
  // The bits that have been taken of the input and not yet used.
  uint64_t bits;
  uint8_t bitCount, state;
  bool isLastBlock;
  // Of the stored block or the copy under way.
  uint16_t left, distance;
  // How much of the window is filled, and where its next byte goes.
  uint16_t history, position;
  uint16_t literalCount, distanceCount, lengthCodeCount, lengthsRead;
  uint8_t lengths[DEFLATE_MAX_LITERALS + DEFLATE_MAX_DISTANCES];
  HuffmanCode literals, distances;
} Deflate;

// Takes `input` from `step->taken` on, and writes `output` from `step->givenLength` on.
DeflateStop deflateDecode(Deflate *stream, Step *step, Input input, Buffers window, Buffer output);
