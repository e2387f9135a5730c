// The script's side of core/jq/jq-reader.h.
import { native } from "../../base/core/native";
import type { StepFunction } from "../../base/core/stage";
import { type Token, TOKENS } from "../../base/json/reader";
import type { Lease } from "../../base/memory/budget";
import type { Need } from "../../base/stage";
import type { ValuePage } from "../pages/value-page";
import { allocateHeap, type Filter, LEAST_HEAP_BYTES, USUAL_HEAP_BYTES } from "./filter/compile";
import { Heap, type Ref } from "./heap";
import { GIVES, JsonStage, NOT_JSON } from "./json-stage";

type Start = (
  block: Uint8Array,
  heap: Uint8Array,
  plan: Ref,
  isList: boolean,
  offset: number,
  patience: number,
) => number;
type Step = (...values: [...Parameters<StepFunction>, heap: Uint8Array, room: number]) => number;

const start = native<Start>("core_jqStart");
const step = native<Step>("core_jqStep");

export const READER_BYTES = 1880;
const MOST_HEAP_BYTES = 1024 * 1024;
const MAX_INTEGER = 0x7fffffff;

export const FAILED = NOT_JSON + 1;
export const NEXT_DOCUMENT = NOT_JSON + 2;
export const TRAILED = NOT_JSON + 3;

/** The first members of `JqAnswer`. */
export const SHAPE = 0;
export const BEGUN = 1;
export const LAST_START = 2;

/** What a call reserves for a filter, beside its answer. */
export const JQ_BYTES = USUAL_HEAP_BYTES + READER_BYTES;

/** Takes what the call reserved, and half of what else is free: more would leave a busy chip nothing for the answer. */
function heapFor({ image }: Filter, lease: Lease, answerBytes: number): Uint8Array {
  const spare = Math.max(0, lease.room - answerBytes - USUAL_HEAP_BYTES);
  const wanted = Math.min(MOST_HEAP_BYTES, USUAL_HEAP_BYTES + (spare >> 1), (lease.room >> 2) * 3);
  const heap = allocateHeap(lease, wanted, image.length + (image.length >> 3) + LEAST_HEAP_BYTES);
  heap.set(image);
  lease.free(image);
  // The heap has used up what the call reserved, and another call could take what is left for the answer.
  lease.claim(answerBytes);
  return heap;
}

/** Runs a filter on each JSON document of a body, which it gets as UTF-8. */
export class JqReader extends JsonStage {
  private readonly heap: Uint8Array;
  private readonly wordsAt: number;
  /** The index in `cells` of the `JqAnswer`. */
  private readonly answer: number;

  /** Once the answer for the first document is known, it is read on up to byte `patience`, to see whether another follows. */
  constructor(
    filter: Filter,
    private readonly page: ValuePage,
    patience: number,
  ) {
    const { lease, offset } = page.window;
    super(lease.allocate(READER_BYTES), (block, input, isEnded, fuel) =>
      step(block, input, isEnded, fuel, this.heap, page.room),
    );
    this.heap = heapFor(filter, lease, page.bytesNeeded);
    this.wordsAt = filter.wordsAt;
    const firstWanted = Math.min(offset, MAX_INTEGER);
    const lastByte = patience < Infinity ? patience : -1;
    this.answer = start(this.block, this.heap, filter.plan, filter.givesMany, firstWanted, lastByte) >> 2;
    if (filter.givesMany) page.becomeList();
  }

  close(): void {
    const { lease } = this.page.window;
    lease.free(this.heap);
    lease.free(this.block);
  }

  protected override serve(status: number): Need | undefined {
    const { page, cells, answer } = this;
    if (status === GIVES) {
      const shape: Token = TOKENS[cells[answer + SHAPE]];
      page.add(shape, this.given(), cells[answer + BEGUN], cells[answer + LAST_START]);
    } else if (status === NEXT_DOCUMENT) page.becomeList();
    else if (status === TRAILED) page.advise("The body goes on with something that is not JSON.");
    else throw status === NOT_JSON ? this.notJson() : new Heap(this.heap, this.wordsAt).failure();
    return page.isFull || status === TRAILED ? "done" : undefined;
  }
}
