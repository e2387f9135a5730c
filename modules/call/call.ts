import { asFailure, cancelled, Failure, type FailureResult, toResult } from "../base/failure";
import type { Lease } from "../base/memory/budget";
import type { Closable, Ports } from "../base/ports";
import type { Layer } from "../policy/layer";
import { CallClock } from "./call-clock";
import { retryAfterMs } from "./retry-after";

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

export const MAY_HAVE_WRITTEN = "The server may have acted on the request. Check before you send it again.";
/** How long a call waits for all the memory that it wants, before it makes do with less. */
const FULL_MEMORY_WAIT_MS = 2000;

/** What a call needs of the run that it belongs to. */
export interface CallOwner {
  readonly isBackground: boolean;
  onAbort(): void;
  onSent(): void;
  onAside(): void;
  resume(): Promise<void> | undefined;
  giveWay(): boolean;
  workableBytes(wanted: number): number;
}

/**
 * One running tool call or request: its deadline, lease and cancellation. Whatever it waits for, `abort` ends the wait at
 * once. A part that has state for a call keeps that itself, in a `WeakMap`.
 */
export class Call {
  private failure?: Failure;
  /** What the call is waiting for, to name in a timeout. */
  private awaited = "the tool";
  private readonly clock: CallClock;
  private readonly waits: ((failure: Failure) => void)[] = [];
  private held?: Closable[] = [];
  // Most calls never set these, and a field that is only declared takes no slot.
  /** It has to close its connection and stand aside. Until it has, every wait fails. */
  declare private displacement?: Failure;
  /** Gives up its places among the calls that use the network. */
  declare private places?: Closable[];
  declare private commitment?: { isCancelled: boolean };
  declare private response?: { readonly status: number; readonly retryAfter?: string };
  declare private hasWritten?: boolean;
  declare private masked?: boolean;
  declare private timeoutHint?: () => string | undefined;
  declare private redact?: (text: string) => string;

  /**
   * `lease` is for all whose size the outside chooses. It outlasts the call, until the result has been written out.
   * `parent` is the tool call that made this request.
   */
  constructor(
    private readonly ports: Ports,
    readonly tool: string,
    readonly context: CallContext,
    readonly lease: Lease,
    private readonly owner: CallOwner,
    private readonly parent?: Call,
  ) {
    this.clock = new CallClock(ports, this);
  }

  /** Why the call has to stop, once it has to. */
  get aborted(): Failure | undefined {
    return this.failure;
  }

  get isWaiting(): boolean {
    return this.waits.length > 0;
  }

  /** It waits with no memory set aside: for a token, an approval, its turn, or the app's code. */
  get isPaused(): boolean {
    return this.isWaiting && !this.lease.isAtWork;
  }

  get isCommitted(): boolean {
    return !!this.commitment;
  }

  /** A request that is not safe to repeat may have reached a server. */
  get mayHaveWritten(): boolean {
    return !!this.hasWritten;
  }

  get isBackground(): boolean {
    return this.owner.isBackground;
  }

  get isDisplaced(): boolean {
    return !!this.displacement;
  }

  /** Without the time that its clock stood still. */
  get elapsedMs(): number {
    return Math.round(this.clock.elapsedMs);
  }

  /** Replaces the deadline. `timeoutMs` counts from the call's start, or from `fromMs` of its time. `Infinity` lifts it. */
  setDeadline(timeoutMs: number, fromMs?: number): void {
    if (this.held) this.clock.setDeadline(timeoutMs, fromMs);
  }

  /** Until `startClock`, no time passes for its deadline, or for its parent's. */
  stopClock(): void {
    this.clock.stop();
    this.parent?.stopClock();
  }

  startClock(): void {
    this.clock.start();
    this.parent?.startClock();
  }

  /** Aborts the call with a `Timeout` that names what it was waiting for. */
  timeOut(cause: string): void {
    const hint = this.timeoutHint?.() ?? "Allow more time, or try later.";
    this.abort(new Failure("Timeout", `${cause}, waiting for ${this.awaited}.`, hint, true));
  }

  /** Names what the call is waiting for from now on. */
  waitsFor(what: string): void {
    this.awaited = what;
  }

  /** `hint` is asked at a timeout, and may know a better hint than the usual one. */
  hintAtTimeout(hint: () => string | undefined): void {
    this.timeoutHint = hint;
  }

  /** A failure from now on names this response's status and wait. Without a status, it names none. */
  noteResponse(status?: number, retryAfter?: string): void {
    this.response = status ? { status, retryAfter } : undefined;
  }

  /** Its request has been sent. */
  noteSent(): void {
    this.awaited = "the server's reply";
    this.owner.onSent();
  }

  /** While a write may have happened, no failure is retryable. */
  noteWrite(mayHaveWritten = true): void {
    this.hasWritten = mayHaveWritten;
  }

  /** The result of this call if it fails with `error`. */
  resultOf(error: unknown): FailureResult {
    const { status, retryAfter } = this.response ?? {};
    const retry_after_ms = retryAfterMs(retryAfter, this.ports.now());
    const result = {
      ...toResult(error),
      ...(status && { status }),
      ...(retry_after_ms !== undefined && { retry_after_ms }),
      ...asFailure(error).details,
    };
    return this.hasWritten && result.retryable ? { ...result, retryable: false, hint: MAY_HAVE_WRITTEN } : result;
  }

