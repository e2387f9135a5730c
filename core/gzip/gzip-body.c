#include "gzip-body.h"
#include "gzip-deflate.h"

enum { OUTPUT_BYTES = 1024, MAX_HEADER_BYTES = 4096, FIXED_HEADER_BYTES = 10, ADLER_MODULUS = 65521 };
enum { FRAMING_BYTE_FUEL = 80, SUM_BYTE_FUEL = 20 };
// A gzip header's flags (RFC 1952).
enum { HAS_CHECK = 2, HAS_EXTRA = 4, HAS_NAME = 8, HAS_COMMENT = 16, RESERVED_FLAGS = 0xe0 };
// In place of a status: the step goes on.
enum { GO_ON = -1 };

// The parts of a body, in their order.
typedef enum { START, SNIFF, HEADER, EXTRA_LENGTH, EXTRA, NAME, COMMENT, HEADER_CHECK, DATA, TRAILER, PADDING } Part;

// `deflate` should have zlib's framing, but some servers send none.
typedef enum { FRAMING_GZIP, FRAMING_ZLIB, FRAMING_NONE } Framing;

typedef struct {
  Step step;
  Deflate deflate;
  // The latest bytes of the framing, with the last lowest.
  uint64_t recent;
  // Of the member's decoded bytes: their count, and the CRC-32 or Adler-32 that the framing has.
  uint32_t size, sum;
  int32_t partBytes, headerBytes, extraBytes;
  // The status that ended the body, or 0.
  int32_t fault;
  uint8_t part, framing, flags;
  uint8_t output[OUTPUT_BYTES];
} Body;

static const uint8_t MAGIC[] = {0x1f, 0x8b, 8};

// What CRC-32 makes of each four bits.
#define CRC_OF_BIT(value) ((value) >> 1 ^ ((value)&1 ? 0xedb88320 : 0))
#define CRC(nibble) CRC_OF_BIT(CRC_OF_BIT(CRC_OF_BIT(CRC_OF_BIT(nibble##u))))
static const uint32_t CRC_OF_NIBBLE[] = {CRC(0), CRC(1), CRC(2),  CRC(3),  CRC(4),  CRC(5),  CRC(6),  CRC(7),
                                         CRC(8), CRC(9), CRC(10), CRC(11), CRC(12), CRC(13), CRC(14), CRC(15)};

static uint32_t addToCrc(uint32_t sum, Input bytes) {
  uint32_t crc = ~sum;
  for (int32_t at = 0; at < bytes.length; at++) {
    crc ^= bytes.bytes[at];
    crc = crc >> 4 ^ CRC_OF_NIBBLE[crc & 15];
    crc = crc >> 4 ^ CRC_OF_NIBBLE[crc & 15];
  }
  return ~crc;
}

// Neither half can overflow within OUTPUT_BYTES.
static uint32_t addToAdler(uint32_t sum, Input bytes) {
  uint32_t low = sum & 0xffff, high = sum >> 16;
  for (int32_t at = 0; at < bytes.length; at++) high += low += bytes.bytes[at];
  return high % ADLER_MODULUS << 16 | low % ADLER_MODULUS;
}

