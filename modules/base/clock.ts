/** The start of 2026. A chip boots in 1970. */
const EARLIEST_TIME_MS = 1_767_225_600_000;

/** Whether a clock that reads `timeMs` has been set: the one rule for certificates, time servers and `status`. */
export function isClockSet(timeMs: number): boolean {
  return timeMs >= EARLIEST_TIME_MS;
}
