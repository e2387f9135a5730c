#include "base-string.h"
#include "base-scan.h"
#include "utf8.h"

enum { SURROGATE_PAIR_BYTES = 6 };

int32_t engineStringLength(Input utf8) {
  int32_t length = utf8.length, bits = 0;
  for (const uint8_t *at = utf8.bytes, *end = at + utf8.length; at < end; at++) {
    bits |= *at;
    if (!*at) length++;
  }
  return bits < 0x80 || scanUtf8End(utf8, 0) == utf8.length ? length : -1;
}

void engineStringFromUtf8(Input utf8, char *string) {
  uint8_t *target = (uint8_t *)string;
  for (const uint8_t *at = utf8.bytes, *end = at + utf8.length; at < end; at++) {
    if (!*at) *target++ = 0xc0;
    *target++ = *at ? *at : 0x80;
  }
}

static bool isSurrogatePair(const uint8_t *at) {
  return at[0] == 0xed && (at[1] & 0xf0) == 0xa0 && at[2] && at[3] == 0xed && (at[4] & 0xf0) == 0xb0 && at[5];
}

static int32_t joinSurrogates(const uint8_t *pair) {
  return 0x10000 + ((pair[1] & 0x0f) << 16 | (pair[2] & 0x3f) << 10 | (pair[4] & 0x0f) << 6 | (pair[5] & 0x3f));
}

int32_t engineStringToUtf8(const char *string, uint8_t *target) {
  int32_t length = 0;
  for (const uint8_t *at = (const uint8_t *)string; *at;) {
    if (isSurrogatePair(at)) {
      length += target ? utf8Encode(joinSurrogates(at), target + length) : UTF8_MAX_BYTES;
      at += SURROGATE_PAIR_BYTES;
      continue;
    }
    uint8_t byte = *at++;
    if (byte == 0xc0 && *at == 0x80) {
      byte = 0;
      at++;
    }
    if (target) target[length] = byte;
    length++;
  }
  return length;
}
