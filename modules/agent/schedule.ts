// When a prompt that repeats is due.
import { invalidInput, quote } from "../base/failure";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const PERIOD = /^(?:every +?)?([1-9]\d{0,3}) *?(?:(m|mins?|minutes?)|h|hours?)$/;
const DAILY = /^([01]?\d|2[0-3]):([0-5]\d) *?(?:z|utc)?(?:([+-])(0?\d|1[0-4])(?::?([0-5]\d))?)?$/;

function spanMs(hours = "0", minutes = "0"): number {
  return Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS;
}

function latest(nowMs: number, periodMs: number, startMs: number): number {
  return Math.floor((nowMs - startMs) / periodMs) * periodMs + startMs;
}

/**
 * The latest time, up to `nowMs`, that `when` names. It is a period such as `30m` or `6h`, counted from midnight UTC
 * of 1970, or a time of day such as `07:00` (UTC) or `07:00+01:00`. Throws `InvalidInput` for anything else.
 */
export function lastDue(when: string, nowMs: number): number {
  const text = when.trim().toLowerCase();
  const period = PERIOD.exec(text);
  if (period) return latest(nowMs, Number(period[1]) * (period[2] ? MINUTE_MS : HOUR_MS), 0);
  const daily = DAILY.exec(text);
  if (!daily) {
    const hint = "Give a period such as 30m or 6h, or a time of day such as 07:00 or 07:00+01:00.";
    throw invalidInput(`${quote(when)} is not a schedule.`, hint);
  }
  const offsetMs = (daily[3] === "-" ? -1 : 1) * spanMs(daily[4], daily[5]);
  return latest(nowMs, DAY_MS, spanMs(daily[1], daily[2]) - offsetMs);
}
