#include "jq-repeats.h"

// FNV-1a.
#define FIRST_HASH 0x811c9dc5u
#define HASH_FACTOR 0x01000193u
#define NAME_WORK 400

void jqNoteName(JqRepeats *repeats, Jq *jq, JqTokens *tokens) {
  JsonToken name = jqTokensLast(tokens, JSON_NAME);
  if (name.isPartial || tokens->isContinued) return;
  jq->fuel -= NAME_WORK;
  // The commas so far of the containers round an object tell it from every other.
  uint32_t hash = (FIRST_HASH ^ tokens->depth) * HASH_FACTOR;
  for (int32_t level = 0; level < tokens->depth - 1; level++) {
    hash = (hash ^ tokens->deep.levels[level]) * HASH_FACTOR;
    hash = (hash ^ hash >> 15) * HASH_FACTOR;
  }
  for (int32_t at = 0; at < name.length; at++) hash = (hash ^ name.bytes[at]) * HASH_FACTOR;
  for (int32_t at = 0; at < repeats->count; at++) repeats->isFound |= repeats->hashes[at] == hash;
  repeats->hashes[repeats->next] = hash;
  repeats->next = (repeats->next + 1) % JQ_REMEMBERED_NAMES;
  repeats->count = smaller(repeats->count + 1, JQ_REMEMBERED_NAMES);
}
