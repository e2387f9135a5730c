import { Failure } from "../../base/failure";
import { JsonError, WINDOW_BYTES } from "../../base/json/reader";
import { type Lease, noMemory } from "../../base/memory/budget";
import type { Sink } from "../../base/stage";
import { invalidFilter } from "./errors";
import { parseFilter } from "./filter/parser";
import { Meter } from "./meter";
import { makePlan, type Plan } from "./stream/plan";
import { Walker } from "./stream/walker";
import { notJson, Tokens } from "./tokens";
import { collectGarbage } from "./values/collector";
import { Heap, HEAP_FULL } from "./values/heap";
import type { JsonOutput } from "./values/json";

/** The heap in which a filter is parsed, and the one that it can count on when it runs. */
const USUAL_HEAP_BYTES = 16 * 1024;
/** Where memory is short or in pieces, a filter makes do with this much beside itself. */
const LEAST_HEAP_BYTES = 2048;
const MAX_FILTER_BYTES = 10 * 1024;
const MOST_HEAP_BYTES = 1024 * 1024;

/** What a call reserves for a filter, beside its answer. */
export const JQ_BYTES = USUAL_HEAP_BYTES + WINDOW_BYTES;

/** What a filter has of its call. */
export interface Workplace {
  readonly lease: Lease;
  /** Throws once the call has to stop. */
  checkWork(): void;
}

/** A filter that is ready to run: the first bytes of a heap, and the plan that points into them. */
export interface Filter {
  readonly image: Uint8Array;
  readonly plan: Plan;
}

/** Where a filter's outputs go. */
export interface Answer extends JsonOutput {
  /** The most that it will take of the lease. */
  readonly bytesNeeded: number;
  /** From now on it is an array of all outputs, any earlier one included. */
  becomeList(): void;
  advise(hint: string): void;
}

function allocateHeap(call: Workplace, wanted: number, least: number): Heap {
  for (let size = wanted; size >= least; size -= size >> 2) {
    const block = call.lease.tryAllocate(size & ~3);
    if (block) return new Heap(block, new Meter(() => call.checkWork()));
  }
  throw noMemory("the filter");
}

/** `now` is in seconds, if the clock is set. Throws `InvalidInput` for a filter that we cannot run. */
export function compileFilter(text: string, call: Workplace, now?: number): Filter {
  const heap = allocateHeap(call, USUAL_HEAP_BYTES, 2 * LEAST_HEAP_BYTES);
  try {
    heap.push(parseFilter(heap, text, now));
    // Parsing leaves more garbage than nodes.
    collectGarbage(heap);
    const plan = makePlan(heap, heap.pop());
    if (heap.top << 2 > MAX_FILTER_BYTES) throw HEAP_FULL;
    const image = call.lease.allocate(heap.top << 2);
    image.set(heap.bytes.subarray(0, image.length));
    return { image, plan };
  } catch (error) {
    if (error === HEAP_FULL) throw invalidFilter("is too large for this device");
    if (!(error instanceof Failure) || error.code !== "ExtractionFailed") throw error;
    throw new Failure("InvalidInput", error.message, error.hint);
  } finally {
    call.lease.free(heap.bytes);
  }
}

/** Takes what the call reserved, and half of what else is free: more would leave a busy chip nothing for the answer. */
function heapFor({ image }: Filter, call: Workplace, answerBytes: number): Heap {
  const spare = Math.max(0, call.lease.room - answerBytes - USUAL_HEAP_BYTES);
  const wanted = Math.min(MOST_HEAP_BYTES, USUAL_HEAP_BYTES + (spare >> 1), (call.lease.room >> 2) * 3);
  const heap = allocateHeap(call, wanted, image.length + (image.length >> 3) + LEAST_HEAP_BYTES);
  heap.bytes.set(image);
  heap.top = heap.floor = image.length >> 2;
  call.lease.free(image);
  // The heap has used up what the call reserved, and another call could take what is left for the answer.
  call.lease.claim(answerBytes);
  return heap;
}

/** Runs a filter on each JSON document of a body, which it gets as UTF-8. */
export class JqReader implements Sink {
  private readonly tokens: Tokens;
  private readonly heap: Heap;
  private readonly walker: Walker;
  private documents = 0;
  private wasAnsweredEarly = false;

  /** Once the answer for the first document is known, it is read on up to byte `patience`, to see whether another follows. */
  constructor(
    filter: Filter,
    private readonly call: Workplace,
    private readonly answer: Answer,
    private readonly patience: number,
  ) {
    this.tokens = new Tokens(call.lease.allocate(WINDOW_BYTES));
    this.heap = heapFor(filter, call, answer.bytesNeeded);
    this.walker = new Walker(filter.plan, this.heap, this.tokens, answer);
    if (filter.plan.givesMany) answer.becomeList();
  }

  write(bytes: Uint8Array): boolean {
    this.heap.meter.earn(bytes.length);
    this.tokens.reader.feed(bytes);
    return this.read();
  }

  end(): void {
    this.tokens.reader.finish();
    if (this.read() && !this.documents) throw notJson(new JsonError("it is empty"));
  }

  close(): void {
    this.call.lease.free(this.heap.bytes);
    this.call.lease.free(this.tokens.reader.window);
  }

  private hasOnlyAnswer(): boolean {
    return this.wasAnsweredEarly && this.documents === 1 && this.patience < Infinity;
  }

  /** False once nothing more is wanted. */
  private read(): boolean {
    const { tokens, walker, answer } = this;
    try {
      for (let token; (token = tokens.next()) !== "more" && token !== "done";) {
        if (walker.isDone) {
          if (++this.documents === 2) answer.becomeList();
          if (answer.isFull) return false;
          walker.beginDocument();
        }
        walker.take(token);
        while (walker.machine.isBusy && !answer.isFull) {
          walker.machine.advance();
          if (!walker.machine.isBusy && !answer.isFull) walker.resume();
        }
        if (answer.isFull) return false;
        if (walker.isDone) this.wasAnsweredEarly = tokens.reader.depth > 0;
      }
      return !(this.hasOnlyAnswer() && tokens.reader.depth > 0 && tokens.reader.position >= this.patience);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      if (!this.hasOnlyAnswer()) throw notJson(error);
      if (!tokens.reader.depth) answer.advise("The body goes on with something that is not JSON.");
      return false;
    }
  }
}
