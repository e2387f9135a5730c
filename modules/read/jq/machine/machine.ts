import { type Failure, quote } from "../../../base/failure";
import { childAt } from "../builtins/paths";
import { FilterError, filterFailed, RaisedValue, tooMuchHeld, unsupported } from "../errors";
import { LAST_NODE_TAG, Node } from "../filter/nodes";
import { collectGarbage } from "../values/collector";
import { BLOB, fromSmall, type Heap, HEAP_FULL, NONE, NULL, type Ref, small, STRING, TUPLE } from "../values/heap";
import { type JsonOutput, toJsonString, writeValue } from "../values/json";
import { excerptOf, newString } from "../values/strings";
import { EXTRA, Frame, FRAME_FIELDS, INPUT, NEXT, NODE, SCOPE } from "./frames";

/** Enough for nearly every step. One that needs more finds the heap full, and is taken again. */
const USUAL_STEP_WORDS = 48;
const STEPS_PER_PAYMENT = 16;

/** Takes one step: starts a node on an input, or goes on with a frame that has its value, or with a choice. */
export type Step = (machine: Machine, task: Ref, value: Ref) => void;

/**
 * Runs filters by backtracking, with all of its state in the filter's heap: no filter and no value deepens the
 * engine's own stack. A step first allocates, then changes cells, and last of all says what comes next.
 * So one that finds the heap full has changed nothing.
 */
export class Machine {
  readonly words: Int32Array;
  /** The variables and functions that a node can see, and the frame that gets its outputs. */
  scope: Ref = NONE;
  next: Ref = NONE;
  /** A run has been started, and is not over. */
  isBusy = false;
  private task: Ref = NONE;
  private value: Ref = NONE;
  /** Where the stack was when the run began. */
  private base = 0;
  private error: FilterError | undefined = undefined;
  private isRaising = false;
  private hasJustCollected = false;
  private steps = 0;

  constructor(
    readonly heap: Heap,
    private readonly output: JsonOutput,
    /** By the tag of a node or frame. */
    private readonly table: readonly Step[],
  ) {
    this.words = heap.words;
  }

  /** What the last run gave to no frame, which ends it. */
  get result(): Ref {
    return this.value;
  }

  /** Begins a run. Whoever reads the document calls `advance`, so that the steps lie low on the engine's stack. */
  start(task: Ref, value: Ref): void {
    this.base = this.heap.stack;
    this.isBusy = true;
    return this.evaluate(task, value, NONE, NONE);
  }

  /** Takes steps until the run is over, or the heap is full and has been collected. */
  advance(): void {
    const { heap, words, table } = this;
    let { stack } = heap;
    try {
      for (; this.task || this.isRaising; stack = heap.stack) {
        if (heap.top + USUAL_STEP_WORDS > stack && !this.hasJustCollected) break;
        if (this.isRaising) this.unwind();
        else table[words[this.task] & 0xff](this, this.task, this.value);
        this.hasJustCollected = false;
        if (++this.steps === STEPS_PER_PAYMENT) this.pay();
      }
    } catch (error) {
      heap.stack = stack;
      if (error !== HEAP_FULL) return this.beginRaising(error);
    }
    if (this.task || this.isRaising) return this.collect();
    heap.stack = this.base;
    this.isBusy = false;
  }

  evaluate(node: Ref, input: Ref, scope: Ref, next: Ref): void {
    this.task = node;
    this.value = input;
    this.scope = scope;
    this.next = next;
  }

  give(value: Ref, frame: Ref): void {
    this.task = frame;
    this.value = value;
  }

  /** There is no output this way: go back to the latest choice. */
  backtrack(): void {
    const { stack } = this.heap;
    this.task = stack < this.base ? this.words[stack] : NONE;
    this.value = NONE;
  }

  emit(value: Ref): void {
    writeValue(this.heap, value, this.output, true);
    return this.output.isFull ? this.give(NONE, NONE) : this.backtrack();
  }

  /** Raises `error` where `next` waits. */
  raise(error: Ref, next: Ref): void {
    this.evaluate(NONE, error, NONE, next);
    this.isRaising = true;
  }

  frame(tag: number, node: Ref, next: Ref, scope: Ref, input: Ref, extra: Ref): Ref {
    const { words } = this;
    const frame = this.heap.allocate(tag, FRAME_FIELDS);
    words[frame + NODE] = node;
    words[frame + NEXT] = next;
    words[frame + SCOPE] = scope;
    words[frame + INPUT] = input;
    words[frame + EXTRA] = extra;
    return frame;
  }

