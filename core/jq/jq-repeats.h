// Notices when an object repeats a name, where its members stream past and an earlier value has been used already.
#pragma once
#include "jq-heap.h"
#include "jq-tokens.h"

// A repeat is noticed among so many of the latest names.
#define JQ_REMEMBERED_NAMES 32

// It begins as zeros.
typedef struct {
  uint32_t hashes[JQ_REMEMBERED_NAMES]; // Each of a name, and of where its object lies in the document.
  uint8_t next, count;
  bool isFound;
} JqRepeats;

// Remembers the last token, a name, and sets `isFound` if its object had it before.
void jqNoteName(JqRepeats *repeats, Jq *jq, JqTokens *tokens);

static inline void jqForgetNames(JqRepeats *repeats) {
  repeats->next = repeats->count = 0;
}
