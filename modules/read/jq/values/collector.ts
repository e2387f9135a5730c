// Marks and compacts a heap. Records refer only to older ones, so one pass down finds all that lives,
// with no stack, and one pass up moves it.
import { tooMuchHeld } from "../errors";
import { type Heap, HEAP_FULL, holdsBytes, type Ref } from "./heap";

/** With less than this part of the heap free, a filter would do little but collect. */
const LEAST_FREE_SHARE = 16;
const WORDS_PER_STEP = 2;

/** After `heap.end` come a bit for each word, and then, for each block of 32 words, where its live ones go. */
function blocksOf(heap: Heap): number {
  return heap.end >> 5;
}

function sizeOf(header: number): number {
  return 1 + (holdsBytes(header & 0xff) ? ((header >> 8) + 3) >> 2 : header >> 8);
}

function countBits(bits: number): number {
  bits = (bits & 0x55555555) + ((bits >> 1) & 0x55555555);
  bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f) % 255;
}

function markReferred({ words, end, floor }: Heap, from: number, to: number): void {
  while (from < to) {
    const ref = words[from++];
    if (ref >= floor) words[end + (ref >> 5)] |= 1 << ref;
  }
}

function markRange({ words, end }: Heap, from: number, to: number): void {
  for (; from < to; from = (from | 31) + 1) {
    const fromHere = -1 << from;
    words[end + (from >> 5)] |= to > (from | 31) ? fromHere : fromHere & ~(-1 << to);
  }
}

function markLive(heap: Heap): void {
  const { words, end } = heap;
  words.fill(0, end, end + blocksOf(heap));
  markReferred(heap, heap.stack, end);
  for (let block = (heap.top - 1) >> 5; block >= heap.floor >> 5; block--) {
    for (let unseen = words[end + block]; unseen;) {
      const ref = (block << 5) + 31 - Math.clz32(unseen);
      const after = ref + sizeOf(words[ref]);
      if (!holdsBytes(words[ref] & 0xff)) markReferred(heap, ref + 1, after);
      markRange(heap, ref, after);
      unseen = words[end + block] & ~(-1 << ref);
    }
  }
}

function planMoves(heap: Heap): void {
  const { words, end } = heap;
  const targets = end + blocksOf(heap);
  let target = heap.floor;
  for (let block = heap.floor >> 5; block << 5 < heap.top; block++) {
    words[targets + block] = target;
    if (words[end + block]) target += countBits(words[end + block]);
  }
}

function redirect(heap: Heap, from: number, to: number, firstMoved: Ref): void {
  const { words, end } = heap;
  const targets = end + blocksOf(heap);
  for (; from < to; from++) {
    const ref = words[from];
    if (ref >= firstMoved)
      words[from] = words[targets + (ref >> 5)] + countBits(words[end + (ref >> 5)] & ~(-1 << ref));
  }
}

function moveLive(heap: Heap): void {
  const { words, end, top } = heap;
  let firstMoved = top;
  let target = heap.floor;
  for (let ref = target; ref < top;) {
    const ahead = words[end + (ref >> 5)] & (-1 << ref);
    if (!ahead) {
      ref = (ref | 31) + 1;
      continue;
    }
    ref = (ref | 31) - Math.clz32(ahead & -ahead);
    const size = sizeOf(words[ref]);
    if (ref > target) {
      if (ref < firstMoved) firstMoved = ref;
      if (!holdsBytes(words[ref] & 0xff)) redirect(heap, ref + 1, ref + size, firstMoved);
      words.copyWithin(target, ref, ref + size);
    }
    ref += size;
    target += size;
  }
  redirect(heap, heap.stack, end, firstMoved);
  heap.top = target;
}

/** Frees what the stack does not reach. Any `Ref` held elsewhere is void afterwards. */
export function collectGarbage(heap: Heap): void {
  markLive(heap);
  planMoves(heap);
  moveLive(heap);
  heap.meter.spend(((heap.top - heap.floor) / WORDS_PER_STEP) | 0);
  if (!heap.hasRoom(heap.end / LEAST_FREE_SHARE)) throw tooMuchHeld(heap.bytes.length);
}

/** Sees to it that `words` can be allocated or pushed. All that is in use must be on the stack. */
export function makeRoom(heap: Heap, words: number): void {
  if (heap.hasRoom(words)) return;
  collectGarbage(heap);
  if (!heap.hasRoom(words)) throw tooMuchHeld(heap.bytes.length);
}

/** Runs `make`, and if the heap fills up, runs it again after a collection. It must take its values from the stack. */
export function withRoom(heap: Heap, make: () => Ref): Ref {
  const { stack } = heap;
  for (let isFirst = true; ; isFirst = false) {
    try {
      return make();
    } catch (error) {
      if (error !== HEAP_FULL) throw error;
      if (!isFirst) throw tooMuchHeld(heap.bytes.length);
      heap.stack = stack;
      collectGarbage(heap);
    }
  }
}
