/** A state that can be waited for. All who wait share one promise, so waiting takes no more memory as it goes on. */
export class Condition {
  private promise?: Promise<void>;
  private resolve?: () => void;

  constructor(private readonly holds: () => boolean) {}

  wait(): Promise<void> {
    if (this.holds()) return Promise.resolve();
    return (this.promise ??= new Promise((resolve) => (this.resolve = resolve)));
  }

  /** Called when the state may have changed. */
  check(): void {
    if (!this.holds()) return;
    this.resolve?.();
    this.promise = this.resolve = undefined;
  }
}
