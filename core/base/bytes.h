// The arrays that script passes to the core, and the classes of ASCII.
#pragma once
#include "host.h"

// Bytes that a function only reads.
typedef struct {
  const uint8_t *bytes;
  int32_t length;
} Input;

// Bytes that a function may change. A block from a lease is aligned to 8 bytes.
typedef struct {
  uint8_t *bytes;
  int32_t length;
} Buffer;

// Several of them, such as the blocks of a `ByteBuffer`.
typedef struct {
  const Buffer *items;
  int32_t count;
} Buffers;

// Script cuts a page into blocks of this size, and a page has so many at most.
enum { PAGE_BLOCK_BYTES = 2048, MAX_PAGE_BLOCKS = 32 };

static inline Input asInput(Buffer buffer) {
  return (Input){buffer.bytes, buffer.length};
}

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

static inline int32_t smaller(int32_t a, int32_t b) {
  return a < b ? a : b;
}

static inline int32_t larger(int32_t a, int32_t b) {
  return a > b ? a : b;
}

// Whether `count` bytes from `from` lie within `length`.
static inline bool isWithin(int32_t from, int32_t count, int32_t length) {
  return from >= 0 && count >= 0 && count <= length - from;
}

static inline bool isAsciiDigit(int32_t code) {
  return code >= '0' && code <= '9';
}

static inline int32_t asciiLower(int32_t code) {
  return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
}

static inline bool isAsciiLetter(int32_t code) {
  return (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
}

// The value of a hexadecimal digit, or -1.
static inline int32_t hexValue(int32_t code) {
  if (isAsciiDigit(code)) return code - '0';
  return (code | 0x20) >= 'a' && (code | 0x20) <= 'f' ? (code | 0x20) - 'a' + 10 : -1;
}
