// The script's side of core/jq/jq-reader.h.
import { native } from "../../base/core/native";
import type { StepFunction } from "../../base/core/stage";
import { quote } from "../../base/failure";
import { TOKENS } from "../../base/json/reader";
import type { Lease } from "../../base/memory/budget";
import type { Need } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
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
  linePatience: number,
) => number;
type Step = (...values: [...Parameters<StepFunction>, heap: Uint8Array, room: number]) => number;

const start = native<Start>("core_jqStart");
const step = native<Step>("core_jqStep");

export const READER_BYTES = 2024;
const MOST_HEAP_BYTES = 1024 * 1024;
const MAX_INTEGER = 0x7fffffff;

export const FAILED = NOT_JSON + 1;
export const NEXT_DOCUMENT = NOT_JSON + 2;
export const TRAILED = NOT_JSON + 3;
export const STARTS_OVER = NOT_JSON + 4;
export const REPEATED = NOT_JSON + 5;

/** The first members of `JqAnswer`. */
export const SHAPE = 0;
export const BEGUN = 1;
export const LAST_START = 2;

/** What a call reserves for a filter, beside its answer. */
export const JQ_BYTES = USUAL_HEAP_BYTES + READER_BYTES;

/**
 * Once the answer for the first document is known, how far into the body it is read on, to see whether a key is repeated or
 * another document follows. `lineBytes` counts while the document may be a line of NDJSON.
 */
export interface Lookahead {
  readonly bytes: number;
  readonly lineBytes: number;
}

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

function repeated(name: string): string {
  return `An object repeats the key ${quote(name)}. jq takes only its last value, and this answer may have an earlier one.`;
}

/** Runs a filter on each JSON document of a body, which it gets as UTF-8. */
export class JqReader extends JsonStage {
  private readonly heap: Uint8Array;
  private readonly wordsAt: number;
  private readonly givesMany: boolean;
  /** The index in `cells` of the `JqAnswer`. */
  private readonly answer: number;

  constructor(
    filter: Filter,
    private readonly page: ValuePage,
    { bytes, lineBytes }: Lookahead,
  ) {
    const { lease, offset } = page.window;
    super(lease.allocate(READER_BYTES), (block, input, isEnded, fuel) =>
      step(block, input, isEnded, fuel, this.heap, page.room),
    );
    this.heap = heapFor(filter, lease, page.bytesNeeded);
    this.wordsAt = filter.wordsAt;
    this.givesMany = filter.givesMany;
    const firstWanted = Math.min(offset, MAX_INTEGER);
    const lastByte = bytes < Infinity ? bytes : -1;
    this.answer = start(this.block, this.heap, filter.plan, filter.givesMany, firstWanted, lastByte, lineBytes) >> 2;
    page.start(filter.givesMany);
  }

  close(): void {
    const { lease } = this.page.window;
    lease.free(this.heap);
    lease.free(this.block);
  }

  protected override serve(status: number): Need | undefined {
    const { page, cells, answer } = this;
    if (status === GIVES)
      page.add(TOKENS[cells[answer + SHAPE]], this.given(), cells[answer + BEGUN], cells[answer + LAST_START]);
    else if (status === NEXT_DOCUMENT) page.becomeList();
    else if (status === STARTS_OVER) page.start(this.givesMany);
    else if (status === REPEATED) page.advise(repeated(decodeText(this.given())));
    else if (status === TRAILED) page.advise("The body goes on with something that is not JSON.");
    else throw status === NOT_JSON ? this.notJson() : new Heap(this.heap, this.wordsAt).failure();
    return page.isFull || status === TRAILED ? "done" : undefined;
  }
}
