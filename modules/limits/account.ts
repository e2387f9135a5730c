import { isClockSet } from "../base/clock";
import { Failure } from "../base/failure";
import { type Limits, type Measure, MEASURES, type Usage } from "../policy/limits";
import { formatPeriod, type Ledger, noCounts, parsePeriod } from "./ledger";

/** A limit is written to NVS ahead of its use, in steps: so many at most in a period, and about one a minute. */
const MAX_STEPS = 32;
const STEP_MS = 60_000;

/** The counts of one set of limits. A period starts with the first thing spent. */
export class Account {
  private used = noCounts();
  /** What NVS would make of `used` after a power cut: never less. */
  private covered = noCounts();
  private endsAt = -Infinity;
  /** The record as it was last read or written, and until when it covers periods that are shorter than a step. */
  private record = "";
  private coveredUntil = -Infinity;

  constructor(
    private readonly ledger: Ledger,
    readonly key: string,
    readonly owner: number,
    readonly name: string,
    public limits: Limits,
  ) {}

  get leftMs(): number {
    return Math.max(0, Math.ceil(this.endsAt - this.ledger.ports.ticks()));
  }

  private get periodMs(): number {
    return this.limits.per_seconds * 1000;
  }

  /** Takes over what an earlier boot, or another program on the same virtual device, has written. */
  load(): void {
    const { ledger, periodMs } = this;
    const now = ledger.ports.ticks();
    const record = ledger.read(this.key);
    const period = parsePeriod(record);
    this.endsAt = Math.min(this.endsAt, now + periodMs);
    if (record === this.record) return;
    this.record = record;
    this.coveredUntil = -Infinity;
    const isOurs = period?.owner === this.owner;
    // A damaged record of the device's might have said anything.
    const isDamaged = !!record && !period && !this.owner;
    this.covered = isOurs ? period.counts : MEASURES.map((it) => (isDamaged && this.limits[it]) || 0);
    this.used = this.covered.slice();
    this.endsAt = now + (isOurs ? Math.min(periodMs, ledger.timeLeft(period)) : isDamaged ? periodMs : 0);
    if (isDamaged) this.store(this.used);
  }

  require(measure: Measure, amount: number): void {
    const { leftMs, limits } = this;
    const limit = limits[measure] ?? Infinity;
    if ((leftMs && this.used[MEASURES.indexOf(measure)]) + amount <= limit) return;
    const rule = `the ${this.name}'s limit of ${measure}=${limit} in ${limits.per_seconds} seconds`;
    if (amount > limit) {
      throw new Failure("RateLimited", `This is more than ${rule}.`, "Only the device's owner can raise it.");
    }
    const hint = `Wait ${Math.ceil(leftMs / 1000)} seconds. An earlier try will be refused.`;
    const failure = new Failure("RateLimited", `This would pass ${rule}.`, hint, true);
    failure.details = { retry_after_ms: leftMs };
    throw failure;
  }

  /** Counts as much of `amount` as the limit has room for. Throws, and counts nothing, if NVS cannot be written. */
  add(measure: Measure, amount: number): void {
    const limit = this.limits[measure];
    if (limit === undefined) return;
    if (!this.leftMs) this.startPeriod();
    const index = MEASURES.indexOf(measure);
    const total = Math.max(this.used[index], Math.min(limit, this.used[index] + amount));
    if (total > this.covered[index]) {
      // A virtual device does not wear out, and others that run on it should see each call.
      const isExact = this.ledger.ports.instance && !measure.endsWith("bytes");
      const step = isExact ? 1 : Math.ceil(limit * Math.max(1 / MAX_STEPS, STEP_MS / this.periodMs));
      const ahead = Math.min(limit, total + step - 1);
      this.store(
        this.covered.map((count, at) => (at === index ? ahead : count)),
        !isExact && this.periodMs < STEP_MS ? STEP_MS : 0,
      );
    }
    this.used[index] = total;
  }

  /** Gives back what was written ahead and not spent. */
  settle(): void {
    this.load();
    if (this.leftMs && this.used.some((count, at) => count !== this.covered[at])) this.store(this.used.slice());
  }

  usage(): Usage {
    const { name, limits, leftMs } = this;
    const used: Partial<Record<Measure, number>> = {};
    MEASURES.forEach((measure, at) => limits[measure] === undefined || (used[measure] = leftMs && this.used[at]));
    return { name, limits, used, resets_in_ms: leftMs };
  }

  private startPeriod(): void {
    this.endsAt = this.ledger.ports.ticks() + this.periodMs;
    this.used = noCounts();
    if (this.endsAt > this.coveredUntil) this.covered = noCounts();
  }

  /** With `extraMs`, the record also stands for the short periods that follow. */
  private store(counts: number[], extraMs = 0): void {
    const { ports } = this.ledger;
    const leftMs = this.leftMs + extraMs;
    const until = isClockSet(ports.now()) ? ports.now() + leftMs : 0;
    const record = formatPeriod({ owner: this.owner, until, leftMs: extraMs ? this.periodMs : leftMs, counts });
    this.ledger.write(this.key, record);
    this.record = record;
    this.covered = counts.slice();
    this.coveredUntil = this.endsAt + extraMs;
  }
}