static uint32_t swapBytes(uint32_t word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static void enter(Body *body, Part part) {
  body->part = (uint8_t)part;
  body->partBytes = 0;
}

static void startData(Body *body, Framing framing) {
  memset(&body->deflate, 0, sizeof(body->deflate));
  body->framing = (uint8_t)framing;
  body->size = 0;
  body->sum = framing == FRAMING_ZLIB;
  body->headerBytes = 0;
  enter(body, DATA);
}

static void sniff(Body *body) {
  enum { METHOD_BITS = 0x8f, DEFLATE_METHOD = 8, HAS_DICTIONARY = 0x20, CHECK_DIVISOR = 31 };
  uint8_t first = (uint8_t)(body->recent >> 8), second = (uint8_t)body->recent;
  bool isZlib = (first & METHOD_BITS) == DEFLATE_METHOD && !(second & HAS_DICTIONARY) &&
                (first << 8 | second) % CHECK_DIVISOR == 0;
  startData(body, isZlib ? FRAMING_ZLIB : FRAMING_NONE);
  if (isZlib) return;
  // They were the start of the data.
  body->deflate.bits = (uint64_t)(second << 8 | first);
  body->deflate.bitCount = 16;
}

static bool hasPart(const Body *body, Part part) {
  static const uint8_t FLAGS[] = {[EXTRA_LENGTH] = HAS_EXTRA,
                                  [EXTRA] = HAS_EXTRA,
                                  [NAME] = HAS_NAME,
                                  [COMMENT] = HAS_COMMENT,
                                  [HEADER_CHECK] = HAS_CHECK};
  return (body->flags & FLAGS[part]) && (part != EXTRA || body->extraBytes);
}

static bool endsHeaderPart(const Body *body, uint8_t byte) {
  switch (body->part) {
    case HEADER: return body->partBytes == FIXED_HEADER_BYTES;
    case EXTRA: return body->partBytes == body->extraBytes;
    case NAME:
    case COMMENT: return byte == 0;
    default: return body->partBytes == 2;
  }
}

static int32_t takeHeader(Body *body, uint8_t byte) {
  int32_t at = body->headerBytes++;
  if (at == COUNT_OF(MAGIC)) body->flags = byte;
  if (at < COUNT_OF(MAGIC) ? byte != MAGIC[at] : body->flags & RESERVED_FLAGS || at == MAX_HEADER_BYTES) {
    return GZIP_BAD_HEADER;
  }
  if (!endsHeaderPart(body, byte)) return GO_ON;
  if (body->part == EXTRA_LENGTH) body->extraBytes = byte << 8 | (uint8_t)(body->recent >> 8);
  Part next = body->part + 1;
  while (next < DATA && !hasPart(body, next)) next++;
  if (next == DATA)
    startData(body, FRAMING_GZIP);
  else
    enter(body, next);
  return GO_ON;
}

// gzip ends with the CRC and the size, each lowest byte first, and zlib with the Adler sum.
static int32_t takeTrailer(Body *body) {
  bool isGzip = body->framing == FRAMING_GZIP;
  if (body->partBytes < (isGzip ? 8 : 4)) return GO_ON;
  uint32_t first = (uint32_t)(body->recent >> 32), last = (uint32_t)body->recent;
  bool isRight = isGzip ? swapBytes(first) == body->sum && swapBytes(last) == body->size : last == body->sum;
  enter(body, PADDING);
  return isRight ? GO_ON : GZIP_CORRUPT;
}

static int32_t takeFraming(Body *body, uint8_t byte) {
  stepSpend(&body->step, FRAMING_BYTE_FUEL);
  if (body->part == PADDING) {
    if (byte == 0) return GO_ON;
    if (body->framing != FRAMING_GZIP || byte != MAGIC[0]) return GZIP_GOES_ON;
    enter(body, HEADER);
  }
  body->recent = body->recent << 8 | byte;
  body->partBytes++;
  if (body->part != SNIFF) return body->part == TRAILER ? takeTrailer(body) : takeHeader(body, byte);
  if (body->partBytes == 2) sniff(body);
  return GO_ON;
}

static int32_t takeData(Body *body, Input input, Buffers window) {
  Step *step = &body->step;
  int32_t start = step->givenLength;
  DeflateStop stop = deflateDecode(&body->deflate, step, input, window, (Buffer){body->output, OUTPUT_BYTES});
  Input decoded = {body->output + start, step->givenLength - start};
  body->sum = body->framing == FRAMING_GZIP ? addToCrc(body->sum, decoded) : addToAdler(body->sum, decoded);
  body->size += (uint32_t)decoded.length;
  stepSpend(step, decoded.length * SUM_BYTE_FUEL);
  switch (stop) {
    case DEFLATE_PAUSED: return STEP_ROOM;
    case DEFLATE_NEEDS_INPUT: return STEP_INPUT;
    case DEFLATE_NEEDS_PIECE: return GZIP_NEEDS_PIECE;
    case DEFLATE_CORRUPT: return GZIP_CORRUPT;
    default: enter(body, body->framing == FRAMING_NONE ? PADDING : TRAILER); return GO_ON;
  }
}

int32_t gzipBlockBytes(void) {
  return sizeof(Body);
}

int32_t gzipStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffers window, bool isDeflate) {
  Body *body = (Body *)block.bytes;
  Step *step = &body->step;
  stepBegin(step, fuel);
  stepGive(step, body->output, 0);
  if (body->part == START) enter(body, isDeflate ? SNIFF : HEADER);
  int32_t status = body->fault ? body->fault : GO_ON;
  while (status == GO_ON) {
    if (body->part == DATA)
      status = takeData(body, input, window);
    else if (step->taken == input.length)
      status = STEP_INPUT;
    else
      status = stepHasFuel(step) ? takeFraming(body, input.bytes[step->taken++]) : STEP_ROOM;
  }
  if (status == STEP_INPUT && isEnded && body->part != PADDING) status = GZIP_CUT_SHORT;
  if (status > GZIP_NEEDS_PIECE) body->fault = status;
  // What came before a fault is given first, so that a page before it does not depend on how the reads were split.
  return status >= STEP_OWN && step->givenLength ? STEP_ROOM : status;
}
