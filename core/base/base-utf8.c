#include "utf8.h"

int32_t utf8ValidLength(const uint8_t *bytes, int32_t available) {
  uint8_t lead = bytes[0];
  if (lead < 0x80) return 1;
  int32_t length = utf8LeadLength(lead);
  // These ranges of the second byte rule out overlong forms, surrogates and values past U+10FFFF.
  uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (lead < 0xc2 || lead > 0xf4 || length > available || bytes[1] < low || bytes[1] > high) return 0;
  for (int32_t at = 2; at < length; at++) {
    if (!utf8IsContinuation(bytes[at])) return 0;
  }
  return length;
}

int32_t utf8Decode(const uint8_t *bytes, int32_t available, int32_t *code) {
  int32_t length = utf8ValidLength(bytes, available);
  if (length <= 1) {
    *code = length ? bytes[0] : REPLACEMENT_CHARACTER;
    return 1;
  }
  int32_t value = bytes[0] & (0x7f >> length);
  for (int32_t at = 1; at < length; at++) value = value << 6 | (bytes[at] & 0x3f);
  *code = value;
  return length;
}

int32_t utf8Encode(int32_t code, uint8_t *target) {
  int32_t length = utf8EncodedLength(code);
  for (int32_t at = length - 1; at > 0; at--, code >>= 6) target[at] = 0x80 | (code & 0x3f);
  target[0] = (uint8_t)(length == 1 ? code : 0xff00 >> length | code);
  return length;
}

int32_t utf8Boundary(const uint8_t *bytes, int32_t length) {
  for (int32_t back = 1; back < UTF8_MAX_BYTES && back <= length; back++) {
    uint8_t byte = bytes[length - back];
    if (!utf8IsContinuation(byte)) return back < utf8LeadLength(byte) ? length - back : length;
  }
  return length;
}
