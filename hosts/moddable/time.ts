import { messageOf } from "porthole/base/failure";
import type { Closable } from "porthole/base/ports";
import Time from "time";
import Timer from "timer";

/** Runs a callback on behalf of native code, where an exception that got out would abort the machine. */
export function contain(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    trace(`porthole: a callback threw: ${messageOf(error)}\n`);
  }
}

export function startTimer(delayMs: number, callback: () => void): Closable {
  // The SDK takes a 32-bit integer, and ignores the clearing of a timer that has fired.
  const delay = delayMs > 0x7fffffff ? 0x7fffffff : delayMs > 0 ? Math.ceil(delayMs) : 0;
  const timer = Timer.set(() => contain(callback), delay);
  return { close: () => Timer.clear(timer) };
}

/** `Time.ticks` wraps at 32 bits on the chip and is the wall clock on Linux, so only its steps forward are added up. */
export function createTicks(): () => number {
  let last = Time.ticks;
  let total = 0;
  return () => {
    const current = Time.ticks;
    total += Math.max((current - last) | 0, 0);
    last = current;
    return total;
  };
}
