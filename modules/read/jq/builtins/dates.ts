// Dates are in UTC. A broken-down time is [year, month from 0, day, hour, minute, second, weekday, day of the year from 0].
import { quote } from "../../../base/failure";
import { FilterError, unsupported } from "../errors";
import { ARRAY, type Heap, NUMBER, type Ref, STRING } from "../values/heap";
import { newNumber, numberOf } from "../values/numbers";
import { excerptOf, MAX_EXCERPT_BYTES, newString } from "../values/strings";
import { arrayOf, expectNumber, expectStrings, expectTag } from "../values/values";
import type { Natives } from "./builtin";

const DAYS = Object.freeze("Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" "));
const MONTHS = Object.freeze(
  "January February March April May June July August September October November December".split(" "),
);
/** The directives that are a number: year to second, in the order of a broken-down time. */
const NUMERIC = "YmdHMS";
const LEAST = Object.freeze([0, 1, 1, 0, 0, 0]);
const MOST = Object.freeze([9999, 12, 31, 23, 59, 61]);
const SHORTHANDS = "FTRDh";
const LONGHANDS = Object.freeze(["%Y-%m-%d", "%H:%M:%S", "%H:%M", "%m/%d/%y", "%b"]);
const ZONE_OFFSET = /^(?:Z|[-+](?:0\d|1[0-4])(?::?[0-5]\d)?)(?![\d:])/;

function breakDown(seconds: number): number[] {
  const date = new Date(Math.trunc(seconds) * 1000);
  const year = date.getUTCFullYear();
  if (!(year >= 1000 && year <= 9999))
    throw unsupported("a date outside the years 1000 to 9999 (are these milliseconds?)");
  const dayOfYear = Math.floor((date.getTime() - Date.UTC(year, 0)) / 86_400_000);
  const second = date.getUTCSeconds() + (seconds - Math.floor(seconds));
  return [
    year,
    date.getUTCMonth(),
    date.getUTCDate(),
    date.getUTCHours(),
    date.getUTCMinutes(),
    second,
    date.getUTCDay(),
    dayOfYear,
  ];
}

function secondsOf(heap: Heap, what: string, time: Ref): number {
  if (heap.lengthOf(expectTag(heap, what, time, ARRAY)) < 6) throw unsupported(`${what} of fewer than six numbers`);
  const parts: number[] = [];
  for (let at = 0; at < Math.min(8, heap.lengthOf(time)); at++)
    parts.push(expectNumber(heap, what, heap.field(time, at)));
  const seconds = Date.UTC(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]) / 1000;
  if (parts[0] < 1000 || !(seconds >= 0 || seconds < -2)) throw unsupported(`${what} of such a date`);
  return seconds;
}

function timeToArray(heap: Heap, time: readonly number[]): Ref {
  const numbers: Ref[] = [];
  for (const part of time) numbers.push(newNumber(heap, part));
  return arrayOf(heap, numbers);
}

function shortText(heap: Heap, text: Ref): string {
  if (heap.lengthOf(text) > MAX_EXCERPT_BYTES) throw unsupported(`a date or format of over ${MAX_EXCERPT_BYTES} bytes`);
  return excerptOf(heap, text);
}

/** A format, with its shorthands written out. */
function piecesOf(heap: Heap, format: Ref): string {
  let rest = shortText(heap, format);
  let pieces = "";
  while (rest) {
    const length = rest[0] === "%" ? 2 : 1;
    pieces += (length > 1 && LONGHANDS[SHORTHANDS.indexOf(rest[1] ?? "%")]) || rest.slice(0, length);
    rest = rest.slice(length);
  }
  heap.meter.spend(pieces.length);
  return pieces;
}

function padded(value: number, width = 2, filler = "0"): string {
  return String(Math.floor(value)).padStart(width, filler);
}

function formatDirective(letter: string, time: readonly number[], seconds: number): string {
  const numeric = NUMERIC.indexOf(letter);
  if (numeric >= 0) return padded(time[numeric] + (letter === "m" ? 1 : 0));
  if (letter === "a" || letter === "A") return DAYS[time[6]].slice(0, letter === "a" ? 3 : undefined);
  if (letter === "b" || letter === "B") return MONTHS[time[1]].slice(0, letter === "b" ? 3 : undefined);
  if (letter === "y") return padded(time[0] % 100);
  if (letter === "e") return padded(time[2], 2, " ");
  if (letter === "j") return padded(time[7] + 1, 3);
  if (letter === "I") return padded(time[3] % 12 || 12);
  if (letter === "p") return time[3] < 12 ? "AM" : "PM";
  if (letter === "u" || letter === "w") return String(time[6] || (letter === "u" ? 7 : 0));
  if (letter === "s") return String(Math.trunc(seconds));
  if (letter === "z" || letter === "%") return letter === "z" ? "+0000" : "%";
  throw unsupported(`%${letter} in a date's format`);
}

