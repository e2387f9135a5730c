#include "jq-folds.h"
#include "jq-builtins.h"
#include "jq-gathering.h"
#include "jq-order.h"

// Whether only some of the first and last items of a sorted list are needed: "the top few".
static bool needsEndsOnly(const Jq *jq, Ref place) {
  return place && !placeAt(jq, place)->needs && !tapsOf(jq, place);
}

// Among pairs that are sorted by key: the index after those whose keys are not greater.
static int32_t indexAfter(Jq *jq, Ref pairs, Ref key) {
  return jqFindPlace(jq, pairs, jqLength(jq, pairs) / 2, key);
}

static bool followsKey(Jq *jq, Ref pairs, int32_t index, Ref key) {
  return index && jqIsEqual(jq, jqFields(jq, pairs)[2 * index - 2], key);
}

static Ref insertPair(Jq *jq, Ref pairs, int32_t index, Ref key, Ref item) {
  return pairs ? jqSplice(jq, pairs, 2 * index, 0, (Ref[]){key, item}, 2) : jqPair(jq, JQ_TUPLE, key, item);
}

// Drops the pair that lies between the ends that are needed, once there is one.
static Ref insertRanked(Jq *jq, Ref pairs, int32_t index, Ref key, Ref item, Ref place) {
  const Place *needed = placeAt(jq, place);
  bool isFull = needsEndsOnly(jq, place) && jqLength(jq, pairs) / 2 == needed->head + needed->tail;
  if (isFull && index == needed->head) return pairs;
  Ref longer = insertPair(jq, pairs, index, key, item);
  return isFull ? jqSplice(jq, longer, 2 * needed->head, 2, NULL, 0) : longer;
}

Ref jqFoldItem(Jq *jq, Ref kind, Ref state, Ref key, Ref item, Ref place) {
  if (kind == NODE_LAST) return item;
  if (kind == NODE_SUM) return state ? jqAdd(jq, state, item) : item;
  if (kind == NODE_MIN || kind == NODE_MAX) {
    // Of equals, `min` takes the first and `max` the last.
    bool isBetter = !state || (jqCompare(jq, key, jqFields(jq, state)[0]) < 0) == (kind == NODE_MIN);
    return isBetter ? jqPair(jq, JQ_TUPLE, key, item) : state;
  }
  if (kind == NODE_SORT_PAIRS) {
    key = jqFields(jq, item)[0];
    item = jqFields(jq, item)[1];
  }
  if (kind != NODE_UNIQUE && !needsEndsOnly(jq, place)) return jqAddToPile(jq, jqAddToPile(jq, state, key), item);
  int32_t index = indexAfter(jq, state, key);
  if (kind == NODE_UNIQUE && followsKey(jq, state, index, key)) return state;
  return insertRanked(jq, state, index, key, item, place);
}

Ref jqGroupPlace(const Jq *jq, Ref place) {
  return place ? unlessWhole(jq, placeAt(jq, place)->each) : JQ_NONE;
}

Ref jqGroupFor(Jq *jq, Ref state, Ref key) {
  int32_t index = indexAfter(jq, state, key);
  return followsKey(jq, state, index, key) ? jqFields(jq, state)[2 * index - 1] : JQ_NONE;
}

Ref jqWithGroup(Jq *jq, Ref state, Ref key, Ref group) {
  int32_t index = indexAfter(jq, state, key);
  if (followsKey(jq, state, index, key)) return jqWithField(jq, state, 2 * index - 1, group);
  return insertPair(jq, state, index, key, group);
}

static Ref finishGathering(Jq *jq, Ref place, Ref gathering) {
  return jqFinishList(jq, place, gathering, jqCountGathered(jq, gathering));
}

static Ref finishGroups(Jq *jq, Ref state, Ref place) {
  int32_t mark = jq->stack;
  for (int32_t at = 1; at < jqLength(jq, state); at += 2) {
    jqPush(jq, finishGathering(jq, jqGroupPlace(jq, place), jqFields(jq, state)[at]));
  }
  return jqPopRecord(jq, JQ_ARRAY, mark);
}

// The items take the place of the pairs, which are the newest record, so that a longer list fits.
static Ref sortPile(Jq *jq, Ref pile) {
  Ref *pairs = &jq->progress[0];
  if (!*pairs) *pairs = jqPileToArray(jq, pile);
  if (!jqSortPairs(jq, *pairs, &jq->progress[1])) return JQ_NONE;
  int32_t count = jqLength(jq, *pairs) / 2;
  Ref *fields = jqFields(jq, *pairs);
  for (int32_t at = 0; at < count; at++) fields[at] = fields[2 * at + 1];
  jq->top = *pairs;
  return jqAllocate(jq, JQ_ARRAY, count);
}

Ref jqFinishFold(Jq *jq, Ref kind, Ref state, Ref place) {
  if (kind == NODE_COLLECT) return finishGathering(jq, place, state);
  if (kind == NODE_LAST) return state;
  if (kind == NODE_SUM) return state ? state : JQ_NULL;
  if (kind == NODE_MIN || kind == NODE_MAX) return state ? jqFields(jq, state)[1] : JQ_NULL;
  if (kind == NODE_GROUP) return finishGroups(jq, state, place);
  return kind == NODE_UNIQUE || needsEndsOnly(jq, place) ? jqHalves(jq, state, 1) : sortPile(jq, state);
}
