// jq's order: null, false, true, numbers, strings, arrays, objects.
import { ARRAY, fromSmall, type Heap, NUMBER, OBJECT, type Ref, small, STRING } from "./heap";
import { compareNumbers } from "./numbers";
import { compareStrings, isSameString } from "./strings";

type Comparison = (heap: Heap, a: Ref, b: Ref) => number;

/** Where `key` would go among the first `count` pairs of `record`, which are in order of their first halves: after its equals. */
export function findPlace(heap: Heap, record: Ref, count: number, key: Ref, by: Comparison = compare): number {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    heap.meter.owe(1);
    if (by(heap, heap.words[record + 1 + 2 * middle], key) > 0) count = middle;
    else low = middle + 1;
  }
  return low;
}

/** Sorts the pairs of a record that was just made, by their first halves. Equals keep their order. */
export function sortPairs(heap: Heap, record: Ref, by: Comparison = compare): void {
  const { words } = heap;
  for (let sorted = 1; 2 * sorted < heap.lengthOf(record); sorted++) {
    if (by === compare) heap.meter.spend(1);
    const from = record + 1 + 2 * sorted;
    const key = words[from];
    const value = words[from + 1];
    const to = record + 1 + 2 * findPlace(heap, record, sorted, key, by);
    words.copyWithin(to + 2, to, from);
    words[to] = key;
    words[to + 1] = value;
  }
}

/** The first halves, or the second halves, of a record's pairs. */
export function halves(heap: Heap, record: Ref, half: 0 | 1): Ref {
  const count = heap.lengthOf(record) >> 1;
  const array = heap.allocate(ARRAY, count);
  for (let index = 0; index < count; index++) heap.words[array + 1 + index] = heap.field(record, 2 * index + half);
  return array;
}

/** Objects compare as these arrays do: by their sorted names, and then by the values in that order. */
function comparable(heap: Heap, object: Ref): Ref {
  const sorted = heap.splice(object, 0, 0, 0);
  sortPairs(heap, sorted, compareStrings);
  return heap.pair(ARRAY, halves(heap, sorted, 0), halves(heap, sorted, 1));
}

/** Zero also for two arrays, or two objects. */
function compareOutsides(heap: Heap, a: Ref, b: Ref): number {
  const tag = heap.tagOf(a);
  if (tag !== heap.tagOf(b)) return tag - heap.tagOf(b);
  return tag === NUMBER ? compareNumbers(heap, a, b) : tag === STRING ? compareStrings(heap, a, b) : 0;
}

/** The stack holds, for each level that is open, two arrays and the next index in them. */
function compareInsides(heap: Heap, a: Ref, b: Ref): number {
  const { words, top, stack } = heap;
  let order = 0;
  do {
    heap.meter.spend(1);
    const tag = heap.tagOf(a);
    order = compareOutsides(heap, a, b);
    if (!order && tag >= ARRAY) {
      heap.push(tag === OBJECT ? comparable(heap, a) : a);
      heap.push(tag === OBJECT ? comparable(heap, b) : b);
      heap.push(small(0));
    }
    while (!order && heap.stack < stack) {
      const index = fromSmall(words[heap.stack]++);
      a = words[heap.stack + 2];
      b = words[heap.stack + 1];
      if (index < heap.lengthOf(a) && index < heap.lengthOf(b)) {
        a = heap.field(a, index);
        b = heap.field(b, index);
        break;
      }
      order = heap.lengthOf(a) - heap.lengthOf(b);
      heap.stack += 3;
    }
  } while (!order && heap.stack < stack);
  heap.top = top;
  heap.stack = stack;
  return order;
}

export function compare(heap: Heap, a: Ref, b: Ref): number {
  return heap.tagOf(a) < ARRAY ? compareOutsides(heap, a, b) : compareInsides(heap, a, b);
}

export function isEqual(heap: Heap, a: Ref, b: Ref): boolean {
  const tag = heap.tagOf(a);
  if (tag !== heap.tagOf(b)) return false;
  return tag === STRING ? isSameString(heap, a, b) : compare(heap, a, b) === 0;
}
