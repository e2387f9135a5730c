#include "charset-decoders.h"
#include "../base/base-scan.h"
#include "../base/utf8.h"
#include "charset-tables.h"

enum { NO_POINTER = -1, HALF_WIDTH_KATAKANA = 0xff61, EURO = 0x20ac };
enum { LAST_BMP_POINTER = 39419, FIRST_ASTRAL_POINTER = 189000, FIRST_ASTRAL_CODE = 0x10000 };

// A code point, or 0 if the bytes make none, and how many bytes it takes. That may be more than have come.
typedef struct {
  int32_t code, length;
} Character;

static const Character MALFORMED_BYTE = {0, 1};

static bool within(int32_t value, int32_t low, int32_t high) {
  return value >= low && value <= high;
}

// A last byte that makes no character is read again if it is ASCII, so that a stray byte cannot swallow a `<`.
static Character sequence(Input tables, CharsetTable table, int32_t pointer, const uint8_t *bytes, int32_t length) {
  int32_t code = charsetLookUp(tables, table, pointer);
  return (Character){code, code == 0 && bytes[length - 1] < 0x80 ? length - 1 : length};
}

// Each of these takes the four bytes from a lead outside ASCII on.

static Character readShiftJis(Input tables, const uint8_t *bytes) {
  int32_t lead = bytes[0], trail = bytes[1];
  if (within(lead, 0xa1, 0xdf)) return (Character){HALF_WIDTH_KATAKANA + lead - 0xa1, 1};
  if (!within(lead, 0x81, 0x9f) && !within(lead, 0xe0, 0xfc)) return MALFORMED_BYTE;
  int32_t pointer = (lead - (lead < 0xa0 ? 0x81 : 0xc1)) * 188 + trail - (trail < 0x7f ? 0x40 : 0x41);
  return sequence(tables, TABLE_JIS0208, within(trail, 0x40, 0xfc) && trail != 0x7f ? pointer : NO_POINTER, bytes, 2);
}

static int32_t eucPointer(int32_t lead, int32_t trail) {
  return within(lead, 0xa1, 0xfe) && within(trail, 0xa1, 0xfe) ? (lead - 0xa1) * 94 + trail - 0xa1 : NO_POINTER;
}

static Character readEucJp(Input tables, const uint8_t *bytes) {
  int32_t lead = bytes[0], trail = bytes[1];
  if (lead == 0x8e && within(trail, 0xa1, 0xdf)) return (Character){HALF_WIDTH_KATAKANA + trail - 0xa1, 2};
  if (lead == 0x8f && within(trail, 0xa1, 0xfe))
    return sequence(tables, TABLE_JIS0212, eucPointer(trail, bytes[2]), bytes, 3);
  if (!within(lead, 0x8e, 0x8f) && !within(lead, 0xa1, 0xfe)) return MALFORMED_BYTE;
  return sequence(tables, TABLE_JIS0208, eucPointer(lead, trail), bytes, 2);
}

static Character readFourBytes(Input tables, const uint8_t *bytes) {
  if (!within(bytes[2], 0x81, 0xfe) || !within(bytes[3], 0x30, 0x39)) return MALFORMED_BYTE;
  int32_t pointer = ((bytes[0] - 0x81) * 10 + bytes[1] - 0x30) * 1260 + (bytes[2] - 0x81) * 10 + bytes[3] - 0x30;
  if (pointer <= LAST_BMP_POINTER) return (Character){charsetLookUpRange(tables, pointer), 4};
  int32_t code = FIRST_ASTRAL_CODE + pointer - FIRST_ASTRAL_POINTER;
  return (Character){within(code, FIRST_ASTRAL_CODE, LAST_CODE_POINT) ? code : 0, 4};
}

static Character readGbk(Input tables, const uint8_t *bytes, int32_t available) {
  int32_t lead = bytes[0], trail = bytes[1];
  if (lead == 0x80) return (Character){EURO, 1};
  if (lead == 0xff) return MALFORMED_BYTE;
  if (isAsciiDigit(trail)) return available < 4 ? (Character){0, 4} : readFourBytes(tables, bytes);
  int32_t pointer = (lead - 0x81) * 190 + trail - (trail < 0x7f ? 0x40 : 0x41);
  return sequence(tables, TABLE_GBK, within(trail, 0x40, 0xfe) && trail != 0x7f ? pointer : NO_POINTER, bytes, 2);
}

static Character readBig5(Input tables, const uint8_t *bytes) {
  int32_t lead = bytes[0], trail = bytes[1];
  if (!within(lead, 0x81, 0xfe)) return MALFORMED_BYTE;
  int32_t pointer = (lead - 0x81) * 157 + trail - (trail < 0x7f ? 0x40 : 0x62);
  bool isTrail = within(trail, 0x40, 0x7e) || within(trail, 0xa1, 0xfe);
  return sequence(tables, TABLE_BIG5, isTrail ? pointer : NO_POINTER, bytes, 2);
}

static Character readEucKr(Input tables, const uint8_t *bytes) {
  int32_t lead = bytes[0], trail = bytes[1];
  if (!within(lead, 0x81, 0xfe)) return MALFORMED_BYTE;
  int32_t pointer = (lead - 0x81) * 190 + trail - 0x41;
  return sequence(tables, TABLE_EUC_KR, within(trail, 0x41, 0xfe) ? pointer : NO_POINTER, bytes, 2);
}

static Character readCharacter(Input tables, Encoding encoding, const uint8_t *source, int32_t available) {
  // A byte that has not come is one that no character has, and that is not read again.
  uint8_t bytes[4] = {0xff, 0xff, 0xff, 0xff};
  for (int32_t at = 0; at < smaller(available, COUNT_OF(bytes)); at++) bytes[at] = source[at];
  switch (encoding) {
    case ENCODING_SHIFT_JIS: return readShiftJis(tables, bytes);
    case ENCODING_EUC_JP: return readEucJp(tables, bytes);
    case ENCODING_GBK: return readGbk(tables, bytes, available);
    case ENCODING_BIG5: return readBig5(tables, bytes);
    default: return readEucKr(tables, bytes);
  }
}

int32_t charsetConvert(Input tables, Encoding encoding, Input source, Buffer target, bool isLast) {
  int32_t most = (1 << SCAN_COUNT_BITS) - 1, read = 0, written = 0;
  int32_t room = smaller(target.length, most), end = smaller(source.length, most - UTF8_MAX_BYTES);
  while (read < end && written < room) {
    if (source.bytes[read] < 0x80) {
      target.bytes[written++] = source.bytes[read++];
      continue;
    }
    int32_t available = source.length - read;
    Character found = readCharacter(tables, encoding, source.bytes + read, available);
    int32_t code = within(found.code, 1, LAST_CODE_POINT) ? found.code : REPLACEMENT_CHARACTER;
    if ((found.length > available && !isLast) || written + utf8EncodedLength(code) > room) break;
    written += utf8Encode(code, target.bytes + written);
    read += smaller(found.length, available);
  }
  return written << SCAN_COUNT_BITS | read;
}
