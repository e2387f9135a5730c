import type { DeviceEvent } from "../simulator/session";
import { type Io, printable } from "./io";

/** A transfer that ends sooner than this gets no bar. */
const QUIET_MS = 300;
const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function progressLine(bytes: number, total?: number): string {
  if (!total) return formatBytes(bytes);
  const share = Math.min(1, bytes / total);
  const bar = "#".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, ".");
  return `[${bar}] ${Math.floor(share * 100)}% ${formatBytes(bytes)} of ${formatBytes(total)}`;
}

/** Shows a call's steps, and on a terminal its progress, on stderr. It uses no colour. */
export class Reporter {
  /** The members of a console request that ask for these events. */
  readonly wanted: { steps?: boolean; progress?: boolean };
  private firstProgressAt?: number;
  private drawn = false;

  constructor(
    private readonly io: Io,
    verbose?: boolean,
  ) {
    this.wanted = { steps: verbose, progress: io.stderr.isTTY && io.env.TERM !== "dumb" };
  }

  readonly show = (event: DeviceEvent): void => {
    if (event.type === "step") {
      this.clear();
      this.io.stderr.write(`${String(event.ms).padStart(6)} ms  ${printable(event.text)}\n`);
    } else if (Date.now() - (this.firstProgressAt ??= Date.now()) >= QUIET_MS) {
      const width = (this.io.stderr.columns || 80) - 1;
      this.io.stderr.write(CLEAR_LINE + progressLine(event.bytes, event.total).slice(0, width));
      this.drawn = true;
    }
  };

  clear(): void {
    if (this.drawn) this.io.stderr.write(CLEAR_LINE);
    this.drawn = false;
  }
}
