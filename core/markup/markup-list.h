// Texts that lie one after another in a block, each after two bytes of its length.
#pragma once
#include "markup-span.h"

enum { ENTRY_HEAD_BYTES = 2 };

static inline Span listEntry(const uint8_t *list, int32_t at) {
  return (Span){list + at + ENTRY_HEAD_BYTES, list[at] | list[at + 1] << 8};
}

static inline int32_t listAfter(const uint8_t *list, int32_t at) {
  return at + ENTRY_HEAD_BYTES + listEntry(list, at).length;
}

// Makes an entry at `at` of the bytes that are in its place, and gives the place after it.
static inline int32_t listSeal(uint8_t *list, int32_t at, int32_t length) {
  list[at] = (uint8_t)length;
  list[at + 1] = (uint8_t)(length >> 8);
  return listAfter(list, at);
}
