import type { Layer } from "../policy/layer";
import type { Target } from "../policy/match";
import type { Rules } from "../policy/rules";
import type { Closable, Ports } from "../ports";
import type { Address } from "../url/address";
import type { AuditEntry } from "./audit";
import { Failure } from "./failure";

/** What the app says about a call. Nothing in a tool's input can reach it. */
export interface CallContext {
  /** Holds the call to this layer and its parents. */
  readonly layer?: Layer;
  /** The most that the input's `max_body_bytes` counts for. */
  readonly maxBodyBytes?: number;
  /** Names the call for `registry.cancel`. */
  readonly id?: string | number;
  /** An `AbortSignal`, on a host that has them. */
  readonly signal?: {
    readonly aborted: boolean;
    addEventListener(type: "abort", listener: () => void): void;
    removeEventListener(type: "abort", listener: () => void): void;
  };
  /** Body bytes received so far, and their total if the server gave one. */
  readonly onProgress?: (bytes: number, total?: number) => void;
  /** A line for each step: decision, address, request, status. */
  readonly onStep?: (text: string, elapsedMs: number) => void;
}

/** Runs an app's callback, whose exception must not end a call or leave a socket callback. */
export function notify<A extends unknown[]>(callback: ((...values: A) => unknown) | undefined, ...values: A): void {
  try {
    const result = callback?.(...values);
    if (result instanceof Promise) result.catch(() => {});
  } catch {
    // There is nobody to tell.
  }
}

/**
 * Awaited, it resumes the caller from the job queue, on an empty stack.
 * An ESP32-C3's stack is 384 slots, and a dozen nested calls fill it.
 * Until its first wait, an async function and its callers each lie there twice.
 */
export const FRESH_STACK = undefined;

/** One running tool call. Whatever it waits for, `abort` ends the wait at once. */
export class Call {
  /** What it is reaching for now, and the address that policy approved for that. */
  target?: Target;
  address?: Address;
  /** The policy that `target` passed, kept until there is an address to judge by it. */
  rules?: Rules;
  audit?: AuditEntry;
  /** The last status received for `target`. */
  status?: number;
  /** Set once a request that is not safe to repeat may have reached a server. */
  mayHaveWritten = false;
  /** What the call is waiting for, to name in a timeout. */
  stage = "a free connection";
  /** Its input's share of the host's input limits. */
  weight = 0;
  /** Bytes of the body that earlier exchanges brought. Progress counts on from them. */
  resumedAt = 0;
  aborted?: Failure;
  /** Ends the present wait with a failure. Unlike `abort`, it lets the call go on. */
  interrupt?: (failure: Failure) => void;

  private readonly startedAt: number;
  private deadline?: { readonly atMs: number; expire(): void };
  private readonly held: Closable[] = [];

  constructor(
    private readonly ports: Ports,
    readonly tool: string,
    readonly context: CallContext,
  ) {
    this.startedAt = ports.ticks();
  }

  get elapsedMs(): number {
    return Math.round(this.ports.ticks() - this.startedAt);
  }

  /** `advise` gives the failure's hint, if it knows a better one. */
  setDeadline(timeoutMs: number, advise?: () => string | undefined): Closable {
    const expire = (): void => {
      const message = `Timed out after ${timeoutMs} ms, waiting for ${this.stage}.`;
      this.abort(new Failure("Timeout", message, advise?.() ?? "Allow more time, or try later.", true));
    };
    const timer = this.ports.startTimer(timeoutMs, expire);
    this.deadline = { atMs: this.elapsedMs + timeoutMs, expire };
    return this.hold({ close: () => ((this.deadline = undefined), timer.close()) });
  }

  /** Throws once the call is aborted or past its deadline. For long work, during which no timer can fire. */
  check(): void {
    if (this.deadline && this.elapsedMs >= this.deadline.atMs) this.deadline.expire();
    if (this.aborted) throw this.aborted;
  }

  abort(failure: Failure): void {
    this.aborted ??= failure;
    this.interrupt?.(this.aborted);
  }

  /** Waits for `start` to settle, or for an abort. A call waits for one thing at a time. */
  wait<T>(stage: string, start: (resolve: (value: T) => void, reject: (error: unknown) => void) => void): Promise<T> {
    this.stage = stage;
    return new Promise((resolve, reject) => {
      if (this.aborted) throw this.aborted;
      this.interrupt = reject;
      start(resolve, reject);
    });
  }

  /** Closes `resource` when the call ends, however it does. */
  hold<T extends Closable>(resource: T): T {
    this.held.push(resource);
    return resource;
  }

  step(text: string): void {
    if (this.context.onStep) notify(this.context.onStep, text, this.elapsedMs);
  }

  close(): void {
    this.interrupt = undefined;
    while (this.held.length) this.held.pop()?.close();
  }
}
