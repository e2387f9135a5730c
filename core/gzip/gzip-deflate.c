#include "gzip-deflate.h"

enum { LENGTH_CODES = 19, END_OF_BLOCK = 256, LAST_LENGTH_SYMBOL = 285, LAST_DISTANCE_SYMBOL = 29, LONGEST_COPY = 258 };
// The symbols of the code for lengths that stand for several.
enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS };
enum { MOVE_FUEL = 120, BIT_FUEL = 50, CODE_SYMBOL_FUEL = 120 };

typedef enum { BLOCK_HEAD, STORED_HEAD, STORED, TABLE_HEAD, LENGTH_CODE, LENGTHS, SYMBOLS, COPY, ENDED, CORRUPT } State;

// One call's view of a stream.
typedef struct {
  Deflate *stream;
  Step *step;
  Input input;
  const Buffer *window;
  uint8_t *output;
  // How many of the stream's bits this move has read, and whether it wanted more than there are.
  int32_t bitsRead;
  bool isStarved;
} Decoder;

static uint32_t readBits(Decoder *decoder, int32_t count) {
  Deflate *stream = decoder->stream;
  while (stream->bitCount < decoder->bitsRead + count) {
    if (decoder->step->taken == decoder->input.length) {
      decoder->isStarved = true;
      return 0;
    }
    stream->bits |= (uint64_t)decoder->input.bytes[decoder->step->taken++] << stream->bitCount;
    stream->bitCount += 8;
  }
  decoder->bitsRead += count;
  return (uint32_t)(stream->bits >> (decoder->bitsRead - count)) & ((1u << count) - 1);
}

// -1 for bits that stand for no symbol.
static int32_t readSymbol(Decoder *decoder, const HuffmanCode *code) {
  // The rank among the codes of this length, and how many symbols have shorter ones.
  int32_t rank = 0, shorter = 0;
  for (int32_t length = 1; length <= DEFLATE_MAX_CODE_BITS && !decoder->isStarved; length++) {
    rank = 2 * rank + (int32_t)readBits(decoder, 1);
    if (rank < code->counts[length]) return code->symbols[shorter + rank];
    rank -= code->counts[length];
    shorter += code->counts[length];
  }
  return -1;
}

// False if there are more codes than the lengths have room for.
static bool buildCode(Decoder *decoder, HuffmanCode *code, const uint8_t *lengths, int32_t count) {
  stepSpend(decoder->step, count * CODE_SYMBOL_FUEL);
  for (int32_t length = 1, unused = 1, placed = 0; length <= DEFLATE_MAX_CODE_BITS; length++) {
    code->counts[length] = 0;
    for (int32_t symbol = 0; symbol < count; symbol++) {
      if (lengths[symbol] != length) continue;
      code->counts[length]++;
      code->symbols[placed++] = (uint16_t)symbol;
    }
    unused = 2 * unused - code->counts[length];
    if (unused < 0) return false;
  }
  return true;
}

static State useLengths(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  bool isValid = buildCode(decoder, &stream->literals, stream->lengths, stream->literalCount) &&
                 buildCode(decoder, &stream->distances, stream->lengths + stream->literalCount, stream->distanceCount);
  return isValid && stream->lengths[END_OF_BLOCK] ? SYMBOLS : CORRUPT;
}

static State useFixedCodes(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  stream->literalCount = DEFLATE_MAX_LITERALS;
  stream->distanceCount = DEFLATE_MAX_DISTANCES;
  memset(stream->lengths, 8, DEFLATE_MAX_LITERALS);
  memset(stream->lengths + 144, 9, 256 - 144);
  memset(stream->lengths + 256, 7, 280 - 256);
  memset(stream->lengths + DEFLATE_MAX_LITERALS, 5, DEFLATE_MAX_DISTANCES);
  return useLengths(decoder);
}

static State endBlock(const Deflate *stream) {
  return stream->isLastBlock ? ENDED : BLOCK_HEAD;
}

static uint8_t *windowAt(const Decoder *decoder, uint32_t position) {
  return decoder->window[position / DEFLATE_PIECE_BYTES].bytes + position % DEFLATE_PIECE_BYTES;
}

static void put(Decoder *decoder, uint8_t byte) {
  Deflate *stream = decoder->stream;
  *windowAt(decoder, stream->position) = decoder->output[decoder->step->givenLength++] = byte;
  stream->position = (stream->position + 1) % DEFLATE_WINDOW_BYTES;
  if (stream->history < DEFLATE_WINDOW_BYTES) stream->history++;
}

// Each move reads all of its bits first. If it is starved, it changes nothing and the state that it gives is ignored.

static State readBlockHead(Decoder *decoder) {
  enum { UNPACKED, FIXED_CODES, OWN_CODES };
  uint32_t head = readBits(decoder, 3), type = head >> 1;
  if (decoder->isStarved || type > OWN_CODES) return CORRUPT;
  decoder->stream->isLastBlock = head & 1;
  return type == UNPACKED ? STORED_HEAD : type == FIXED_CODES ? useFixedCodes(decoder) : TABLE_HEAD;
}

static State readStoredHead(Decoder *decoder) {
  readBits(decoder, decoder->stream->bitCount % 8);
  uint32_t length = readBits(decoder, 16);
  uint32_t complement = readBits(decoder, 16);
  if (decoder->isStarved || (length ^ complement) != 0xffff) return CORRUPT;
  decoder->stream->left = (uint16_t)length;
  return length ? STORED : endBlock(decoder->stream);
}

