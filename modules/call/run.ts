import { asFailure, cancelled, Failure, toResult } from "../base/failure";
import type { Budget } from "../base/memory/budget";
import { bufferBytes } from "../base/memory/buffer";
import { buildResult, requireHeap, workableBytes } from "../base/memory/heap";
import type { Ports } from "../base/ports";
import { Call, type CallContext, notify } from "./call";
import { InputBytes, readInput, toBytes } from "./input";
import type { Tool, ToolResult } from "./registry";
import { retryAfterMs } from "./retry-after";
import type { Groups } from "./schema";
import type { Slots } from "./slots";

/** After a timeout or a cancellation, the time that a tool has to give what it has so far. */
const GRACE_MS = 100;
/** The wait for memory to read an input in, before that can give the call's own deadline. */
const INPUT_WAIT_MS = 15000;

interface CommonInput {
  url?: unknown;
  timeout_ms?: unknown;
  max_body_bytes?: number;
}

export interface RunOptions {
  readonly ports: Ports;
  readonly budget: Budget;
  readonly tool: Tool;
  readonly host: unknown;
  readonly groups: Groups;
  readonly context: CallContext;
  /** The result is wanted as strings and objects, not as JSON. */
  readonly asObjects: boolean;
  /** All that have not ended. */
  readonly runs: readonly Run[];
  /** The places for calls of tools that read documents. */
  readonly readers: Slots;
  /** Told of the input's `url` before the tool is. */
  onUrl?(call: Call, url: string): void;
  onEnd(result: ToolResult): void;
}

function failureResult(error: unknown, call: Call, ports: Ports): ToolResult {
  const retry_after_ms = retryAfterMs(call.retryAfter, ports.now());
  const result = {
    ...toResult(error),
    ...(call.status && { status: call.status }),
    ...(retry_after_ms !== undefined && { retry_after_ms }),
    ...asFailure(error).details,
  };
  if (call.audit) call.audit.code = result.code;
  if (call.mayHaveWritten && result.retryable) {
    result.retryable = false;
    result.hint = "The server may have acted on the request. Check before you send it again.";
  }
  return result;
}

/**
 * A call from its input to its end, which comes whatever the tool does. Each step is a job of its own, so it starts on an
 * empty stack; and a callback, because a suspended async function would hold a kilobyte of heap for the whole call.
 */
export class Run {
  readonly call: Call;
  inputBytes = 0;
  private hasEnded = false;

  constructor(
    private readonly options: RunOptions,
    private input: unknown,
  ) {
    const { ports, budget, tool, context } = options;
    const call = (this.call = new Call(ports, tool.name, context, budget.lease(), () => {
      call.hold(ports.startTimer(GRACE_MS, () => this.end(failureResult(call.aborted, call, ports))));
    }));
    const { signal } = context;
    if (signal) {
      const cancel = (): void => call.abort(cancelled());
      signal.addEventListener("abort", cancel);
      call.hold({ close: () => signal.removeEventListener("abort", cancel) });
    }
    Promise.resolve()
      .then(() => this.read())
      .then((checked) => tool.run(options.host as never, checked as never, call))
      .then(
        (result) => this.end(result as ToolResult),
        (error) => this.hasEnded || this.end(failureResult(error, call, ports)),
      );
  }

  private read(): unknown {
    const { call, input } = this;
    const { inputBytes } = this.options.ports.limits;
    // A body is copied out of the input. A character takes three bytes at most.
    const most = typeof input === "string" ? Math.min(3 * input.length, inputBytes) : inputBytes;
    const needed = input instanceof InputBytes ? bufferBytes(input.to - input.from) : 2 * bufferBytes(most);
    const waiting = call.lease.room < needed && call.reserve(needed);
    if (!waiting) return this.check();
    const deadline = call.setDeadline(INPUT_WAIT_MS);
    return waiting.then(() => (deadline.close(), this.check()));
  }

  private check(): CommonInput | Promise<CommonInput> {
    const { call, options } = this;
    const { ports, tool, context } = options;
    requireHeap(ports);
    const given = typeof this.input === "string" ? this.input.trim() || "{}" : (this.input ?? {});
    this.input = undefined;
    const bytes = given instanceof InputBytes ? given : toBytes(given, call.lease, ports.limits, "The input");
    // A call keeps the strings of its input, so the limit holds for all calls together.
    if (options.runs.reduce((sum, it) => sum + it.inputBytes, bytes.to - bytes.from) > ports.limits.inputBytes) {
      throw new Failure("Busy", "Other calls' inputs fill the device's memory.", "Try again when they end.", true);
    }
    this.inputBytes = bytes.to - bytes.from;
    const input = readInput(tool.input, bytes, call.lease, ports, this.sharesHeap, options.groups) as CommonInput;
    if (bytes !== given) bytes.buffer.close();
    bytes.onRead?.();
    call.lease.rest();
    if (typeof input.url === "string") options.onUrl?.(call, input.url);

    const mostBytes = Math.min(context.maxBodyBytes || Infinity, ports.limits.bodyBytes ?? Infinity);
    if (input.max_body_bytes) input.max_body_bytes = Math.min(input.max_body_bytes, mostBytes);
    if (input.max_body_bytes && options.asObjects) {
      input.max_body_bytes = Math.min(input.max_body_bytes, ports.bodyCeiling(input.max_body_bytes) || 1);
    }
    call.workableBytes = (wanted) => workableBytes(ports, wanted, this.sharesHeap);
    const timeoutMs = tool.timeoutMs?.(input as never) ?? input.timeout_ms;
    if (typeof timeoutMs === "number") call.setDeadline(timeoutMs, call.elapsedMs);
    const queued = tool.readsDocuments && options.readers.take(call);
    return queued ? queued.then(() => input) : input;
  }

  /** The documented heap holds any one input, but not beside results that the app keeps, or another call's long text. */
  private get sharesHeap(): boolean {
    return this.options.asObjects || this.options.runs.length > 1;
  }

  private end(result: ToolResult): void {
    const { call, options } = this;
    if (this.hasEnded) return;
    this.hasEnded = true;
    call.close();
    call.lease.finish();
    if (call.redact && result) {
      for (const name of ["url", "error", "hint"]) {
        if (typeof result[name] === "string") result = { ...result, [name]: call.redact(result[name]) };
      }
    }
    if (options.asObjects) {
      try {
        if (typeof result === "object" && result) buildResult(options.ports, result);
      } catch (error) {
        result = failureResult(error, call, options.ports);
      }
    }
    notify(options.onEnd, result);
  }
}
