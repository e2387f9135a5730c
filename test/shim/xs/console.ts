// `trace` goes to xsbug, or to the listener that stands in for it.
declare function trace(text: string): void;

/** uvu marks each finished test with one of these. */
const PROGRESS_MARK = /^[•✘]$/;
const COLOUR = /\x1b\[\d+m/g;

function log(...values) {
  const text = values.map(String).join(" ").replace(COLOUR, "").trim();
  if (!PROGRESS_MARK.test(text)) trace(`${text}\n`);
}

Object.assign(globalThis, { console: { log, warn: log, error: log } });
