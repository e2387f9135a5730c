import { cancelled, Failure } from "../base/failure";
import type { Lease } from "../base/memory/budget";
import type { Closable, Ports } from "../base/ports";
import type { Address } from "../base/url/address";
import type { Admission } from "../net/gate";
import type { CookieJar } from "../net/http/cookies";
import type { Layer } from "../policy/layer";
import type { Meter } from "../policy/limits";
import type { Target } from "../policy/match";
import type { AuditEntry } from "./audit";

/** What the app says about a call. Nothing in a tool's input can reach it. */
export interface CallContext {
  /** `app` for the app's own traffic, which does not spend the model's limits. The model's unless given. */
  readonly caller?: "app" | "model";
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

const PATIENCE_MS = 2000;
/** Half of what the firmware's watchdog allows a turn. */
const MAX_UNBROKEN_WORK_MS = 15_000;

/** One running tool call. Whatever it waits for, `abort` ends the wait at once. */
export class Call {
  /** What the gate last let it reach for. */
  admission?: Admission;
  audit?: AuditEntry;
  /** @internal What its redirects have set. */
  cookies?: CookieJar;
  /** @internal Set by the gate where limits hold. */
  declare meter?: Meter;
  /** @internal The signer's, on this call's lease. */
  declare mask?: object;
  /** @internal Set if its URL holds a stored secret. All that is said about the call goes through it. */
  declare redact?: (text: string) => string;
  /** @internal Set by `commit`. */
  declare commitment?: { isCancelled: boolean };
  /** The last status received. */
  status?: number;
  /** The `Retry-After` that came with it. */
  retryAfter?: string;
  /** Set once a request that is not safe to repeat may have reached a server. */
  mayHaveWritten = false;
  /** What the call is waiting for, to name in a timeout. */
  stage = "the tool";
  /** Gives a timeout's hint, if it knows a better one than the usual. */
  timeoutHint?: () => string | undefined;
  /** Bytes of the body that earlier exchanges brought. Progress counts on from them. */
  resumedAt = 0;
  /** How many of `wanted` bytes of text it may hold now. It is less only where the script heap is crowded. */
  workableBytes?: (wanted: number) => number;
  aborted?: Failure;

  private readonly startedAt: number;
  private deadline?: { readonly at: number; readonly timer: Closable; expire(): void };
  /** Set by the first `checkWork` of a turn, until the next turn. */
  private work?: { readonly since: number; readonly timer: Closable };
  private readonly waits: ((failure: Failure) => void)[] = [];
  private held?: Closable[] = [];

  /** `lease` is for all whose size the outside chooses. It outlasts the call, until the result has been written out. */
  constructor(
    private readonly ports: Ports,
    readonly tool: string,
    readonly context: CallContext,
    readonly lease: Lease,
    private readonly onAbort: () => void,
  ) {
    this.startedAt = ports.ticks();
  }

  /** @deprecated It is the admission's. */
  get target(): Target | undefined {
    return this.admission?.target;
  }

  /** @deprecated It is the route's. */
  get address(): Address | undefined {
    return this.admission?.route?.address;
  }

  get elapsedMs(): number {
    return Math.round(this.ports.ticks() - this.startedAt);
  }

  /** Replaces the deadline. `timeoutMs` counts from now, less what has been spent of it. */
  setDeadline(timeoutMs: number, spentMs = 0): Closable {
    const expire = (): void => {
      const message = `Timed out after ${timeoutMs} ms, waiting for ${this.stage}.`;
      this.abort(new Failure("Timeout", message, this.timeoutHint?.() ?? "Allow more time, or try later.", true));
    };
    const leftMs = Math.max(0, timeoutMs - spentMs);
    this.deadline?.timer.close();
    const deadline = { at: this.ports.ticks() + leftMs, timer: this.ports.startTimer(leftMs, expire), expire };
    this.deadline = deadline;
    return this.hold({
      close: () => {
        deadline.timer.close();
        if (this.deadline === deadline) this.deadline = undefined;
      },
    });
  }

  /** @internal Calls back in a later turn, after the timers and sockets that are due. */
  afterTurn(callback: () => void): Closable {
    return this.ports.startTimer(0, callback);
  }

