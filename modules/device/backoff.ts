const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 60_000;

/** The wait before the next attempt, after `failures` in a row. */
export function backoffMs(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS);
}