function formatTime(heap: Heap, input: Ref, format: Ref): Ref {
  const seconds = heap.tagOf(input) === NUMBER ? numberOf(heap, input) : secondsOf(heap, "strftime", input);
  const time = breakDown(seconds);
  const pieces = piecesOf(heap, expectTag(heap, "strftime", format, STRING));
  let text = "";
  for (let at = 0; at < pieces.length; at++) {
    text += pieces[at] === "%" ? formatDirective(pieces[++at] ?? " ", time, seconds) : pieces[at];
  }
  return newString(heap, text);
}

/** Reads a date from the start of `rest`, a directive at a time. Each method says whether the text fitted. */
class DateReader {
  readonly time = [NaN, NaN, NaN, 0, 0, 0];
  weekday: number | undefined = undefined;

  constructor(public rest: string) {}

  literal(char: string): boolean {
    if (!char.trim()) this.rest = this.rest.trimStart();
    return !char.trim() || (this.rest[0] === char && this.advance(1));
  }

  directive(letter: string): boolean {
    if (NUMERIC.includes(letter)) return this.number(NUMERIC.indexOf(letter));
    if (letter === "e") return this.number(2);
    if (letter === "b" || letter === "B") return (this.time[1] = this.name(MONTHS) + 1) > 0;
    if (letter === "a" || letter === "A") return (this.weekday = this.name(DAYS)) >= 0;
    // As in jq, an offset is read and then has no effect.
    const zone = letter === "z" && ZONE_OFFSET.exec(this.rest);
    if (zone) return this.advance(zone[0].length);
    if (letter === "Z" && (this.rest === "GMT" || this.rest === "UTC")) return this.advance(3);
    throw unsupported(`%${letter} for this date`);
  }

  /** Takes digits for as long as the number can stay in range. */
  private number(field: number): boolean {
    const rest = this.rest.trimStart();
    let length = 0;
    let value = 0;
    while (length < (field ? 2 : 4) && value * 10 <= MOST[field] && rest[length] >= "0" && rest[length] <= "9") {
      value = value * 10 + Number(rest[length++]);
    }
    this.time[field] = value;
    this.rest = rest.slice(length);
    return length > 0 && value >= LEAST[field] && value <= MOST[field];
  }

  private name(names: readonly string[]): number {
    const rest = this.rest.toLowerCase();
    for (let index = 0; index < names.length; index++) {
      const name = names[index].toLowerCase();
      if (rest.startsWith(name.slice(0, 3)) && this.advance(rest.startsWith(name) ? name.length : 3)) return index;
    }
    return -1;
  }

  private advance(length: number): true {
    this.rest = this.rest.slice(length);
    return true;
  }
}

function parseTime(heap: Heap, input: Ref, format: Ref): Ref {
  expectStrings(heap, "strptime", input, format);
  const pieces = piecesOf(heap, format);
  const reader = new DateReader(shortText(heap, input));
  let fits = true;
  for (let at = 0; fits && at < pieces.length; at++) {
    fits = pieces[at] === "%" ? reader.directive(pieces[++at] ?? " ") : reader.literal(pieces[at]);
  }
  if (!fits || reader.rest[0]?.trim()) {
    throw new FilterError(`the date ${quote(excerptOf(heap, input))} does not fit the format ${quote(pieces)}`);
  }
  const { time } = reader;
  const day = Date.UTC(time[0], --time[1], time[2]) / 1000;
  if (reader.rest || Number.isNaN(day)) throw unsupported("a date with text after it, or without year, month and day");
  const calendar = breakDown(day);
  if (calendar[0] !== time[0] || calendar[2] !== time[2]) throw unsupported("a day that the calendar lacks");
  return timeToArray(heap, [...time, reader.weekday ?? calendar[6], calendar[7]]);
}

export const DATE_METHODS: Natives = Object.freeze({
  "gmtime/0": (heap, seconds) => timeToArray(heap, breakDown(expectNumber(heap, "gmtime", seconds))),
  "mktime/0": (heap, time) => newNumber(heap, secondsOf(heap, "mktime", time)),
  "strftime/1": formatTime,
  "strptime/1": parseTime,
} satisfies Natives);
