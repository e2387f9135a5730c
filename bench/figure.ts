export type Unit = "bytes" | "×" | "ms" | "steps" | "instructions";

export interface Figure {
  readonly label: string;
  readonly value: number;
  readonly unit: Unit;
  /** The most that `value` should be. */
  readonly target?: number;
  readonly note?: string;
}

export interface Options {
  readonly fetchPeer?: string;
  readonly downloadPeer?: string;
  readonly chipBuild?: string;
  readonly debugBuild?: string;
  readonly only?: string;
  readonly profile?: boolean;
  readonly updateBaseline?: boolean;
}

/** Throws `Skipped` when something that it needs is not on this machine. */
export type Row = (options: Options) => AsyncGenerator<Figure>;

export const isChosen = ({ only = "" }: Options, label: string): boolean => label.includes(only);

export class Skipped extends Error {}

export const KB = 1024;
export const MB = 1024 * KB;

export function formatValue(value: number, unit: Unit): string {
  if (unit === "bytes") return value < 10 * MB ? `${(value / KB).toFixed(1)} KB` : `${Math.round(value / MB)} MB`;
  if (unit === "instructions") return value < 1e6 ? `${Math.round(value / 1e3)}K` : `${(value / 1e6).toFixed(1)}M`;
  if (unit === "×") return `${value.toFixed(2)}×`;
  return `${unit === "ms" ? Number(value.toPrecision(3)) : value} ${unit}`;
}

export function formatFigure({ label, value, unit, target, note = "" }: Figure): string {
  const verdict = target === undefined ? "" : `${value <= target ? "met" : "MISSED"} ≤ ${formatValue(target, unit)}`;
  return `  ${label.padEnd(54)} ${formatValue(value, unit).padStart(13)}  ${verdict.padEnd(19)} ${note}`.trimEnd();
}

/** One CPU time against another, with both in the note. */
export function ratio(label: string, ms: number, peerMs: number): Figure {
  const note = `${formatValue(ms, "ms")} against ${formatValue(peerMs, "ms")}`;
  return { label, value: ms / peerMs, unit: "×", note };
}
