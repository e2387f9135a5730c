#pragma once
#include "host.h"

enum { UTF8_MAX_BYTES = 4, REPLACEMENT_CHARACTER = 0xfffd, LAST_CODE_POINT = 0x10ffff };

static inline bool utf8IsContinuation(uint8_t byte) {
  return (byte & 0xc0) == 0x80;
}

// The length of the character that opens with `lead`, in well-formed text.
static inline int32_t utf8LeadLength(uint8_t lead) {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

static inline int32_t utf8EncodedLength(int32_t code) {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

// The length of the first character of at least one byte, or 0 if it is malformed or not whole.
int32_t utf8ValidLength(const uint8_t *bytes, int32_t available);

// Reads the first character of at least one byte, and gives its length. A malformed byte is read as U+FFFD.
int32_t utf8Decode(const uint8_t *bytes, int32_t available, int32_t *code);

// Writes a code point, and gives its length.
int32_t utf8Encode(int32_t code, uint8_t *target);

// The greatest length up to `length` that does not stop inside a character.
int32_t utf8Boundary(const uint8_t *bytes, int32_t length);