  /** Pushes a choice, and returns the address of its cell as a small integer. */
  choose(choice: Ref, cell: Ref): Ref {
    const { heap } = this;
    heap.push(cell);
    heap.push(choice);
    return small(heap.stack + 1);
  }

  /** Takes the latest choice off the stack, and returns what its cell held. */
  dropChoice(): Ref {
    return this.words[(this.heap.stack += 2) - 1];
  }

  /** Ends the tap that has this cell, with all the choices that were made for it. */
  closeTap(cell: number, state: Ref, error: Ref): void {
    this.words[cell] = this.heap.pair(Frame.CLOSED, state, error);
    this.heap.stack = cell - 1;
    return this.backtrack();
  }

  bind(scope: Ref, id: Ref, meaning: Ref): Ref {
    return this.heap.triple(TUPLE, id, meaning, scope);
  }

  /** The innermost scope that binds `id`. Its fields are the id, its meaning, and the scope round it. */
  find(scope: Ref, id: Ref): Ref {
    const { words } = this;
    while (words[scope + 1] !== id) scope = words[scope + 3];
    return scope;
  }

  /** The one output of a simple node. */
  valueOf(node: Ref, value: Ref, scope: Ref): Ref {
    const { words } = this;
    for (;;) {
      const stage = (words[node] & 0xff) === Node.PIPE ? words[node + Node.LEFT] : node;
      const tag = words[stage] & 0xff;
      if (tag === Node.CHILD) value = childAt(this.heap, value, words[stage + Node.KEY], false);
      else if (tag === Node.LITERAL) value = words[stage + Node.CONSTANT];
      else if (tag === Node.VARIABLE) value = words[this.find(scope, words[stage + Node.ID]) + 2];
      if (stage === node) return value;
      node = words[node + Node.RIGHT];
    }
  }

  private pay(): void {
    this.steps = 0;
    return this.heap.meter.spend(STEPS_PER_PAYMENT);
  }

  private beginRaising(error: unknown): void {
    if (!(error instanceof FilterError || error instanceof RaisedValue)) throw error;
    const next = this.heap.tagOf(this.task) > LAST_NODE_TAG ? this.words[this.task + NEXT] : this.next;
    this.error = error instanceof FilterError ? error : undefined;
    return this.raise(error instanceof RaisedValue ? error.value : NONE, next);
  }

  private collect(): void {
    const { heap, words } = this;
    if (this.hasJustCollected) throw tooMuchHeld(heap.bytes.length);
    this.hasJustCollected = true;
    const roots = (heap.stack -= 4);
    words[roots] = this.task;
    words[roots + 1] = this.value;
    words[roots + 2] = this.scope;
    words[roots + 3] = this.next;
    collectGarbage(heap);
    this.evaluate(heap.pop(), heap.pop(), heap.pop(), heap.pop());
  }

  /** Hands the error to the innermost `try` or tap. Our own errors travel as a BLOB of their words. */
  private unwind(): void {
    const { heap, words } = this;
    let error = this.value;
    if (!error) {
      error = newString(heap, (this.error as FilterError).reason);
      words[error] += BLOB - STRING;
    }
    let frame = this.next;
    while (frame && heap.tagOf(frame) !== Frame.AFTER_TRIED && heap.tagOf(frame) !== Frame.TAP_BOUNDARY)
      frame = words[frame + NEXT];
    if (!frame) throw this.failure(error);
    const address = fromSmall(words[frame + EXTRA]);
    if (heap.tagOf(frame) === Frame.TAP_BOUNDARY) this.closeTap(address, words[address], error);
    else {
      const handler = words[words[frame + NODE] + Node.RIGHT];
      const isOurs = heap.tagOf(error) === BLOB;
      if (isOurs && !this.ignoresInput(handler))
        throw unsupported(`catching the text of ${quote(excerptOf(heap, error))}`);
      heap.stack = address;
      this.evaluate(handler, isOurs ? NULL : error, words[frame + SCOPE], words[frame + NEXT]);
    }
    this.isRaising = false;
  }

  private ignoresInput(node: Ref): boolean {
    const { heap, words } = this;
    const tag = heap.tagOf(heap.tagOf(node) === Node.PIPE ? words[node + Node.LEFT] : node);
    return tag === Node.EMPTY || tag === Node.LITERAL || tag === Node.VARIABLE;
  }

  private failure(error: Ref): Failure {
    const { heap } = this;
    if (heap.tagOf(error) === BLOB) return filterFailed(excerptOf(heap, error));
    const text = heap.tagOf(error) === STRING ? error : toJsonString(heap, error);
    return filterFailed(`it raised the error ${quote(excerptOf(heap, text))}`);
  }
}
