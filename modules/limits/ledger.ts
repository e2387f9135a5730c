// What has been spent, in NVS, so that a restart does not refill a limit.
import { isClockSet } from "../base/clock";
import { Failure } from "../base/failure";
import type { Ports } from "../base/ports";
import { MEASURES } from "../policy/limits";

export const DEVICE_KEY = "http_used";
export const MAX_LAYER_RECORDS = 16;

/** One period of one set of limits. */
export interface Period {
  /** A hash of the layer's name and its parents'. */
  readonly owner: number;
  /** When it ends, in milliseconds since 1970; 0 if the clock was not set. */
  readonly until: number;
  /** How long it had to go when this was written. */
  readonly leftMs: number;
  /** For each of `MEASURES`: at least what has been spent. */
  readonly counts: number[];
}

const RECORD = /^\d{1,16}( \d{1,16}){6}$/;

export function formatPeriod({ owner, until, leftMs, counts }: Period): string {
  return [owner, until, leftMs, ...counts].map(Math.ceil).join(" ");
}

export function parsePeriod(text: string): Period | undefined {
  if (!RECORD.test(text)) return undefined;
  const [owner, until, leftMs, ...counts] = text.split(" ").map(Number);
  return { owner, until, leftMs, counts };
}

export function noCounts(): number[] {
  return MEASURES.map(() => 0);
}

/** FNV-1a. Two layers with one hash would share their counts, which errs on the strict side. */
export function ownerOf(path: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

export class Ledger {
  private readonly bootedAt: number;

  constructor(
    readonly ports: Ports,
    private readonly namespace: string,
  ) {
    this.bootedAt = ports.ticks();
  }

  read(key: string): string {
    return this.ports.settings.get(this.namespace, key) ?? "";
  }

  write(key: string, text: string): void {
    this.ports.settings.set(this.namespace, key, text);
  }

  /** Without a clock, only the time since boot is known to have passed. */
  timeLeft({ until, leftMs }: Period): number {
    const now = this.ports.now();
    return until && isClockSet(now) ? Math.min(leftMs, until - now) : leftMs - (this.ports.ticks() - this.bootedAt);
  }

  /** The key that has this layer's record, or else one that is not `taken` and whose period is over. */
  keyFor(owner: number, taken: readonly string[]): string {
    let free: string | undefined;
    for (let slot = 0; slot < MAX_LAYER_RECORDS; slot++) {
      const key = `${DEVICE_KEY}_${slot}`;
      if (taken.includes(key)) continue;
      const period = parsePeriod(this.read(key));
      if (period?.owner === owner) return key;
      if (!period || this.timeLeft(period) <= 0) free ??= key;
    }
    if (free) return free;
    const message = `The limits of ${MAX_LAYER_RECORDS} other layers are being counted, which is all that the device can.`;
    throw new Failure("RateLimited", message, "Try later.", true);
  }
}
