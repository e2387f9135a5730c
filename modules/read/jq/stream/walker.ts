import type { Token } from "../../../base/json/reader";
import { decodeUtf8 } from "../../../base/text/utf8";
import { laterStages, Node } from "../filter/nodes";
import { Machine } from "../machine/machine";
import { STEPS } from "../machine/steps";
import type { Tokens } from "../tokens";
import { type Heap, NONE, NULL, type Ref } from "../values/heap";
import { type JsonOutput } from "../values/json";
import { countChars, skipChars } from "../values/strings";
import { Loader } from "./loader";
import type { PathStep, Plan } from "./plan";

/** Follows a plan's leading path through one document after another, and writes the filter's outputs. */
export class Walker {
  /** All outputs for this document have been written, though it may not have ended. */
  isDone = true;
  readonly machine: Machine;
  private readonly loader: Loader;
  /** For each step that has been gone into: how many children it has met. */
  private readonly counts: number[] = [];
  /** While a value is being loaded: the filter to run on it. */
  private filter: Ref = NONE;
  /** While a value is being copied: the depth at which it ends. */
  private copyEnd = -1;
  /** While a slice of a string is being copied: how many characters have passed. */
  private chars = -1;

  constructor(
    private readonly plan: Plan,
    private readonly heap: Heap,
    private readonly tokens: Tokens,
    private readonly output: JsonOutput,
  ) {
    this.machine = new Machine(heap, output, STEPS);
    this.loader = new Loader(this.machine, tokens);
  }

  beginDocument(): void {
    this.isDone = false;
    if (this.plan.isBracketed) this.output.open("array");
  }

  take(token: Token): void {
    if (this.filter) return this.load(token);
    if (this.copyEnd >= 0) return this.copy(token);
    if (this.chars >= 0) return this.copySlice();
    const { counts, tokens, heap } = this;
    const step: PathStep | undefined = this.plan.steps[counts.length - 1];
    if (token === "end") return this.endStep(step);
    if (token === "name") {
      const isWanted = !step.name || tokens.isNamed(heap.bytes, heap.startOf(step.name), heap.endOf(step.name));
      return isWanted ? undefined : tokens.dropMember();
    }
    if (step && counts[counts.length - 1]++ < step.from) return tokens.dropValue(token);
    return this.beginValue(token);
  }

  /** Goes on after a run of the machine, which `take` and this may start. */
  resume(): void {
    if (!this.filter) return this.endValue();
    if (this.loader.resume()) this.startFilter();
  }

  private beginValue(token: Token): void {
    const { plan, counts } = this;
    const step: PathStep | undefined = plan.steps[counts.length];
    if (step && (token === "array" ? !step.name : token === "object" && (step.name || step.kind === "each"))) {
      counts.push(0);
      if (step.kind === "slice") this.output.open("array");
    } else if (token === "string" && step?.kind === "slice") {
      this.chars = 0;
      return this.copySlice();
    } else if (!step && this.heap.tagOf(plan.rest) === Node.EMIT) {
      this.copyEnd = counts.length;
      return this.copy(token);
    } else {
      this.filter = step ? step.filter : plan.rest;
      this.loader.begin(step ? plan.strayPlace : plan.restPlace);
      return this.load(token);
    }
  }

  private load(token: Token): void {
    if (this.loader.take(token)) this.startFilter();
  }

  private startFilter(): void {
    this.machine.start(this.filter, this.heap.pop());
    this.filter = NONE;
  }

  private copy(token: Token): void {
    const { output } = this;
    const { reader } = this.tokens;
    if (token === "object" || token === "array") output.open(token);
    else if (token === "end") output.end();
    else if (token === "name" || token === "string") output[token](reader.text(), reader.isPartial);
    else output.raw(token === "number" ? reader.text() : token, reader.isPartial);
    if (reader.depth > this.copyEnd || reader.isPartial) return;
    this.copyEnd = -1;
    return this.endValue();
  }

  private copySlice(): void {
    const { tokens } = this;
    const { from, to } = this.plan.steps[this.counts.length];
    const bytes = tokens.bytes();
    const start = skipChars(bytes, 0, bytes.length, from - this.chars);
    const end = skipChars(bytes, start, bytes.length, to - Math.max(from, this.chars));
    this.chars += countChars(bytes, 0, bytes.length);
    const hasMore = tokens.reader.isPartial && this.chars < to;
    this.output.string(decodeUtf8(bytes.subarray(start, end)) as string, hasMore);
    if (hasMore) return;
    this.chars = -1;
    tokens.dropValue("string");
    return this.endValue();
  }

  /** The container has ended while its step still waited. What it lacks is null. */
  private endStep({ kind, filter }: PathStep): void {
    this.closeStep(kind);
    if (kind !== "member" && kind !== "index") return this.endValue();
    return this.machine.start(laterStages(this.heap, filter), NULL);
  }

  private closeStep(kind: PathStep["kind"]): void {
    this.counts.pop();
    if (kind === "slice") this.output.end();
  }

  /** Leaves each container whose step has had its last child. */
  private endValue(): void {
    const { counts, plan } = this;
    while (counts.length) {
      const { to, kind } = plan.steps[counts.length - 1];
      if (counts[counts.length - 1] < to) return;
      this.tokens.leave();
      this.closeStep(kind);
    }
    if (plan.isBracketed) this.output.end();
    this.isDone = true;
  }
}
