#include "jq-order.h"
#include "../base/bytes.h"
#include "jq-numbers.h"
#include "jq-values.h"
#include "jq-work.h"

#define COMPARISON_WORK 100

typedef int32_t Comparison(Jq *jq, Ref a, Ref b);

// Zero also for two arrays, or two objects. Strings are ordered by code point, as their bytes are.
static int32_t compareOutsides(Jq *jq, Ref a, Ref b) {
  if (!jqSpend(jq, COMPARISON_WORK)) return 0;
  int tag = jqTag(jq, a);
  if (tag != jqTag(jq, b)) return tag - jqTag(jq, b);
  if (tag == JQ_NUMBER) return jqCompareNumbers(jq, a, b);
  if (tag != JQ_STRING) return 0;
  const uint8_t *left = jqBytes(jq, a), *right = jqBytes(jq, b);
  int32_t shorter = smaller(jqLength(jq, a), jqLength(jq, b)), same = 0;
  while (same < shorter && left[same] == right[same]) same++;
  jq->fuel -= 8 * same;
  return same < shorter ? left[same] - right[same] : jqLength(jq, a) - jqLength(jq, b);
}

static int32_t findPlaceBy(Jq *jq, Ref record, int32_t count, Ref key, Comparison *compare) {
  int32_t low = 0;
  while (low < count) {
    int32_t middle = (low + count) / 2;
    if (compare(jq, jqFields(jq, record)[2 * middle], key) > 0)
      count = middle;
    else
      low = middle + 1;
  }
  return low;
}

// Moves the pair that follows the first `sorted` to its place among them.
static void insertNextPair(Jq *jq, Ref record, int32_t sorted, Comparison *compare) {
  Ref *pair = &jqFields(jq, record)[2 * sorted];
  Ref key = pair[0], value = pair[1];
  int32_t moved = sorted - findPlaceBy(jq, record, sorted, key, compare);
  jq->fuel -= 7 * moved;
  for (; moved; moved--, pair -= 2) {
    pair[0] = pair[-2];
    pair[1] = pair[-1];
  }
  pair[0] = key;
  pair[1] = value;
}

Ref jqHalves(Jq *jq, Ref record, int half) {
  Ref array = jqAllocate(jq, JQ_ARRAY, jqLength(jq, record) / 2);
  for (int32_t at = 0; at < jqLength(jq, array); at++) jqFields(jq, array)[at] = jqFields(jq, record)[2 * at + half];
  return array;
}

// Objects compare as these arrays do: by their sorted names, and then by the values in that order.
static Ref comparable(Jq *jq, Ref container) {
  if (jqTag(jq, container) == JQ_ARRAY) return container;
  Ref members = jqSplice(jq, container, 0, 0, NULL, 0);
  for (int32_t sorted = 1; 2 * sorted < jqLength(jq, members); sorted++) {
    insertNextPair(jq, members, sorted, compareOutsides);
  }
  Ref names = jqHalves(jq, members, 0);
  return jqPair(jq, JQ_ARRAY, names, jqHalves(jq, members, 1));
}

// What the stack holds for each level that is open.
typedef struct {
  int32_t next;
  Ref right, left;
  int32_t top; // What the level allocated lies above this.
} Level;

int32_t jqCompare(Jq *jq, Ref a, Ref b) {
  int32_t top = jq->top, mark = jq->stack, order;
  do {
    order = compareOutsides(jq, a, b);
    if (!order && jqIsContainer(jq, a)) {
      jqPush(jq, jq->top);
      jqPush(jq, comparable(jq, a));
      jqPush(jq, comparable(jq, b));
      jqPush(jq, 0);
    }
    while (!order && jq->stack < mark && !jqHasStopped(jq)) {
      Level *level = (Level *)jqPushed(jq);
      if (level->next < jqLength(jq, level->left) && level->next < jqLength(jq, level->right)) {
        a = jqFields(jq, level->left)[level->next];
        b = jqFields(jq, level->right)[level->next++];
        break;
      }
      order = jqLength(jq, level->left) - jqLength(jq, level->right);
      jq->top = level->top;
      jq->stack += sizeof(Level) / sizeof(Ref);
    }
  } while (!order && jq->stack < mark && !jqHasStopped(jq));
  jq->top = top;
  jq->stack = mark;
  return order;
}

bool jqIsEqual(Jq *jq, Ref a, Ref b) {
  return !jqCompare(jq, a, b);
}

int32_t jqFindPlace(Jq *jq, Ref record, int32_t count, Ref key) {
  return findPlaceBy(jq, record, count, key, jqCompare);
}

bool jqSortPairs(Jq *jq, Ref record, int32_t *sorted) {
  for (; 2 * *sorted < jqLength(jq, record) && !jqPauses(jq); ++*sorted) insertNextPair(jq, record, *sorted, jqCompare);
  return !jqHasStopped(jq);
}
