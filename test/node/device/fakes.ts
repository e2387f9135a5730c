import type { Closable, Settings } from "../../../modules/base/ports";
import type { OnFound } from "../../../modules/device/scan";
import type { OpenRadio, Radio } from "../../../modules/device/station";

const JOIN_MS = 2000;
const SCAN_MS = 2500;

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

export interface AccessPoint {
  ssid: string | Uint8Array;
  rssi?: number;
  /** An open network has none. */
  password?: string;
  givesNoAddress?: boolean;
}

/** A radio among `accessPoints`. As an ESP32's, it cannot scan and join at once. */
export class FakeRadio implements Radio {
  readonly joins: string[] = [];
  scans = 0;
  private current: ReturnType<Radio["state"]> = "down";
  private joining?: Closable;
  private isScanning = false;
  private onChanged = () => {};

  constructor(
    private readonly time: FakeTime,
    readonly accessPoints: AccessPoint[],
  ) {}

  readonly open: OpenRadio = (onChanged) => ((this.onChanged = onChanged), this);

  state() {
    return this.current;
  }

  describe() {
    return {};
  }

  join(ssid: string, password: string) {
    if (this.isScanning) throw new Error("The join has cut a scan short.");
    this.joins.push(ssid);
    this.current = "joining";
    const found = this.accessPoints.find((it) => it.ssid === ssid && (it.password ?? "") === password);
    this.joining = this.time.startTimer(JOIN_MS, () => {
      this.joining = undefined;
      if (!found?.givesNoAddress) this.current = found ? "up" : "down";
      this.onChanged();
    });
  }

  leave() {
    this.joining?.close();
    this.joining = undefined;
    this.current = "down";
  }

  scan(onFound: OnFound, onDone: () => void) {
    if (this.joining || this.isScanning) throw new Error("scan failed");
    this.isScanning = true;
    this.scans++;
    this.time.startTimer(SCAN_MS, () => {
      this.isScanning = false;
      for (const { ssid, rssi = -50, password } of this.accessPoints) onFound(Buffer.from(ssid), rssi, !!password);
      onDone();
    });
  }
}
