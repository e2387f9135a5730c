// When a device asks next. Every wait has a random part, so that devices that start together do not ask together.
const HOUR_MS = 3_600_000;
const INTERVAL_MS = 6 * HOUR_MS;
/** A device asks up to this much before its six hours are over. */
const INTERVAL_SPREAD_MS = HOUR_MS / 2;
const BOOT_SPREAD_MS = 30_000;
const FIRST_RETRY_MS = 60_000;
/** `Retry-After` is not signed, so it cannot keep a device away for longer than this. */
const MAX_RETRY_AFTER_MS = 24 * HOUR_MS;

/** After a power cut, all the boards in a building come up at once. */
export function bootDelayMs(): number {
  return Math.floor(Math.random() * BOOT_SPREAD_MS);
}

/** The wait after `failures` in a row, of which the last may have come with a `Retry-After`. */
export function nextDelayMs(failures: number, retryAfterMs = 0): number {
  const chance = Math.random();
  const usualMs = INTERVAL_MS - chance * INTERVAL_SPREAD_MS;
  if (!failures) return Math.floor(usualMs);
  const backoffMs = Math.min(usualMs, FIRST_RETRY_MS * 2 ** (failures - 1) * (1 + chance));
  return Math.floor(Math.max(backoffMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) * (1 + chance / 4)));
}
