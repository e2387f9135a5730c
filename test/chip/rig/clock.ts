/** The chip's time, in milliseconds since it booted, and the driver's timers on it. */
export class Clock {
  now = 0;
  /** Counts the timers set, which every act of the network does. */
  activity = 0;
  private readonly timers = new Set<{ at: number; action(): void }>();

  /** Gives the function that cancels it. */
  after(delayMs: number, action: () => void) {
    const timer = { at: this.now + delayMs, action };
    this.timers.add(timer);
    this.activity++;
    return () => void this.timers.delete(timer);
  }

  get nextAt() {
    let soonest = Infinity;
    for (const { at } of this.timers) soonest = Math.min(soonest, at);
    return soonest;
  }

  runDue() {
    const due = [...this.timers].filter(({ at }) => at <= this.now).sort((a, b) => a.at - b.at);
    for (const timer of due) if (this.timers.delete(timer)) timer.action();
  }
}
