// A case is a byte for the size of a read, one for the fuel and the coding, and a body. zlib is the judge.
#include "../../../core/gzip/gzip-body.h"
#include "../../../core/gzip/gzip-deflate.h"
#include "support/fuzz.h"
#include <zlib.h>

// Three times round the window. A case that gives more is left there.
enum { MOST_BYTES = 3 * DEFLATE_WINDOW_BYTES, ROOM_BYTES = 4 * DEFLATE_WINDOW_BYTES };
enum { RAW_BITS = -15, ZLIB_BITS = 15, GZIP_BITS = 31 };

typedef struct {
  uint8_t bytes[ROOM_BYTES];
  int32_t length;
  bool isWhole;
} Decoded;

static void decode(Input body, int32_t readBytes, int32_t fuel, bool isDeflate, Decoded *decoded) {
  Buffer block = newBuffer(gzipBlockBytes()), pieces[DEFLATE_PIECES];
  Buffers window = {pieces, 0};
  const Step *step = (const Step *)block.bytes;
  int32_t at = 0, status;
  bool isEnded;
  decoded->length = 0;
  do {
    Buffer read = copyOf(body.bytes + at, smaller(readBytes, body.length - at));
    isEnded = at + read.length == body.length;
    status = gzipStep(block, asInput(read), isEnded, fuel, window, isDeflate);
    CHECK(status == STEP_INPUT ? step->taken == read.length : step->taken <= read.length);
    at += step->taken;
    memcpy(decoded->bytes + decoded->length, block.bytes + step->givenAt, (size_t)step->givenLength);
    decoded->length += step->givenLength;
    if (status == GZIP_NEEDS_PIECE) pieces[window.count++] = newBuffer(DEFLATE_PIECE_BYTES);
    free(read.bytes);
  } while (status <= GZIP_NEEDS_PIECE && !(status == STEP_INPUT && isEnded) && decoded->length < MOST_BYTES);
  decoded->isWhole = status == STEP_INPUT && isEnded;
  while (window.count) free(pieces[--window.count].bytes);
  free(block.bytes);
}

// The core refuses a table's unused codes only where they are used, and does not check a header's CRC.
static bool isStricter(const char *message) {
  return message && (strstr(message, " set") || strstr(message, "too many") || strstr(message, "header crc"));
}

// False if zlib's verdict does not count.
static bool decodeWithZlib(Input body, bool isDeflate, Decoded *decoded) {
  const uint8_t *bytes = body.bytes;
  bool isZlib = body.length > 1 && (bytes[0] & 0x8f) == 8 && !(bytes[1] & 0x20) && (bytes[0] << 8 | bytes[1]) % 31 == 0;
  z_stream z = {.next_in = (uint8_t *)bytes, .avail_in = (uInt)body.length};
  z.next_out = decoded->bytes;
  z.avail_out = ROOM_BYTES;
  inflateInit2(&z, !isDeflate ? GZIP_BITS : isZlib ? ZLIB_BITS : RAW_BITS);
  int status;
  do {
    inflateReset(&z);
    status = inflate(&z, Z_SYNC_FLUSH);
    for (; status == Z_STREAM_END && z.avail_in && !*z.next_in; z.avail_in--) z.next_in++;
  } while (status == Z_STREAM_END && z.avail_in && !isDeflate);
  decoded->length = ROOM_BYTES - (int32_t)z.avail_out;
  decoded->isWhole = status == Z_STREAM_END && !z.avail_in;
  bool counts = !isStricter(z.msg);
  inflateEnd(&z);
  return counts;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Decoded ours, expected;
  if (size < 2) return 0;
  Input body = {data + 2, (int32_t)size - 2};
  bool isDeflate = data[1] & 1;
  decode(body, 1 + data[0], 1 + data[1] * 1000, isDeflate, &ours);
  bool counts = decodeWithZlib(body, isDeflate, &expected);
  CHECK(!memcmp(ours.bytes, expected.bytes, (size_t)smaller(ours.length, expected.length)));
  if (counts && ours.length < MOST_BYTES) CHECK(ours.length == expected.length && ours.isWhole == expected.isWhole);
  return 0;
}