  /** How much of a `max_body_bytes` of `wanted` the app and the host allow. */
  bodyCap(wanted: number): number {
    return Math.min(wanted, this.context.maxBodyBytes || Infinity, this.ports.limits.bodyBytes ?? Infinity);
  }

  /** How many of `wanted` bytes of text it may hold now. It is less only where the script heap is crowded. */
  workableBytes(wanted: number): number {
    return this.owner.workableBytes(wanted);
  }

  /** Throws if the call has to stop. For long work, during which no timer can run. */
  check(): void {
    this.clock.check();
    if (this.failure) throw this.failure;
  }

  abort(failure: Failure): void {
    if (this.failure) return;
    this.interrupt((this.failure = failure));
    this.owner.onAbort();
  }

  /** Aborts the call. One that is committed to a request gets its reply first, and sends no other. */
  cancel(): void {
    if (this.commitment) this.commitment.isCancelled = true;
    else this.abort(cancelled());
  }

  /** The reply to the request that is being sent must not be lost, so nothing but `timeoutMs` ends the wait. */
  commit(timeoutMs: number): void {
    this.commitment ??= { isCancelled: false };
    this.setDeadline(timeoutMs, this.elapsedMs);
  }

  /** Before another request. A cancellation that had to wait takes effect. */
  endCommitment(): void {
    if (this.commitment?.isCancelled) this.abort(cancelled());
    this.commitment = undefined;
  }

  /** Ends the present waits with a failure. Unlike `abort`, it lets the call go on. */
  interrupt(failure: Failure): void {
    for (const reject of this.waits.splice(0)) reject(failure);
  }

  /** Another call wants its place. True if it is a background request that gives way. */
  giveWay(): boolean {
    return this.owner.giveWay();
  }

  /** For `Background`. Its work fails, and its run starts that again later. */
  displace(): void {
    this.interrupt((this.displacement ??= cancelled()));
  }

  /** Closes `place` when the call stands aside or ends. */
  holdPlace(place: Closable): void {
    if (this.held) (this.places ??= []).push(place);
    else place.close();
  }

  /** Gives up its places, and the memory that it does not use, for a wait on something that may need them. */
  standAside(): void {
    if (!this.held) return;
    this.displacement &&= undefined;
    this.leavePlaces();
    this.lease.rest();
    this.owner.onAside();
  }

  /** Before it goes on after a pause. Gives a promise only if it has to wait for the script heap, or for its turn. */
  resume(): Promise<void> | undefined {
    if (this.failure) throw this.failure;
    return this.owner.resume();
  }

  /** Waits for `start` to settle, or for an abort. */
  wait<T>(what: string, start: (resolve: (value: T) => void, reject: (error: unknown) => void) => void): Promise<T> {
    this.awaited = what;
    return new Promise((resolve, reject) => {
      if (this.failure || this.displacement) throw this.failure ?? this.displacement;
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
    const queued = this.resume();
    if (queued) return queued.then(() => this.reserve(bytes, leastBytes));
    let onGranted: (() => void) | undefined;
    this.lease.reserve(bytes, () => onGranted?.());
    if (this.lease.isAtWork) return undefined;
    const patience = this.ports.startTimer(FULL_MEMORY_WAIT_MS, () => this.lease.settleFor(leastBytes));
    const granted = this.wait<void>("free memory", (resolve) => (onGranted = resolve));
    return granted.finally(() => patience.close()).then(() => this.resume());
  }

  /** Closes `resource` when the call ends, however it does; at once if it has. */
  hold<T extends Closable>(resource: T): T {
    if (this.held) this.held.push(resource);
    else notify(() => resource.close());
    return resource;
  }

  /** Forgets a resource that has been closed, so that a tool can make any number of requests. */
  release(resource: Closable): void {
    this.held &&= this.held.filter((it) => it !== resource);
  }

  /** From now on, all that is said about the call goes through `redact`. */
  redactWith(redact: ((text: string) => string) | undefined): void {
    this.redact = redact;
  }

  /** A secret has been masked in something that the call read or said. */
  get hasMasked(): boolean {
    return !!this.masked;
  }

  noteMasked(): void {
    this.masked = true;
  }

  /** `text` without the stored secrets. */
  shown(text: string): string {
    return this.redact ? this.redact(text) : text;
  }

  step(text: string): void {
    if (this.context.onStep && this.held) notify(this.context.onStep, this.shown(text), this.elapsedMs);
  }

  /** For the registry. Whatever the tool still tries is refused. */
  close(): void {
    const { held = [] } = this;
    this.clock.close();
    this.held = this.timeoutHint = undefined;
    this.interrupt((this.failure ??= cancelled()));
    while (held.length) notify(() => held.pop()?.close());
    this.leavePlaces();
  }

  private leavePlaces(): void {
    while (this.places?.length) this.places.pop()?.close();
  }
}
