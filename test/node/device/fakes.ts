import type { Settings } from "../../../modules/base/ports";

/** Timers that run only when the test moves time. */
export class FakeTime {
  now = 0;
  private readonly timers = new Set<{ at: number; callback: () => void }>();

  readonly startTimer = (delayMs: number, callback: () => void) => {
    const timer = { at: this.now + delayMs, callback };
    this.timers.add(timer);
    return { close: () => void this.timers.delete(timer) };
  };

  get pending() {
    return this.timers.size;
  }

  async advance(ms: number) {
    const end = this.now + ms;
    for (;;) {
      await new Promise(setImmediate);
      const [next] = [...this.timers].sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      this.timers.delete(next);
      this.now = next.at;
      next.callback();
    }
    this.now = end;
  }
}

/** The namespace `app`. A value that is an `Error` cannot be read; `failing` names a key that cannot be written. */
export function fakeSettings(values: Record<string, string | Error>, failing?: string): Settings {
  return {
    get(namespace, key) {
      const value = namespace === "app" ? values[key] : undefined;
      if (value instanceof Error) throw value;
      return value;
    },
    set(_namespace, key, value) {
      if (key === failing) throw new Error("NVS is full");
      values[key] = value;
    },
    remove: (_namespace, key) => void delete values[key],
  };
}
