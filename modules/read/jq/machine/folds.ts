// What each kind of FOLD keeps of its items, and makes of them in the end. Every state begins as NONE.
// `place` says what is needed of the result.
import { add } from "../builtins/arithmetic";
import { Node } from "../filter/nodes";
import { EACH, HEAD, NEEDS, TAIL, TAPS, unlessWhole } from "../stream/places";
import { ARRAY, type Heap, NONE, NULL, type Ref, TUPLE } from "../values/heap";
import { compare, findPlace, halves, sortPairs } from "../values/order";
import { addToPile, finishList, pileToArray } from "./gathering";

/** Whether only some of the first and last items of a sorted list are needed: "the top few". */
function needsEndsOnly({ words }: Heap, place: Ref): boolean {
  return !!place && !words[place + NEEDS] && !words[place + TAPS];
}

/** Among pairs that are sorted by key: the index of the pair with this key, or else -1 less the index for it. */
function findKey(heap: Heap, pairs: Ref, key: Ref): number {
  const after = findPlace(heap, pairs, heap.lengthOf(pairs) >> 1, key);
  return after && !compare(heap, heap.field(pairs, 2 * after - 2), key) ? after - 1 : -1 - after;
}

function insertPair(heap: Heap, pairs: Ref, index: number, key: Ref, item: Ref): Ref {
  const longer = heap.splice(pairs, 2 * index, 0, 2);
  heap.words[longer + 1 + 2 * index] = key;
  heap.words[longer + 2 + 2 * index] = item;
  return longer;
}

/** Drops the pair that lies between the ends that are needed, once there is one. */
function insertRanked(heap: Heap, pairs: Ref, index: number, key: Ref, item: Ref, place: Ref): Ref {
  const head = heap.words[place + HEAD];
  const isFull = needsEndsOnly(heap, place) && heap.lengthOf(pairs) >> 1 === head + heap.words[place + TAIL];
  if (isFull && index === head) return pairs;
  const longer = insertPair(heap, pairs, index, key, item);
  return isFull ? heap.splice(longer, 2 * head, 2, 0) : longer;
}

function addSorted(heap: Heap, state: Ref, key: Ref, item: Ref, place: Ref): Ref {
  if (!needsEndsOnly(heap, place)) return addToPile(heap, addToPile(heap, state, key), item);
  const pairs = state || heap.allocate(TUPLE, 0);
  return insertRanked(heap, pairs, findPlace(heap, pairs, heap.lengthOf(pairs) >> 1, key), key, item, place);
}

function addUnique(heap: Heap, state: Ref, key: Ref, item: Ref, place: Ref): Ref {
  const pairs = state || heap.allocate(TUPLE, 0);
  const index = findKey(heap, pairs, key);
  return index >= 0 ? pairs : insertRanked(heap, pairs, -1 - index, key, item, place);
}

/** For every kind but COLLECT and GROUP, whose lists may have taps of their own. Of equals, `max` takes the last. */
export function addItem(heap: Heap, kind: Ref, state: Ref, key: Ref, item: Ref, place: Ref): Ref {
  if (kind === Node.SUM) return state ? add(heap, state, item) : item;
  if (kind === Node.SORT) return addSorted(heap, state, key, item, place);
  if (kind === Node.SORT_PAIRS) return addSorted(heap, state, heap.field(item, 0), heap.field(item, 1), place);
  if (kind === Node.UNIQUE) return addUnique(heap, state, key, item, place);
  if (kind === Node.LAST) return item;
  const isBetter = !state || compare(heap, key, heap.field(state, 0)) < 0 === (kind === Node.MIN);
  return isBetter ? heap.pair(TUPLE, key, item) : state;
}

export function groupPlace(heap: Heap, place: Ref): Ref {
  return place && unlessWhole(heap, heap.words[place + EACH]);
}

/** The state of GROUP is pairs of a key and a gathering. */
export function groupFor(heap: Heap, state: Ref, key: Ref): Ref {
  const index = state ? findKey(heap, state, key) : -1;
  return index < 0 ? NONE : heap.field(state, 2 * index + 1);
}

export function withGroup(heap: Heap, state: Ref, key: Ref, group: Ref): Ref {
  const pairs = state || heap.allocate(TUPLE, 0);
  const index = findKey(heap, pairs, key);
  return index < 0 ? insertPair(heap, pairs, -1 - index, key, group) : heap.withField(pairs, 2 * index + 1, group);
}

function finishGroups(heap: Heap, state: Ref, place: Ref): Ref {
  const mark = heap.stack;
  for (let at = 1; at < heap.lengthOf(state); at += 2) {
    heap.push(finishList(heap, groupPlace(heap, place), heap.field(state, at)));
  }
  return heap.popRecord(ARRAY, mark);
}

/** NONE for no output. */
export function finishFold(heap: Heap, kind: Ref, state: Ref, place: Ref): Ref {
  if (kind === Node.COLLECT) return finishList(heap, place, state);
  if (kind === Node.LAST) return state;
  if (kind === Node.SUM) return state || NULL;
  if (kind === Node.MIN || kind === Node.MAX) return state ? heap.field(state, 1) : NULL;
  if (!state) return heap.allocate(ARRAY, 0);
  if (kind === Node.GROUP) return finishGroups(heap, state, place);
  if (kind === Node.UNIQUE || needsEndsOnly(heap, place)) return halves(heap, state, 1);
  const pairs = pileToArray(heap, state);
  sortPairs(heap, pairs);
  return halves(heap, pairs, 1);
}
