#include "jq-heap.h"
#include "../base/bytes.h"

// Kept free between the records and the stack, so that the roots can be pushed for a collection.
#define RESERVED_WORDS 4
// The collector's tables take two words for each 32.
#define WORDS_PER_BLOCK 34
// A step may always make a pass over the whole heap. On a chip, this and a turn's fuel come to under 8 million.
#define LEAST_OVERDRAFT 3500000
#define OVERDRAFT_PER_BYTE 48

void jqInitHeap(Jq *jq, int32_t size) {
  int32_t end = (size - (int32_t)sizeof(Jq)) / (int32_t)sizeof(Ref) / WORDS_PER_BLOCK * 32;
  memset(jq, 0, sizeof(Jq));
  jq->top = jq->floor = JQ_TRUE + 1;
  jq->stack = jq->end = end;
  jq->overdraft = larger(LEAST_OVERDRAFT, size * OVERDRAFT_PER_BYTE);
  for (Ref constant = JQ_NONE; constant <= JQ_TRUE; constant++) jq->words[constant] = constant;
}

static int32_t freeWords(const Jq *jq) {
  return jq->stack - jq->top - RESERVED_WORDS;
}

bool jqHasRoom(const Jq *jq, int32_t words) {
  return words <= freeWords(jq);
}

static bool goesOnIf(Jq *jq, bool fits) {
  if (!fits && !jqHasStopped(jq)) jq->stop = JQ_HEAP_FULL;
  return !jqHasStopped(jq);
}

Ref jqAllocate(Jq *jq, int tag, int32_t length) {
  if (!goesOnIf(jq, length >= 0 && length < freeWords(jq))) return JQ_NONE;
  Ref record = jq->top;
  jq->top += 1 + length;
  jq->fuel -= 30 + 4 * length;
  jq->words[record] = tag | length << 8;
  return record;
}

Ref jqRecord(Jq *jq, int tag, const Ref *fields, int32_t length) {
  Ref record = jqAllocate(jq, tag, length);
  for (int32_t at = 0; record && at < length; at++) jqFields(jq, record)[at] = fields[at];
  return record;
}

Ref jqPair(Jq *jq, int tag, Ref first, Ref second) {
  return jqRecord(jq, tag, (Ref[]){first, second}, 2);
}

Ref jqSplice(Jq *jq, Ref record, int32_t at, int32_t removed, const Ref *fields, int32_t added) {
  int32_t length = jqLength(jq, record);
  // So many would not fit, and the sum could overflow.
  Ref copy = jqAllocate(jq, jqTag(jq, record), added > jq->end ? added : length - removed + added);
  if (!copy) return JQ_NONE;
  const Ref *old = jqFields(jq, record);
  Ref *next = jqFields(jq, copy);
  for (int32_t index = 0; index < at; index++) *next++ = old[index];
  for (int32_t index = 0; index < added; index++) *next++ = fields ? fields[index] : JQ_NULL;
  for (int32_t index = at + removed; index < length; index++) *next++ = old[index];
  return copy;
}

Ref jqWithField(Jq *jq, Ref record, int32_t index, Ref value) {
  return jqSplice(jq, record, index, index < jqLength(jq, record), &value, 1);
}

uint8_t *jqExtend(Jq *jq, Ref record, int32_t count) {
  int32_t length = jqLength(jq, record);
  if (!goesOnIf(jq, count >= 0 && count <= freeWords(jq) * 4 + (-length & 3))) return NULL;
  int32_t top = record + 1 + (length + count + 3) / 4;
  if (top > jq->top) jq->words[top - 1] = 0;
  jq->top = top;
  jq->fuel -= 30 + 2 * count;
  jq->words[record] += count << 8;
  return jqBytes(jq, record) + length;
}

void jqAppend(Jq *jq, Ref record, const void *bytes, int32_t count) {
  uint8_t *target = jqExtend(jq, record, count);
  if (target) memcpy(target, bytes, count);
}

Ref jqBytesRecord(Jq *jq, int tag, const void *bytes, int32_t count) {
  Ref record = jqAllocate(jq, tag, 0);
  jqAppend(jq, record, bytes, count);
  return jqHasStopped(jq) ? JQ_NONE : record;
}

void jqTruncate(Jq *jq, Ref record, int32_t length) {
  if (jqHasStopped(jq)) return;
  jq->words[record] = jqTag(jq, record) | length << 8;
  jq->top = record + 1 + (length + 3) / 4;
  memset(jqBytes(jq, record) + length, 0, -length & 3);
}

bool jqPush(Jq *jq, Ref value) {
  if (!goesOnIf(jq, freeWords(jq) > 0)) return false;
  jq->words[--jq->stack] = value;
  jq->fuel -= 20;
  return true;
}

Ref jqPopRecord(Jq *jq, int tag, int32_t mark) {
  int32_t length = mark - jq->stack;
  Ref record = jqAllocate(jq, tag, length);
  if (!record) return JQ_NONE;
  for (int32_t at = 0; at < length; at++) jqFields(jq, record)[at] = jq->words[mark - 1 - at];
  jq->stack = mark;
  return record;
}
