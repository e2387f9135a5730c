// A gathering is what is kept of a list that comes an item at a time: its length, the items that its place needs,
// and the state of each of its taps. NONE is the gathering of no items.
import { EVERY_CHILD, HEAD, indexOfTap, LENGTH, NEEDS, NEXT_TAP, TAIL, TAPS } from "../stream/places";
import { ARRAY, fromSmall, type Heap, NONE, type Ref, small, SUMMARY, TUPLE } from "../values/heap";
import { concatenate } from "../values/values";
import { Frame } from "./frames";

// The fields of a gathering.
const COUNT = 0;
const FIRST_ITEMS = 1;
const LAST_ITEMS = 2;
const TAP_STATES = 3;

// The fields of a SUMMARY, after the value that was kept.
export const SUMMARY_LENGTH = 1;
export const SUMMARY_PLACE = 2;
export const SUMMARY_GATHERING = 3;

const ITEMS_PER_LAYER = 12;

/** A pile grows without being copied whole. It is its newest layer: the pile below, and then some items. */
export function addToPile(heap: Heap, pile: Ref, item: Ref): Ref {
  if (!pile || heap.lengthOf(pile) > ITEMS_PER_LAYER) return heap.pair(TUPLE, pile, item);
  return heap.withField(pile, heap.lengthOf(pile), item);
}

export function pileToArray(heap: Heap, pile: Ref): Ref {
  let count = 0;
  for (let layer = pile; layer; layer = heap.field(layer, 0)) count += heap.lengthOf(layer) - 1;
  const array = heap.allocate(ARRAY, count);
  for (let layer = pile; layer; layer = heap.field(layer, 0)) {
    count -= heap.lengthOf(layer) - 1;
    heap.words.copyWithin(array + 1 + count, layer + 2, layer + 1 + heap.lengthOf(layer));
  }
  return array;
}

export function countOf(heap: Heap, gathering: Ref): number {
  return gathering ? fromSmall(heap.field(gathering, COUNT)) : 0;
}

function emptyGathering(heap: Heap, place: Ref): Ref {
  const taps = place && heap.words[place + TAPS];
  const gathering = heap.allocate(TUPLE, TAP_STATES + (taps ? indexOfTap(heap, taps) + 1 : 0));
  heap.words.fill(NONE, gathering + 1, heap.top);
  return gathering;
}

/** Counts an item, and keeps it if it is needed. An item of NONE is only counted. The taps are the machine's to run. */
export function gather(heap: Heap, place: Ref, gathering: Ref, item: Ref): Ref {
  const { words } = heap;
  const count = countOf(heap, gathering);
  gathering ||= emptyGathering(heap, place);
  let first = heap.field(gathering, FIRST_ITEMS);
  let last = heap.field(gathering, LAST_ITEMS);
  if (item && (!place || words[place + NEEDS] & EVERY_CHILD || count < words[place + HEAD])) {
    first = addToPile(heap, first, item);
  } else if (item && words[place + TAIL]) {
    last ||= heap.allocate(ARRAY, 0);
    const kept = Math.min(heap.lengthOf(last), words[place + TAIL] - 1);
    const longer = heap.allocate(ARRAY, kept + 1);
    words.copyWithin(longer + 1, last + 1 + heap.lengthOf(last) - kept, last + 1 + heap.lengthOf(last));
    words[longer + 1 + kept] = item;
    last = longer;
  }
  const grown = heap.withField(gathering, COUNT, small(count + 1));
  words[grown + 1 + FIRST_ITEMS] = first;
  words[grown + 1 + LAST_ITEMS] = last;
  return grown;
}

export function tapState(heap: Heap, gathering: Ref, tap: Ref): Ref {
  return gathering && heap.field(gathering, TAP_STATES + indexOfTap(heap, tap));
}

export function withTapState(heap: Heap, gathering: Ref, tap: Ref, state: Ref): Ref {
  return heap.withField(gathering, TAP_STATES + indexOfTap(heap, tap), state);
}

/** The first tap from `tap` on that wants more items. */
export function openTap(heap: Heap, gathering: Ref, tap: Ref): Ref {
  while (tap && heap.tagOf(tapState(heap, gathering, tap)) === Frame.CLOSED) tap = heap.words[tap + NEXT_TAP];
  return tap;
}

/** Wraps what was kept of a value, if its place needs to know more than that. */
export function summarise(heap: Heap, place: Ref, kept: Ref, length: number, gathering: Ref): Ref {
  const { words, stack: mark } = heap;
  if (!place || !(words[place + NEEDS] & LENGTH || words[place + TAPS])) return kept;
  heap.push(kept);
  heap.push(small(length));
  heap.push(place);
  heap.push(gathering);
  return heap.popRecord(SUMMARY, mark);
}

/** The first and last items lie side by side in it, where indexes from either end find them. */
export function finishList(heap: Heap, place: Ref, gathering: Ref, length = countOf(heap, gathering)): Ref {
  const first = pileToArray(heap, gathering && heap.field(gathering, FIRST_ITEMS));
  const last = gathering && heap.field(gathering, LAST_ITEMS);
  return summarise(heap, place, last ? concatenate(heap, first, last) : first, length, gathering);
}
