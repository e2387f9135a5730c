// A place stands for the values at one path in the document, or for a list that the filter makes of them.
// It records what the filter needs of those values, so that the rest can stream past. NONE is a place that needs all.
// Places lie below the heap's floor, where records may change and may hold plain integers.
import { type Heap, NONE, type Ref, TUPLE } from "../heap";

// Where in a place each field lies.
export const NEEDS = 1;
/** How many of the first, and of the last, elements or characters are needed. */
export const HEAD = 2;
export const TAIL = 3;
/** The place of the elements, and of members that are iterated over. */
export const EACH = 4;
/** The first of the members that are needed by name. */
export const MEMBERS = 5;
/** The first of the taps: the folds that are worked out as the children pass. */
export const TAPS = 6;
/** For the result of `reverse`: the place that was reversed. */
export const MIRROR = 7;
/** For the input of `del`: the names to leave out. All other members are needed whole. */
export const DELETED = 8;

// The bits of NEEDS.
export const WHOLE = 1;
export const EVERY_CHILD = 2;
export const LENGTH = 4;

// A member.
export const MEMBER_NAME = 1;
export const MEMBER_PLACE = 2;
export const NEXT_MEMBER = 3;

// A tap. Its node's source begins with an ITERATE.
export const TAP_NODE = 1;
export const TAP_RESULT = 2;
export const NEXT_TAP = 3;

export function newPlace(heap: Heap, each: Ref = NONE): Ref {
  return heap.record(TUPLE, [0, 0, 0, each, NONE, NONE, NONE, NONE]);
}

export function eachOf(heap: Heap, place: Ref): Ref {
  return (heap.words[place + EACH] ||= newPlace(heap));
}

export function memberPlace(heap: Heap, place: Ref, name: Ref, newMember: Ref = NONE): Ref {
  const { words } = heap;
  for (let member = words[place + MEMBERS]; member; member = words[member + NEXT_MEMBER]) {
    if (heap.isSameString(words[member + MEMBER_NAME], name)) return words[member + MEMBER_PLACE];
  }
  newMember ||= newPlace(heap);
  words[place + MEMBERS] = heap.record(TUPLE, [name, newMember, words[place + MEMBERS]]);
  return newMember;
}

export function reversedPlace(heap: Heap, place: Ref): Ref {
  const reversed = newPlace(heap, eachOf(heap, place));
  heap.words[reversed + MIRROR] = place;
  return reversed;
}

/** `needs` are bits of NEEDS. A list that is needed whole needs its elements whole, wherever they came from. */
export function need(heap: Heap, place: Ref, needs: number): void {
  const { words } = heap;
  for (; place; place = needs & WHOLE ? words[place + EACH] : NONE) {
    words[place + NEEDS] |= needs;
    for (let other = words[place + MIRROR]; other; other = words[other + MIRROR]) words[other + NEEDS] |= EVERY_CHILD;
  }
}

/** Needs the first `count` children, or, if that is negative, the last. */
export function needEnd({ words }: Heap, place: Ref, count: number): void {
  for (; place; place = words[place + MIRROR], count = -count) {
    const end = place + (count < 0 ? TAIL : HEAD);
    words[end] = Math.max(words[end], Math.abs(count));
  }
}

export function findTap({ words }: Heap, place: Ref, node: Ref): Ref {
  let tap = words[place + TAPS];
  while (tap && words[tap + TAP_NODE] !== node) tap = words[tap + NEXT_TAP];
  return tap;
}

export function addTap(heap: Heap, place: Ref, node: Ref, result: Ref): void {
  heap.words[place + TAPS] = heap.record(TUPLE, [node, result, heap.words[place + TAPS]]);
  // A list that was reversed is in memory, and has no taps run on it.
  need(heap, place, 0);
}
