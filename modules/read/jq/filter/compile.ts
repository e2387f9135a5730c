import { Failure } from "../../../base/failure";
import { type Lease, noMemory } from "../../../base/memory/budget";
import type { Closable } from "../../../base/ports";
import { filterTooLarge } from "../errors";
import { Heap, type Ref } from "../heap";
import { beginParsing, parseOn } from "./parser";
import type { Parsing } from "./parsing";
import { makePlan, type Planning } from "./plan";

/** The heap in which a filter is parsed, and the one that it can count on when it runs. */
export const USUAL_HEAP_BYTES = 16_552;
/** Where memory is short or in pieces, a filter makes do with this much beside itself. */
export const LEAST_HEAP_BYTES = 2048;
const MAX_FILTER_BYTES = 10 * 1024 + 512;
/** In a chip's instructions, roughly: a rule of the parser or a visit of the analysis, and each word that it allocates. */
const MOVE_WORK = 25_000;
const WORD_WORK = 8000;
const TURN_WORK = 1_500_000;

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

/** Compiles a filter, a turn's work at a time. Close it however that ends. */
export class Compiler implements Closable {
  private readonly heap: Heap;
  private parsing: Parsing | undefined = undefined;
  private planning: Planning | undefined = undefined;

  /** `now` is in seconds, if the clock is set. */
  constructor(
    private readonly text: string,
    private readonly lease: Lease,
    private readonly now?: number,
  ) {
    this.heap = new Heap(allocateHeap(lease, USUAL_HEAP_BYTES, 2 * LEAST_HEAP_BYTES));
  }

  /** Gives the filter once it is ready. Throws `InvalidInput` for one that we cannot run. */
  takeTurn(): Filter | undefined {
    const { heap } = this;
    try {
      const parsing = (this.parsing ??= beginParsing(heap, this.text, this.now));
      for (let work = 0; work < TURN_WORK;) {
        const { top } = heap;
        if (parsing.wanted.length) parseOn(parsing);
        else if (!this.planning) this.planning = this.plan(parsing.operand);
        else if (!this.planning.analysis.goOn()) return this.finish(this.planning);
        work += MOVE_WORK + Math.abs(heap.top - top) * WORD_WORK;
      }
      return undefined;
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "ExtractionFailed") throw error;
      throw new Failure("InvalidInput", error.message, error.hint);
    }
  }

  close(): void {
    this.lease.free(this.heap.block);
  }

  private plan(filter: Ref): Planning {
    const { heap } = this;
    heap.push(filter);
    // Parsing leaves more garbage than nodes.
    heap.collect();
    return makePlan(heap, heap.pop());
  }

  private finish({ plan, givesMany }: Planning): Filter {
    const used = this.heap.image();
    if (used.length > MAX_FILTER_BYTES) throw filterTooLarge();
    const image = this.lease.allocate(used.length);
    image.set(used);
    return { image, wordsAt: this.heap.wordsAt, plan, givesMany };
  }
}
