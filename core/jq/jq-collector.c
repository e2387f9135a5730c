// Marks and compacts a heap. Records refer only to older ones, so one pass down finds all that lives, with no stack,
// and one pass up moves it. After the heap's `end` come a bit for each word, and then, for each block of 32 words,
// where its live ones go.
#include "jq-collector.h"
#include "jq-errors.h"

#define LEAST_FREE_SHARE 32
#define WORK_PER_BLOCK 40
#define WORK_PER_LIVE_WORD 70

static uint32_t *marksOf(Jq *jq) {
  return (uint32_t *)&jq->words[jq->end];
}

static int32_t *targetsOf(Jq *jq) {
  return &jq->words[jq->end + jq->end / 32];
}

static uint32_t bitOf(Ref ref) {
  return 1u << (ref & 31);
}

static int32_t countBits(uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static int32_t countFields(const Jq *jq, Ref record) {
  int tag = jqTag(jq, record);
  return tag == JQ_STRING || tag == JQ_NUMBER || tag == JQ_BLOB ? 0 : jqLength(jq, record);
}

static int32_t countWords(const Jq *jq, Ref record) {
  return 1 + (countFields(jq, record) ? jqLength(jq, record) : (jqLength(jq, record) + 3) / 4);
}

static void markReferred(Jq *jq, const Ref *refs, int32_t count) {
  for (; count; count--, refs++) {
    if (*refs >= jq->floor) marksOf(jq)[*refs >> 5] |= bitOf(*refs);
  }
}

// Below `ref` only the headers of records are marked, and from it on all their words.
static void markLive(Jq *jq) {
  uint32_t *marks = marksOf(jq);
  memset(marks, 0, jq->end / 8);
  markReferred(jq, jqPushed(jq), jq->end - jq->stack);
  for (Ref ref = jq->top - 1; ref >= jq->floor; ref--) {
    if (!(marks[ref >> 5] << (31 - (ref & 31)))) ref &= ~31;
    if (!(marks[ref >> 5] & bitOf(ref))) continue;
    markReferred(jq, jqFields(jq, ref), countFields(jq, ref));
    for (Ref word = ref + countWords(jq, ref) - 1; word > ref; word--) marks[word >> 5] |= bitOf(word);
  }
}

static void planMoves(Jq *jq) {
  int32_t target = jq->floor;
  for (int32_t block = jq->floor / 32; block * 32 < jq->top; block++) {
    targetsOf(jq)[block] = target;
    target += countBits(marksOf(jq)[block]);
  }
}

// `refs` may lie a little above `moved`.
static void redirect(Jq *jq, Ref *moved, const Ref *refs, int32_t count) {
  for (; count; count--) {
    Ref ref = *refs++;
    if (ref >= jq->floor) ref = targetsOf(jq)[ref >> 5] + countBits(marksOf(jq)[ref >> 5] & (bitOf(ref) - 1));
    *moved++ = ref;
  }
}

static void moveLive(Jq *jq) {
  Ref target = jq->floor;
  for (Ref ref = jq->floor; ref < jq->top;) {
    uint32_t ahead = marksOf(jq)[ref >> 5] >> (ref & 31);
    if (!(ahead & 1)) {
      ref = ahead ? ref + 1 : (ref | 31) + 1;
      continue;
    }
    int32_t fields = countFields(jq, ref), words = countWords(jq, ref);
    for (int32_t at = 0; at < words - fields; at++) jq->words[target + at] = jq->words[ref + at];
    redirect(jq, jqFields(jq, target), jqFields(jq, ref), fields);
    ref += words;
    target += words;
  }
  redirect(jq, jqPushed(jq), jqPushed(jq), jq->end - jq->stack);
  jq->top = target;
}

bool jqFailAsFull(Jq *jq) {
  if (jq->stop == JQ_HEAP_FULL) jq->stop = JQ_RUNNING;
  return jqFail(jq, JQ_ERROR_TOO_MUCH_HELD, JQ_NONE, JQ_NONE);
}

bool jqCollect(Jq *jq) {
  jq->stop = JQ_RUNNING;
  markLive(jq);
  planMoves(jq);
  moveLive(jq);
  jq->fuel -= jq->end / 32 * WORK_PER_BLOCK + (jq->top - jq->floor + jq->end - jq->stack) * WORK_PER_LIVE_WORD;
  return jqHasRoom(jq, jq->end / LEAST_FREE_SHARE) || jqFailAsFull(jq);
}

bool jqMakeRoom(Jq *jq, int32_t words) {
  return !jqHasStopped(jq) && (jqHasRoom(jq, words) || (jqCollect(jq) && jqHasRoom(jq, words)) || jqFailAsFull(jq));
}
