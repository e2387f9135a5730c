#include "base-base64.h"

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// The last group goes first, so that no digit overruns a byte that has yet to be read.
int32_t base64Encode(Buffer buffer, int32_t length) {
  if (length < 0 || length > buffer.length / 4 * 3) return -1;
  int32_t groups = (length + 2) / 3;
  for (int32_t group = groups - 1; group >= 0; group--) {
    const uint8_t *from = buffer.bytes + 3 * group;
    int32_t left = length - 3 * group;
    int32_t bits = from[0] << 16 | (left > 1 ? from[1] << 8 : 0) | (left > 2 ? from[2] : 0);
    for (int32_t digit = 0; digit < 4; digit++)
      buffer.bytes[4 * group + digit] = digit > left ? '=' : (uint8_t)DIGITS[bits >> (18 - 6 * digit) & 0x3f];
  }
  return 4 * groups;
}

static int32_t valueOf(uint8_t digit) {
  if (digit >= 'A' && digit <= 'Z') return digit - 'A';
  if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
  if (digit >= '0' && digit <= '9') return digit - '0' + 52;
  return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

int32_t base64Decode(Buffer buffer) {
  int32_t length = 0, bits = 0, bitCount = 0;
  for (int32_t at = 0; at < buffer.length; at++) {
    int32_t value = valueOf(buffer.bytes[at]);
    if (value < 0) continue;
    bits = (bits & 0xff) << 6 | value;
    bitCount += 6;
    if (bitCount >= 8) buffer.bytes[length++] = (uint8_t)(bits >> (bitCount -= 8));
  }
  return length;
}