  /** Throws if the call has to stop. For long work, during which no timer can run. */
  check(): void {
    if (this.deadline && this.ports.ticks() >= this.deadline.at) this.deadline.expire();
    if (this.aborted) throw this.aborted;
  }

  /** @internal The same, for work that few bytes can make endless. A long deadline alone would let it restart a chip. */
  checkWork(): void {
    this.check();
    const now = this.ports.ticks();
    this.work ??= { since: now, timer: this.afterTurn(() => (this.work = undefined)) };
    if (now - this.work.since < MAX_UNBROKEN_WORK_MS) return;
    const message = `The work held the device for ${MAX_UNBROKEN_WORK_MS} ms without a break.`;
    this.abort(new Failure("Timeout", message, "Use a simpler filter or mode. More time will not help."));
    throw this.aborted;
  }

  abort(failure: Failure): void {
    if (this.aborted) return;
    this.interrupt((this.aborted = failure));
    this.onAbort();
  }

  /** @internal Aborts the call. One that is committed to a request gets its reply first, and sends no other. */
  cancel(): void {
    if (this.commitment) this.commitment.isCancelled = true;
    else this.abort(cancelled());
  }

  /** @internal The reply to the request that is being sent must not be lost, so nothing but `timeoutMs` ends the wait. */
  commit(timeoutMs: number): void {
    this.commitment ??= { isCancelled: false };
    this.setDeadline(timeoutMs);
  }

  /** @internal Before another request. A cancellation that had to wait takes effect. */
  endCommitment(): void {
    if (this.commitment?.isCancelled) this.abort(cancelled());
    this.commitment = undefined;
  }

  /** Ends the present waits with a failure. Unlike `abort`, it lets the call go on. */
  interrupt(failure: Failure): void {
    for (const reject of this.waits.splice(0)) reject(failure);
  }

  /** Waits for `start` to settle, or for an abort. */
  wait<T>(stage: string, start: (resolve: (value: T) => void, reject: (error: unknown) => void) => void): Promise<T> {
    this.stage = stage;
    return new Promise((resolve, reject) => {
      if (this.aborted) throw this.aborted;
      const { waits } = this;
      const forget = (): void => void (waits.includes(reject) && waits.splice(waits.indexOf(reject), 1));
      waits.push(reject);
      start(
        (value) => (forget(), resolve(value)),
        (error) => (forget(), reject(error)),
      );
    });
  }

  /**
   * Has `bytes` more set aside for its lease, or all that can ever be. Gives a promise only if it has to wait.
   * After a while `leastBytes` will do, since what has the memory may be a long poll.
   */
  reserve(bytes: number, leastBytes = bytes): Promise<void> | undefined {
    if (this.aborted) throw this.aborted;
    let onGranted: (() => void) | undefined;
    this.lease.reserve(bytes, () => onGranted?.());
    if (this.lease.isAtWork) return undefined;
    const patience = this.ports.startTimer(PATIENCE_MS, () => this.lease.settleFor(leastBytes));
    return this.wait<void>("free memory", (resolve) => (onGranted = resolve)).finally(() => patience.close());
  }

  /** Closes `resource` when the call ends, however it does; at once if it has. */
  hold<T extends Closable>(resource: T): T {
    if (this.held) this.held.push(resource);
    else notify(() => resource.close());
    return resource;
  }

  /** The same, and forgets it when `promise` resolves, so that a tool can make any number of requests. */
  holdWhile(resource: Closable, promise: Promise<unknown>): void {
    this.hold(resource);
    void promise.then(() => (this.held &&= this.held.filter((it) => it !== resource)));
  }

  /** @internal */
  shown(text: string): string {
    return this.redact ? this.redact(text) : text;
  }

  step(text: string): void {
    if (this.context.onStep && this.held) notify(this.context.onStep, this.shown(text), this.elapsedMs);
  }

  /** For the registry. Whatever the tool still tries is refused. */
  close(): void {
    const { held = [] } = this;
    this.work?.timer.close();
    this.held = this.admission = this.timeoutHint = undefined;
    this.interrupt((this.aborted ??= cancelled()));
    while (held.length) notify(() => held.pop()?.close());
  }
}