static State readStored(Decoder *decoder) {
  uint8_t byte = (uint8_t)readBits(decoder, 8);
  if (decoder->isStarved) return CORRUPT;
  put(decoder, byte);
  return --decoder->stream->left ? STORED : endBlock(decoder->stream);
}

static State readTableHead(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  uint32_t counts = readBits(decoder, 5 + 5 + 4);
  if (decoder->isStarved) return CORRUPT;
  stream->literalCount = 257 + (counts & 31);
  stream->distanceCount = 1 + (counts >> 5 & 31);
  stream->lengthCodeCount = (uint16_t)(4 + (counts >> 10));
  stream->lengthsRead = 0;
  memset(stream->lengths, 0, LENGTH_CODES);
  return LENGTH_CODE;
}

// The code that the other two's lengths are written in. It borrows the place of the distances' code.
static State readLengthCode(Decoder *decoder) {
  static const uint8_t ORDER[LENGTH_CODES] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  Deflate *stream = decoder->stream;
  uint8_t length = (uint8_t)readBits(decoder, 3);
  if (decoder->isStarved) return CORRUPT;
  stream->lengths[ORDER[stream->lengthsRead++]] = length;
  if (stream->lengthsRead < stream->lengthCodeCount) return LENGTH_CODE;
  stream->lengthsRead = 0;
  return buildCode(decoder, &stream->distances, stream->lengths, LENGTH_CODES) ? LENGTHS : CORRUPT;
}

static uint32_t readRepeats(Decoder *decoder, int32_t symbol) {
  switch (symbol) {
    case REPEAT_LAST: return 3 + readBits(decoder, 2);
    case FEW_ZEROS: return 3 + readBits(decoder, 3);
    case MANY_ZEROS: return 11 + readBits(decoder, 7);
    default: return 1;
  }
}

static State readLengths(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  int32_t symbol = readSymbol(decoder, &stream->distances);
  uint32_t times = readRepeats(decoder, symbol);
  uint32_t due = (uint32_t)(stream->literalCount + stream->distanceCount - stream->lengthsRead);
  if (decoder->isStarved || symbol < 0 || times > due || (symbol == REPEAT_LAST && !stream->lengthsRead))
    return CORRUPT;
  uint8_t *next = stream->lengths + stream->lengthsRead;
  memset(next, symbol < REPEAT_LAST ? symbol : symbol == REPEAT_LAST ? next[-1] : 0, times);
  stream->lengthsRead += times;
  return times < due ? LENGTHS : useLengths(decoder);
}

// Lengths and distances count alike: after the first two groups of symbols, each group has one more extra bit.
static int32_t readScaled(Decoder *decoder, int32_t index, int32_t groupSize) {
  int32_t extraBits = index / groupSize - 1;
  return extraBits < 0 ? index : ((groupSize + index % groupSize) << extraBits) + (int32_t)readBits(decoder, extraBits);
}

static State readSymbols(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  int32_t symbol = readSymbol(decoder, &stream->literals);
  if (decoder->isStarved || symbol < 0 || symbol > LAST_LENGTH_SYMBOL) return CORRUPT;
  if (symbol == END_OF_BLOCK) return endBlock(stream);
  if (symbol < END_OF_BLOCK) {
    put(decoder, (uint8_t)symbol);
    return SYMBOLS;
  }
  int32_t length = symbol == LAST_LENGTH_SYMBOL ? LONGEST_COPY : 3 + readScaled(decoder, symbol - END_OF_BLOCK - 1, 4);
  symbol = readSymbol(decoder, &stream->distances);
  if (symbol < 0 || symbol > LAST_DISTANCE_SYMBOL) return CORRUPT;
  int32_t distance = 1 + readScaled(decoder, symbol, 2);
  if (decoder->isStarved || distance > stream->history) return CORRUPT;
  stream->left = (uint16_t)length;
  stream->distance = (uint16_t)distance;
  return COPY;
}

static State copy(Decoder *decoder) {
  Deflate *stream = decoder->stream;
  put(decoder, *windowAt(decoder, (uint32_t)(stream->position - stream->distance) % DEFLATE_WINDOW_BYTES));
  return --stream->left ? COPY : SYMBOLS;
}

static State (*const MOVES[])(Decoder *) = {
    [BLOCK_HEAD] = readBlockHead,   [STORED_HEAD] = readStoredHead,
    [STORED] = readStored,          [TABLE_HEAD] = readTableHead,
    [LENGTH_CODE] = readLengthCode, [LENGTHS] = readLengths,
    [SYMBOLS] = readSymbols,        [COPY] = copy,
};

DeflateStop deflateDecode(Deflate *stream, Step *step, Input input, Buffers window, Buffer output) {
  Decoder decoder = {.stream = stream, .step = step, .input = input, .window = window.items, .output = output.bytes};
  while (stream->state < ENDED) {
    if (step->givenLength == output.length || !stepHasFuel(step)) return DEFLATE_PAUSED;
    if (stream->position / DEFLATE_PIECE_BYTES >= window.count) return DEFLATE_NEEDS_PIECE;
    decoder.bitsRead = 0;
    State next = MOVES[stream->state](&decoder);
    if (decoder.isStarved) return DEFLATE_NEEDS_INPUT;
    stream->state = (uint8_t)next;
    stream->bits >>= decoder.bitsRead;
    stream->bitCount -= decoder.bitsRead;
    stepSpend(step, MOVE_FUEL + decoder.bitsRead * BIT_FUEL);
  }
  return stream->state == ENDED ? DEFLATE_ENDED : DEFLATE_CORRUPT;
}
