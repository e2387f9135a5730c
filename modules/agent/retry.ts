// What keeps an agent going when a request fails or the network is away. These use callbacks, since each async function
// that waits holds about 50 slots of a chip's heap.
import { asFailure, type Failure, toResult } from "../base/failure";
import { backoffMs } from "../device/backoff";
import type { Device } from "../device/device";

/** The longest wait that a server can ask for and get. */
export const MAX_WAIT_MS = 300_000;

/** Writes a failure to the console. */
export function report(device: Device, error: unknown): void {
  void device.announce({ type: "error", ...toResult(error) });
}

/** Each attempt waits for the network first, so that an outage uses up no tries. */
class Attempts<T> {
  private failures = 0;

  constructor(
    private readonly device: Device,
    private readonly attempt: () => T | Promise<T>,
    private readonly onSuccess: (value: T) => void,
    private readonly mayRetry?: (failure: Failure, tries: number) => boolean,
    private readonly onFailure?: (failure: Failure) => void,
  ) {}

  start(delayMs: number, failures = 0): void {
    this.failures = failures;
    this.device.porthole.ports.startTimer(delayMs, () => void this.device.online().then(() => this.run()));
  }

  private run(): void {
    try {
      Promise.resolve(this.attempt()).then(this.onSuccess, (error) => this.fail(asFailure(error)));
    } catch (error) {
      this.fail(asFailure(error));
    }
  }

  private fail(failure: Failure): void {
    report(this.device, failure);
    const tries = this.failures + 1;
    if (this.mayRetry?.(failure, tries) === false) return this.onFailure?.(failure);
    this.start(Math.max(Math.min(failure.retry_after_ms ?? 0, MAX_WAIT_MS), backoffMs(this.failures)), tries);
  }
}

/** Repeats `attempt` until it succeeds, or `mayRetry` says no. Each failure is written to the console. */
export function retrying<T>(
  device: Device,
  attempt: () => T | Promise<T>,
  mayRetry: (failure: Failure, tries: number) => boolean,
): Promise<T> {
  return new Promise((resolve, reject) => new Attempts(device, attempt, resolve, mayRetry, reject).start(0));
}

/**
 * Runs `step` again and again while the device is online, each time `restMs` after the last has ended. A failure is written
 * to the console, and the next step waits longer.
 */
export function forever(device: Device, step: () => unknown, restMs = 0): void {
  const attempts: Attempts<unknown> = new Attempts(device, step, () => attempts.start(restMs));
  attempts.start(0);
}

export function pause({ porthole }: Device, ms: number): Promise<void> {
  return new Promise((resolve) => porthole.ports.startTimer(ms, resolve));
}
