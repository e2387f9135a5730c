#include "jq-gathering.h"
#include "../base/bytes.h"

// The fields of a gathering.
enum { COUNT, FIRST_ITEMS, LAST_ITEMS, TAP_STATES };

#define ITEMS_PER_LAYER 12

// A pile is its newest layer: the pile below, and then some items.
Ref jqAddToPile(Jq *jq, Ref pile, Ref item) {
  if (!pile || jqLength(jq, pile) > ITEMS_PER_LAYER) return jqPair(jq, JQ_TUPLE, pile, item);
  return jqWithField(jq, pile, jqLength(jq, pile), item);
}

Ref jqPileToArray(Jq *jq, Ref pile) {
  int32_t count = 0;
  for (Ref layer = pile; layer; layer = jqFields(jq, layer)[0]) count += jqLength(jq, layer) - 1;
  Ref array = jqAllocate(jq, JQ_ARRAY, count);
  for (Ref layer = pile; array && layer; layer = jqFields(jq, layer)[0]) {
    for (int32_t at = jqLength(jq, layer) - 1; at; at--) jqFields(jq, array)[--count] = jqFields(jq, layer)[at];
  }
  return array;
}

static Ref fieldOf(Jq *jq, Ref gathering, int32_t index) {
  return gathering ? jqFields(jq, gathering)[index] : JQ_NONE;
}

int32_t jqCountGathered(Jq *jq, Ref gathering) {
  return gathering ? jqFromSmall(jqFields(jq, gathering)[COUNT]) : 0;
}

// This tap and the ones after it. A tap's state lies as far from the others' start as there are taps after it.
static int32_t countTaps(Jq *jq, Ref tap) {
  int32_t count = 0;
  for (; tap; tap = tapAt(jq, tap)->nextTap) count++;
  jq->fuel -= 8 * count;
  return count;
}

// The last items of a list, with one more, and `most` in all.
static Ref slideOn(Jq *jq, Ref last, Ref item, int32_t most) {
  int32_t kept = smaller(jqLength(jq, last), most - 1);
  Ref later = jqRecord(jq, JQ_ARRAY, jqFields(jq, last) + jqLength(jq, last) - kept, kept + 1);
  if (later) jqFields(jq, later)[kept] = item;
  return later;
}

Ref jqGather(Jq *jq, Ref place, Ref gathering, Ref item) {
  const Place *needed = placeAt(jq, place);
  int32_t count = jqCountGathered(jq, gathering);
  Ref first = fieldOf(jq, gathering, FIRST_ITEMS), last = fieldOf(jq, gathering, LAST_ITEMS);
  if (item && (!place || needed->needs & PLACE_EVERY_CHILD || count < needed->head)) {
    first = jqAddToPile(jq, first, item);
  } else if (item && needed->tail)
    last = slideOn(jq, last, item, needed->tail);
  Ref grown = jqAllocate(jq, JQ_TUPLE, TAP_STATES + countTaps(jq, tapsOf(jq, place)));
  if (!grown) return JQ_NONE;
  Ref *fields = jqFields(jq, grown);
  fields[COUNT] = jqSmall(count + 1);
  fields[FIRST_ITEMS] = first;
  fields[LAST_ITEMS] = last;
  for (int32_t at = TAP_STATES; at < jqLength(jq, grown); at++) fields[at] = fieldOf(jq, gathering, at);
  return grown;
}

Ref jqTapState(Jq *jq, Ref gathering, Ref tap) {
  return fieldOf(jq, gathering, TAP_STATES + countTaps(jq, tap) - 1);
}

Ref jqWithTapState(Jq *jq, Ref gathering, Ref tap, Ref state) {
  return jqWithField(jq, gathering, TAP_STATES + countTaps(jq, tap) - 1, state);
}

Ref jqOpenTap(Jq *jq, Ref gathering, Ref tap) {
  while (tap && jqTag(jq, jqTapState(jq, gathering, tap)) == CLOSED_TAP) tap = tapAt(jq, tap)->nextTap;
  return tap;
}

Ref jqSummarise(Jq *jq, Ref place, Ref kept, int32_t length, Ref gathering) {
  if (!place || !(placeAt(jq, place)->needs & PLACE_LENGTH || tapsOf(jq, place))) return kept;
  return jqRecord(jq, JQ_SUMMARY, (Ref[]){kept, jqSmall(length), place, gathering}, 4);
}

Ref jqFinishList(Jq *jq, Ref place, Ref gathering, int32_t length) {
  Ref list = jqPileToArray(jq, fieldOf(jq, gathering, FIRST_ITEMS)), last = fieldOf(jq, gathering, LAST_ITEMS);
  if (last) list = jqSplice(jq, list, jqLength(jq, list), 0, jqFields(jq, last), jqLength(jq, last));
  return jqSummarise(jq, place, list, length, gathering);
}
