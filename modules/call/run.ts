import { cancelled, Failure } from "../base/failure";
import type { Budget } from "../base/memory/budget";
import { bufferBytes } from "../base/memory/buffer";
import { buildResult, requireHeap, workableBytes } from "../base/memory/heap";
import type { Ports } from "../base/ports";
import { Call, type CallContext, type CallOwner } from "./call";
import { InputBytes, readInput, toBytes } from "./input";
import { notApproved, type Oversight } from "./oversight";
import type { ToolResult } from "./results";
import type { Groups } from "./schema";
import type { Slots } from "./slots";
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
  /** The places for calls of tools that read documents. */
  readonly readers: Slots;
  /** Called with the input's URL before the tool runs, so that secrets in it can be masked. */
  onUrl(call: Call, url: string): void;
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
  /** The call's lease is still open, and is the receiver's to close. */
  onEnd(result: ToolResult, call: Call): void;
}

/** A request that no tool makes: the app's own, or one for a token. */
export type RequestJob = CommonJob & { run(call: Call): Promise<unknown> };
export type ToolJob = CommonJob & { readonly tool: Tool };

/**
 * A call from its start to its end, which comes whatever the tool does. Every call and request starts here. Each step is a
 * job of its own, so it starts on an empty stack; and a callback, because a suspended async function holds a kilobyte of heap.
 */
export class Run implements CallOwner {
  readonly call: Call;
  private inputBytes = 0;
  private hasEnded = false;

  constructor(
    private readonly runner: Runner,
    private readonly job: ToolJob | RequestJob,
    private input?: unknown,
  ) {
    const call = (this.call = new Call(runner.ports, job.name, job.context, runner.budget.lease(), this));
    const { signal } = job.context;
    if (signal) {
      const cancel = (): void => call.abort(cancelled());
      signal.addEventListener("abort", cancel);
      call.hold({ close: () => signal.removeEventListener("abort", cancel) });
    }
    runner.runs.push(this);
    Promise.resolve()
      .then(() => this.admit())
      .then((input) => ("tool" in job ? this.runTool(job.tool, input as object) : job.run(call)))
      .then(
        (result) => this.end(result ?? {}),
        (error) => this.hasEnded || this.end(call.resultOf(error)),
      );
  }

  onAbort(): void {
    const { call } = this;
    call.hold(this.runner.ports.startTimer(GRACE_MS, () => this.end(call.resultOf(call.aborted))));
  }

  workableBytes(wanted: number): number {
    return workableBytes(this.runner.ports, wanted, this.sharesHeap);
  }

  /** Makes sure of the memory that the call needs to start, and gives a tool's checked input. */
  private admit(): unknown {
    return "tool" in this.job ? this.read(this.job.tool) : requireHeap(this.runner.ports);
  }

  private read(tool: Tool): unknown {
    const { call, input } = this;
    const { inputBytes } = this.runner.ports.limits;
    // A body is copied out of the input. A character takes three bytes at most.
    const most = typeof input === "string" ? Math.min(3 * input.length, inputBytes) : inputBytes;
    const needed = input instanceof InputBytes ? bufferBytes(input.to - input.from) : 2 * bufferBytes(most);
    const waiting = call.lease.room < needed && call.reserve(needed);
    if (!waiting) return this.check(tool);
    const deadline = call.setDeadline(INPUT_WAIT_MS);
    return waiting.then(() => (deadline.close(), this.check(tool)));
  }

  private check(tool: Tool): CommonInput | Promise<CommonInput> {
    const { call, runner, job } = this;
    const { ports } = runner;
    requireHeap(ports);
    const given = typeof this.input === "string" ? this.input.trim() || "{}" : (this.input ?? {});
    this.input = undefined;
    const bytes = given instanceof InputBytes ? given : toBytes(given, call.lease, ports.limits, "The input");
    // A call keeps the strings of its input, so the limit holds for all calls together.
    if (runner.runs.reduce((sum, it) => sum + it.inputBytes, bytes.to - bytes.from) > ports.limits.inputBytes) {
      throw new Failure("Busy", "Other calls' inputs fill the device's memory.", "Try again when they end.", true);
    }
    this.inputBytes = bytes.to - bytes.from;
    const input = readInput(tool.input, bytes, call.lease, ports, this.sharesHeap, runner.groups) as CommonInput;
    if (bytes !== given) bytes.buffer.close();
    bytes.onRead?.();
    call.lease.rest();
    if (typeof input.url === "string") runner.onUrl(call, input.url);

    const mostBytes = Math.min(job.context.maxBodyBytes || Infinity, ports.limits.bodyBytes ?? Infinity);
    if (input.max_body_bytes) input.max_body_bytes = Math.min(input.max_body_bytes, mostBytes);
    if (input.max_body_bytes && job.asObjects) {
      input.max_body_bytes = Math.min(input.max_body_bytes, ports.bodyCeiling(input.max_body_bytes) || 1);
    }
    call.setDeadline(tool.timeoutMs(input), call.elapsedMs);
    const queued = tool.readsDocuments && runner.readers.take(call);
    return queued ? queued.then(() => input) : input;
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
    return this.job.asObjects || this.runner.runs.length > 1;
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
    runner.runs.splice(runner.runs.indexOf(this), 1);
    job.onEnd(result, call);
    runner.oversight.end(call, result.code, job.isAnnounced);
    if (!runner.runs.length) runner.onIdle();
  }
}
