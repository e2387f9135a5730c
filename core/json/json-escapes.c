#include "json-escapes.h"
#include "../base/utf8.h"

// Each letter, and then its meaning.
static const char ESCAPES[] = "\"\"\\\\b\bf\fn\nr\rt\t//";

uint8_t jsonEscapedByte(uint8_t letter) {
  const char *pair = ESCAPES;
  while (*pair && pair[0] != letter) pair += 2;
  return *pair ? pair[1] : 0;
}

int32_t jsonEscape(uint8_t byte, uint8_t *target) {
  static const char HEX_DIGITS[] = "0123456789abcdef";
  const char *pair = ESCAPES;
  while (*pair && pair[1] != byte) pair += 2;
  memcpy(target, "\\u00", 4);
  if (*pair) {
    target[1] = pair[0];
    return 2;
  }
  target[4] = HEX_DIGITS[byte >> 4];
  target[5] = HEX_DIGITS[byte & 15];
  return JSON_MAX_ESCAPE_BYTES;
}

// The UTF-16 unit of the `\u` escape that these bytes begin with, or -1.
static int32_t unitAt(const uint8_t *bytes, int32_t available) {
  if (available < JSON_MAX_ESCAPE_BYTES || bytes[0] != '\\' || bytes[1] != 'u') return -1;
  int32_t unit = 0;
  for (int32_t at = 2; at < JSON_MAX_ESCAPE_BYTES; at++) unit = unit << 4 | (hexValue(bytes[at]) & 15);
  return unit;
}

static bool isHighSurrogate(int32_t unit) {
  return unit >= 0xd800 && unit < 0xdc00;
}

static bool isLowSurrogate(int32_t unit) {
  return unit >= 0xdc00 && unit < 0xe000;
}

int32_t jsonDecodableLength(const uint8_t *bytes, int32_t length) {
  for (int32_t at = 0; at < length; at++) {
    if (bytes[at] != '\\') continue;
    if (length - at < 2 * JSON_MAX_ESCAPE_BYTES) return at;
    bool isPair = isHighSurrogate(unitAt(bytes + at, length - at)) &&
                  isLowSurrogate(unitAt(bytes + at + JSON_MAX_ESCAPE_BYTES, JSON_MAX_ESCAPE_BYTES));
    at += isPair ? 2 * JSON_MAX_ESCAPE_BYTES - 1 : 1;
  }
  return utf8Boundary(bytes, length);
}

int32_t jsonUnescape(Buffer text) {
  uint8_t *bytes = text.bytes;
  int32_t length = 0;
  for (int32_t at = 0; at < text.length;) {
    int32_t code = unitAt(bytes + at, text.length - at);
    if (code < 0) {
      uint8_t byte = bytes[at++];
      bytes[length++] = byte == '\\' && at < text.length ? jsonEscapedByte(bytes[at++]) : byte;
      continue;
    }
    at += JSON_MAX_ESCAPE_BYTES;
    int32_t low = unitAt(bytes + at, text.length - at);
    if (isHighSurrogate(code) && isLowSurrogate(low)) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      at += JSON_MAX_ESCAPE_BYTES;
    } else if (isHighSurrogate(code) || isLowSurrogate(code)) {
      code = REPLACEMENT_CHARACTER;
    }
    length += utf8Encode(code, bytes + length);
  }
  return length;
}
