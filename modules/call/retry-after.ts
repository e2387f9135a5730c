import { isClockSet } from "../base/clock";

const SECONDS = /^\d{1,9}(\.\d+)?$/;
const HTTP_DATE = /^\w{3}, (\d\d) (\w{3}) (\d{4}) (\d\d):(\d\d):(\d\d) GMT$/;
const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

/** The wait that a `Retry-After` asks for, as seconds or as a date. Undefined if it is neither. */
export function retryAfterMs(value: string | undefined, now: number): number | undefined {
  if (!value) return undefined;
  if (SECONDS.test(value)) return Math.round(Number(value) * 1000);
  const date = HTTP_DATE.exec(value);
  const month = date ? MONTHS.indexOf(date[2]) / 3 : -1;
  if (!date || !Number.isInteger(month) || month < 0 || !isClockSet(now)) return undefined;
  const [day, , year, hours, minutes, seconds] = date.slice(1).map(Number);
  return Math.max(0, Date.UTC(year, month, day, hours, minutes, seconds) - now);
}
