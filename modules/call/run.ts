import { cancelled, type Failure } from "../base/failure";
import type { Budget } from "../base/memory/budget";
import { bufferBytes } from "../base/memory/buffer";
import { buildResult, workableBytes } from "../base/memory/heap";
import { type HeapShare, SHORT_TEXT_BYTES, shareOf } from "../base/memory/shares";
import type { Ports } from "../base/ports";
import type { Background } from "./background";
import { Call, type CallContext, type CallOwner } from "./call";
import type { HeapQueue, Ticket } from "./heap-queue";
import { InputBytes, previewInput, readInput, toBytes } from "./input";
import { notApproved, type Oversight } from "./oversight";
import type { ToolResult } from "./results";
import type { Groups } from "./schema";
import type { Tool } from "./tool";

/** After a timeout or a cancellation, the time that a tool has to give what it has so far. */
const GRACE_MS = 100;
/** The wait for memory to read an input in, before that can give the call's own deadline. */
const INPUT_WAIT_MS = 15000;
const MASKED_HINT = "One of the owner's secrets was masked with stars.";

interface CommonInput {
  url?: unknown;
  max_body_bytes?: number;
}

/** What all runs on a device share. */
export interface Runner {
  readonly ports: Ports;
  readonly budget: Budget;
  readonly oversight: Oversight;
  /** What tools are started with. */
  readonly host: unknown;
  readonly groups: Groups;
  /** All that have not ended. */
  readonly runs: Run[];
  readonly heapQueue: HeapQueue;
  /** Called with the input's URL before the tool runs, so that secrets in it can be masked. */
  onUrl(call: Call, url: string): Promise<void> | void;
  /** Called when the last call has ended. */
  onIdle(): void;
}

interface CommonJob {
  /** For the audit, events and `approve`. */
  readonly name: string;
  readonly context: CallContext;
  /** The app gets an event when it ends. */
  readonly isAnnounced: boolean;
  /** The result is wanted as strings and objects, not as JSON. */
  readonly asObjects?: boolean;
  /** The tool call that it is a part of. */
  readonly parent?: Call;
  readonly background?: Background;
  /** It only reads the response to another call, so it has no entry in the audit, and does not wait for that call. */
  readonly readsResponse?: boolean;
  /** The call's lease is still open, and is the receiver's to close. */
  onEnd(result: ToolResult, call: Call): void;
}

/** A request that no tool makes: the app's own, or one for a token. */
export interface RequestJob extends CommonJob {
  readonly share: HeapShare;
  /** How long it may wait to start. */
  readonly waitMs: number;
  run(call: Call): Promise<unknown>;
}

export type ToolJob = CommonJob & { readonly tool: Tool };

/**
 * A call from its start to its end, which comes whatever the tool does. Every call and request starts here. Each step is a
 * job of its own, so it starts on an empty stack; and a callback, because a suspended async function holds a kilobyte of heap.
 */
export class Run implements CallOwner {
  readonly call: Call;
  private ticket?: Ticket;
  private hasEnded = false;

  constructor(
    private readonly runner: Runner,
    private readonly job: ToolJob | RequestJob,
    private input?: unknown,
  ) {
    const call = (this.call = new Call(runner.ports, job.name, job.context, runner.budget.lease(), this, job.parent));
    const { signal } = job.context;
    if (signal) {
      const cancel = (): void => call.abort(cancelled());
      signal.addEventListener("abort", cancel);
      call.hold({ close: () => signal.removeEventListener("abort", cancel) });
    }
    runner.runs.push(this);
    Promise.resolve()
      .then(() => ("tool" in job ? this.awaitInputRoom(job.tool) : this.enter(job.share, 0, () => job.waitMs)))
      .catch((error) => this.fail(error));
  }

  get isBackground(): boolean {
    return !!this.job.background;
  }

  onAbort(): void {
    const { call } = this;
    call.hold(this.runner.ports.startTimer(GRACE_MS, () => this.fail(call.aborted)));
  }

  workableBytes(wanted: number): number {
    return workableBytes(this.runner.ports, wanted, this.sharesHeap);
  }

  onSent(): void {
    this.runner.heapQueue.noteSent(this.ticket as Ticket);
  }

  onAside(): void {
    this.runner.heapQueue.standAside(this.ticket as Ticket);
  }

  giveWay(): boolean {
    return !!this.job.background?.giveWay(this.call);
  }

  resume(): Promise<void> | undefined {
    const { ticket, runner } = this;
    if (!ticket || runner.heapQueue.resume(ticket)) return undefined;
    return this.call.wait("free memory", (resolve) => runner.heapQueue.wait(ticket, resolve));
  }

  private awaitInputRoom(tool: Tool): Promise<void> | void {
    const { call, input } = this;
    const { inputBytes } = this.runner.ports.limits;
    // A body is copied out of the input. A character takes three bytes at most.
    const most = typeof input === "string" ? Math.min(3 * input.length, inputBytes) : inputBytes;
    const needed = input instanceof InputBytes ? bufferBytes(input.to - input.from) : 2 * bufferBytes(most);
    const waiting = call.lease.room < needed && call.reserve(needed);
    if (!waiting) return this.enterWithInput(tool);
    for (const run of this.runner.runs) if (run.ticket?.owed) run.giveWay();
    call.setDeadline(INPUT_WAIT_MS);
    return waiting.then(() => this.enterWithInput(tool));
  }

