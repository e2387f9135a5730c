import type { Run } from "../../../simulator/xsbug/watch";

export interface Verdict {
  passed: number;
  failed: number;
  /** What was skipped, and why. */
  skipped: string[];
  /** What to show when something failed. */
  details: string[];
  /** What the tests measured. */
  figures?: string[];
}

const CLOSING_LINE = /^suite: (\d+) passed, (\d+) failed$/;
const PROGRESS = /^(test: .*|skipped: .*|figure: .*|suite: .*|idle|[•✘ ]*(\(\d+ \/ \d+\))?)$/;

const isClosingLine = (line: string) => CLOSING_LINE.test(line);

/** An XS machine's last line. It follows the closing line, once the engine has looked for unhandled rejections. */
export const isIdleLine = (line: string) => line === "idle";

export function failure(why: string): Verdict {
  return { passed: 0, failed: 1, skipped: [], details: [why] };
}

/** Reads what test/shim/suite.ts printed. A run passes only by reaching its closing line with no fault on the way. */
export function judge({ lines, breaks, samples, abort, timedOut }: Run): Verdict {
  const [, passed = 0, failed = 0] = CLOSING_LINE.exec(lines.findLast(isClosingLine) ?? "")?.map(Number) ?? [];
  const marked = (mark: string) => lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(mark.length));
  const [skipped, figures] = [marked("skipped: "), marked("figure: ")];
  const details = lines.filter((line) => !PROGRESS.test(line));

  const lastTest = lines.findLast((line) => line.startsWith("test: "))?.slice("test: ".length);
  const where = lastTest === undefined ? "before the first test" : `in or after "${lastTest}"`;
  // The first sample is taken before the script starts.
  const heap = samples.slice(1).at(-1);
  const heapNote = heap ? ` (last heap sample: ${heap.chunkBytes} bytes of chunks, ${heap.slots} slots)` : "";

  let fault: string | undefined;
  if (abort !== undefined) fault = `Aborted ${where}: ${abort}${heapNote}`;
  else if (timedOut) fault = `Hung ${where}${heapNote}`;
  else if (breaks.length > 0) fault = `Stopped in the debugger: ${breaks[0]}`;
  else if (!lines.some(isClosingLine)) fault = `Ended early, ${where}: a promise never settled, or the process exited`;
  else if (passed + failed + skipped.length === 0) fault = "No test ran. Is `test.run()` missing?";

  if (fault === undefined) return { passed, failed, skipped, figures, details };
  return { passed, failed: failed + 1, skipped, figures, details: [...details, fault] };
}
