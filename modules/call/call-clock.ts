import { invalidInput } from "../base/failure";
import type { Closable, Ports } from "../base/ports";

/** The most that a timer takes on every host. */
const MAX_TIMEOUT_MS = 0x7fffffff;

export function checkTimeout(name: string, ms: unknown): void {
  if (ms === undefined || (typeof ms === "number" && ms >= 1 && ms <= MAX_TIMEOUT_MS)) return;
  throw invalidInput(`${name} must be a number from 1 to ${MAX_TIMEOUT_MS}.`);
}

/** The time that a call has taken, and its deadline. Both stand still during a wait that is not the call's own doing. */
export class CallClock implements Closable {
  private startedAt: number;
  /** When the deadline is, in `elapsedMs`. */
  private dueMs = Infinity;
  private timeoutMs = 0;
  private timer: Closable | undefined = undefined;
  declare private stopped?: { readonly at: number; count: number };

  constructor(
    private readonly ports: Ports,
    private readonly call: { timeOut(cause: string): void },
  ) {
    this.startedAt = ports.ticks();
  }

  get elapsedMs(): number {
    return (this.stopped?.at ?? this.ports.ticks()) - this.startedAt;
  }

  /** Replaces the deadline by one that is `timeoutMs` after the call's start, or after `fromMs` of its time. */
  setDeadline(timeoutMs: number, fromMs = 0): void {
    this.timeoutMs = timeoutMs;
    this.dueMs = fromMs + timeoutMs;
    this.arm();
  }

  /** For long work, during which no timer can run. */
  check(): void {
    if (this.elapsedMs >= this.dueMs) this.expire();
  }

  /** It runs again after as many calls of `start`. */
  stop(): void {
    (this.stopped ??= { at: this.ports.ticks(), count: 0 }).count++;
    this.arm();
  }

  start(): void {
    const { stopped } = this;
    if (!stopped || --stopped.count) return;
    this.startedAt += this.ports.ticks() - stopped.at;
    this.stopped = undefined;
    this.arm();
  }

  /** Lifts the deadline. */
  close(): void {
    this.setDeadline(Infinity);
  }

  private arm(): void {
    this.timer?.close();
    this.timer = undefined;
    if (this.stopped || this.dueMs === Infinity) return;
    this.timer = this.ports.startTimer(Math.max(0, Math.ceil(this.dueMs - this.elapsedMs)), () => this.expire());
  }

  private expire(): void {
    this.call.timeOut(`Timed out after ${this.timeoutMs} ms`);
  }
}