  private enterWithInput(tool: Tool): void {
    const given = typeof this.input === "string" ? this.input.trim() || "{}" : (this.input ?? {});
    const { limits } = this.runner.ports;
    const bytes = given instanceof InputBytes ? given : toBytes(given, this.call.lease, limits, "The input");
    this.input = bytes;
    const size = bytes.to - bytes.from;
    const textBytes = size > SHORT_TEXT_BYTES ? previewInput(tool.input, bytes).textBytes : size;
    this.enter(shareOf(!!tool.readsDocuments, textBytes), size, () =>
      tool.timeoutMs(previewInput(tool.input, bytes).numbers),
    );
  }

  /** A call that waits here has made no promises yet, so that a queue of them takes little of the heap. */
  private enter(share: HeapShare, inputBytes: number, waitMs: () => number): void {
    const { call, runner } = this;
    const { background, readsResponse } = this.job;
    this.ticket = { call, share, inputBytes, background, readsResponse };
    if (runner.heapQueue.enter(this.ticket)) return this.start();
    call.lease.rest();
    call.waitsFor("free memory");
    call.setDeadline(waitMs());
    runner.heapQueue.wait(this.ticket, () => (call.setDeadline(Infinity), this.start()));
  }

  private start(): void {
    void Promise.resolve().then(() => this.work());
  }

  /** It returns no promise, since each that waits on another holds some 40 slots for as long as the call runs. */
  private work(): void {
    const { call, job } = this;
    try {
      Promise.resolve("tool" in job ? this.screen(job.tool, this.check(job.tool)) : job.run(call)).then(
        (result) => this.end(result ?? {}),
        (error) => (call.isDisplaced && !call.aborted ? this.startAgain() : this.fail(error)),
      );
    } catch (error) {
      this.fail(error);
    }
  }

  /** A background request that has given way waits as it did before it started, with no promises. */
  private startAgain(): void {
    this.call.standAside();
    this.call.waitsFor("other calls to end");
    this.runner.heapQueue.wait(this.ticket as Ticket, () => this.start());
  }

  private check(tool: Tool): CommonInput {
    const { call, runner, job } = this;
    const { ports } = runner;
    const bytes = this.input as InputBytes;
    this.input = undefined;
    const input = readInput(tool.input, bytes, call.lease, ports, runner.groups) as CommonInput;
    bytes.onRead?.();
    call.lease.rest();

    input.max_body_bytes &&= call.bodyCap(input.max_body_bytes);
    if (input.max_body_bytes && job.asObjects) {
      input.max_body_bytes = Math.min(input.max_body_bytes, ports.bodyCeiling(input.max_body_bytes) || 1);
    }
    call.setDeadline(tool.timeoutMs(input));
    return input;
  }

  private screen(tool: Tool, input: CommonInput): object {
    const queued = typeof input.url === "string" && this.runner.onUrl(this.call, input.url);
    return queued ? queued.then(() => this.runTool(tool, input)) : this.runTool(tool, input);
  }

  /** A tool that writes is approved before it runs, so that nothing has changed if the owner says no. */
  private runTool(tool: Tool, checked: object): object {
    const { call } = this;
    const { host, oversight } = this.runner;
    const input = tool.admit(host, checked, call);
    if (!tool.writes) return tool.start(host, input, call);
    const refusal = (): Failure => notApproved(`The call of ${tool.name}`);
    return oversight.approve(call, { input }, refusal).then(() => {
      oversight.spendWrite(call);
      call.check();
      call.noteWrite();
      return tool.start(host, input, call);
    });
  }

  /** The documented heap holds any one input, but not beside results that the app keeps, or another call's long text. */
  private get sharesHeap(): boolean {
    return this.job.asObjects || this.runner.runs.some((it) => it !== this && !(it.isBackground && it.ticket?.start));
  }

  private fail(error: unknown): void {
    if (!this.hasEnded) this.end(this.call.resultOf(error));
  }

  private end(given: object): void {
    const { call, runner, job } = this;
    if (this.hasEnded) return;
    this.hasEnded = true;
    call.close();
    call.lease.finish();
    let result = given as ToolResult;
    for (const name of ["url", "error", "hint"]) {
      const shown = typeof result[name] === "string" ? call.shown(result[name]) : result[name];
      if (shown !== result[name]) result = { ...result, [name]: shown };
    }
    if (call.hasMasked) result = { ...result, hint: result.hint ? `${result.hint} ${MASKED_HINT}` : MASKED_HINT };
    try {
      if (job.asObjects) buildResult(runner.ports, result);
    } catch (error) {
      result = { ...call.resultOf(error) };
    }
    if (this.ticket) runner.heapQueue.leave(this.ticket);
    runner.runs.splice(runner.runs.indexOf(this), 1);
    job.onEnd(result, call);
    if (!job.readsResponse) runner.oversight.end(call, result.code, job.isAnnounced);
    if (!runner.runs.length) runner.onIdle();
  }
}
