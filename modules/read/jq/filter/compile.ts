import { Failure } from "../../../base/failure";
import { type Lease, noMemory } from "../../../base/memory/budget";
import { filterTooLarge, Heap, type Ref } from "../heap";
import { hasTrait, Node } from "./nodes";
import { parseFilter } from "./parser";
import { makePlan } from "./plan";

/** The heap in which a filter is parsed, and the one that it can count on when it runs. */
export const USUAL_HEAP_BYTES = 16_552;
/** Where memory is short or in pieces, a filter makes do with this much beside itself. */
export const LEAST_HEAP_BYTES = 2048;
const MAX_FILTER_BYTES = 10 * 1024 + 512;

/** A filter that is ready to run. */
export interface Filter {
  /** The first bytes of a heap, and where its words begin. */
  readonly image: Uint8Array;
  readonly wordsAt: number;
  readonly plan: Ref;
  /** The answer is an array of all outputs. */
  readonly givesMany: boolean;
}

export function allocateHeap(lease: Lease, wanted: number, least: number): Uint8Array {
  for (let size = wanted; size >= least; size -= size >> 2) {
    const block = lease.tryAllocate(size & ~3);
    if (block) return block;
  }
  throw noMemory("the filter");
}

/** `now` is in seconds, if the clock is set. Throws `InvalidInput` for a filter that we cannot run. */
export function compileFilter(text: string, lease: Lease, now?: number): Filter {
  const heap = new Heap(allocateHeap(lease, USUAL_HEAP_BYTES, 2 * LEAST_HEAP_BYTES));
  try {
    heap.push(parseFilter(heap, text, now));
    // Parsing leaves more garbage than nodes.
    heap.collect();
    const filter = heap.pop();
    const plan = makePlan(heap, filter);
    const used = heap.image();
    if (used.length > MAX_FILTER_BYTES) throw filterTooLarge();
    const image = lease.allocate(used.length);
    image.set(used);
    return { image, wordsAt: heap.wordsAt, plan, givesMany: hasTrait(heap, filter, Node.MAY_GIVE_MANY) };
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "ExtractionFailed") throw error;
    throw new Failure("InvalidInput", error.message, error.hint);
  } finally {
    lease.free(heap.block);
  }
}
