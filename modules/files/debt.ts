import { isClockSet } from "../base/clock";
import type { Ports } from "../base/ports";

/** Wear, as the time until it is forgiven. It is kept in NVS once the clock is set, so a restart forgives nothing. */
export class Debt {
  /** On the clock of `ticks`. */
  private forgivenAt = 0;

  /** A stored time that is over `mostMs` away was written by a wrong clock, and counts for nothing. */
  constructor(
    private readonly ports: Ports,
    private readonly namespace: string,
    private readonly key: string,
    private readonly mostMs: number,
  ) {}

  get owedMs(): number {
    return Math.max(0, this.forgivenAt - this.ports.ticks(), this.storedMs());
  }

  /** Never throws. */
  owe(owedMs: number): void {
    const { ports } = this;
    this.forgivenAt = ports.ticks() + owedMs;
    try {
      if (isClockSet(ports.now())) ports.settings.set(this.namespace, this.key, `${Math.floor(ports.now() + owedMs)}`);
    } catch {
      // The count in memory holds until a restart.
    }
  }

  private storedMs(): number {
    const { ports } = this;
    try {
      const leftMs = Number(ports.settings.get(this.namespace, this.key)) - ports.now();
      return leftMs <= this.mostMs ? leftMs : 0;
    } catch {
      return 0;
    }
  }
}
