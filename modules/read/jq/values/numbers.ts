// A number is a small integer, or the digits that a document or filter wrote, or a double that was worked out.
import { unsupported } from "../errors";
import { fromSmall, type Heap, NONE, NUMBER, type Ref, small, SMALL_LIMIT } from "./heap";
import { appendAscii } from "./strings";

export const MAX_NUMBER_CHARS = 256;

/** A double's record has a zero byte, which no digits have, and then its eight. */
const DOUBLE_BYTES = 9;
/** Up to this many digits, and their power of ten, are exact in a double, so one division rounds rightly. */
const EXACT_DIGITS = 15;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** `digits`, which has no leading zeros, times ten to the `exponent`. */
interface Decimal {
  readonly sign: string;
  readonly digits: string;
  readonly exponent: number;
}

export function numberTooLong(): Error {
  return unsupported(`a number of more than ${MAX_NUMBER_CHARS} characters`);
}

export function newNumber(heap: Heap, value: number): Ref {
  if ((value | 0) === value && value >= -SMALL_LIMIT && value < SMALL_LIMIT && (value || 1 / value > 0)) {
    return small(value);
  }
  const number = heap.allocate(NUMBER, 0);
  const at = heap.extend(number, DOUBLE_BYTES);
  heap.bytes[at] = 0;
  heap.view.setFloat64(at + 1, value);
  return number;
}

/** The small integer that these JSON digits spell, or else NONE. */
export function smallFromDigits(bytes: Uint8Array, start: number, end: number): Ref {
  if (end - start > 9) return NONE;
  const isNegative = bytes[start] === MINUS;
  let value = 0;
  for (let at = isNegative ? start + 1 : start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return NONE;
    value = value * 10 + digit;
  }
  return isNegative && !value ? NONE : small(isNegative ? -value : value);
}

export function hasDigits(heap: Heap, number: Ref): boolean {
  return number > 0 && heap.bytes[heap.startOf(number)] !== 0;
}

export function digitsOf(heap: Heap, number: Ref): string {
  if (number < 0) return String(fromSmall(number));
  let text = "";
  for (let at = heap.startOf(number); at < heap.endOf(number); at++) text += String.fromCharCode(heap.bytes[at]);
  return text;
}

export function numberOf(heap: Heap, number: Ref): number {
  if (number < 0) return number + SMALL_LIMIT;
  const { bytes } = heap;
  const start = heap.startOf(number);
  if (!bytes[start]) return heap.view.getFloat64(start + 1);
  const end = heap.endOf(number);
  if (end - start > EXACT_DIGITS) return Number(digitsOf(heap, number));
  let whole = 0;
  let scale = 0;
  for (let at = bytes[start] === MINUS ? start + 1 : start; at < end; at++) {
    if (bytes[at] > ZERO + 9) return Number(digitsOf(heap, number));
    if (bytes[at] === POINT) scale = 1;
    else {
      whole = whole * 10 + (bytes[at] - ZERO);
      scale *= 10;
    }
  }
  return (bytes[start] === MINUS ? -whole : whole) / (scale || 1);
}

function skipDigits(text: string, at: number): number {
  while (text[at] >= "0" && text[at] <= "9") at++;
  return at;
}

/** By hand, as a regular expression takes three times the stack, and numbers are compared far down it. */
function parseDecimal(text: string): Decimal | undefined {
  const start = text[0] === "-" || text[0] === "+" ? 1 : 0;
  const point = skipDigits(text, start);
  const end = text[point] === "." ? skipDigits(text, point + 1) : point;
  const all = text.slice(start, point) + text.slice(point + 1, end);
  const power = text[end + 1] === "-" || text[end + 1] === "+" ? end + 2 : end + 1;
  const hasPower =
    (text[end] === "e" || text[end] === "E") && power < text.length && skipDigits(text, power) === text.length;
  if (!all || (end < text.length && !hasPower)) return undefined;
  let zeros = 0;
  while (zeros < all.length - 1 && all[zeros] === "0") zeros++;
  const exponent = Number(text.slice(end + 1)) - Math.max(0, end - point - 1);
  if (Math.abs(exponent) > 999_999) throw unsupported("a number with so large an exponent");
  return { sign: text[0] === "-" ? "-" : "", digits: all.slice(zeros), exponent };
}

function positional({ sign, digits, exponent }: Decimal): string {
  if (exponent >= 0) return sign + digits + "0".repeat(exponent);
  const padded = digits.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

function scientific({ sign, digits, exponent }: Decimal, mark: string, powerWidth: number): string {
  const power = exponent + digits.length - 1;
  const mantissa = digits.length > 1 ? `${digits[0]}.${digits.slice(1)}` : digits;
  return `${sign}${mantissa}${mark}${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(powerWidth, "0")}`;
}

/** How jq spells a number that was written out. */
function spellDecimal(decimal: Decimal): string {
  const { digits, exponent } = decimal;
  return exponent <= 0 && exponent + digits.length > -6 ? positional(decimal) : scientific(decimal, "E", 1);
}

/** How jq spells a number that was worked out. JSON has no NaN or infinity. */
function spellDouble(value: number): string {
  if (Number.isNaN(value)) return "null";
  if (!value) return 1 / value < 0 ? "-0" : "0";
  const finite = Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));
  const { sign, digits, exponent } = parseDecimal(String(finite)) as Decimal;
  let length = digits.length;
  while (digits[length - 1] === "0") length--;
  const decimal = { sign, digits: digits.slice(0, length), exponent: exponent + digits.length - length };
  return decimal.exponent > 15 || decimal.exponent + length <= -4 ? scientific(decimal, "e", 2) : positional(decimal);
}

export function spellNumber(heap: Heap, number: Ref): string {
  if (number < 0) return digitsOf(heap, number);
  if (!hasDigits(heap, number)) return spellDouble(numberOf(heap, number));
  return spellDecimal(parseDecimal(digitsOf(heap, number)) as Decimal);
}

/** Reads a number as jq does, which also takes `+1`, `.5` and `007`. NONE if it is none. */
export function parseNumber(heap: Heap, text: string): Ref {
  const decimal = parseDecimal(text);
  if (!decimal) return NONE;
  if (text.length > MAX_NUMBER_CHARS) throw numberTooLong();
  const number = heap.allocate(NUMBER, 0);
  appendAscii(heap, number, spellDecimal(decimal));
  return smallFromDigits(heap.bytes, heap.startOf(number), heap.endOf(number)) || number;
}

/** Minus zero is too. */
export function isNegative(heap: Heap, number: Ref): boolean {
  const value = numberOf(heap, number);
  return value < 0 || Object.is(value, -0);
}

/** Keeps the digits. As in jq, a zero that was written out comes back without a sign. */
export function negate(heap: Heap, number: Ref): Ref {
  const value = numberOf(heap, number);
  if (!hasDigits(heap, number)) return newNumber(heap, number < 0 ? 0 - value : -value);
  const decimal = parseDecimal(digitsOf(heap, number)) as Decimal;
  return parseNumber(heap, spellDecimal({ ...decimal, sign: decimal.sign || decimal.digits === "0" ? "" : "-" }));
}

function compareDecimals(a: Decimal, b: Decimal): number {
  const signOf = ({ sign, digits }: Decimal): number => (digits === "0" ? 0 : sign ? -1 : 1);
  const sign = signOf(a);
  if (!sign || sign !== signOf(b)) return sign - signOf(b);
  const magnitude = a.exponent + a.digits.length - (b.exponent + b.digits.length);
  const left = a.digits.padEnd(b.digits.length, "0");
  const right = b.digits.padEnd(a.digits.length, "0");
  return sign * (magnitude || (left < right ? -1 : left > right ? 1 : 0));
}

/** NaN comes before every number, itself included. Long ids that round to one double still differ. */
export function compareNumbers(heap: Heap, a: Ref, b: Ref): number {
  if (a < 0 && b < 0) return a - b;
  const left = numberOf(heap, a);
  const right = numberOf(heap, b);
  if (left !== right) return Number.isNaN(left) || left < right ? -1 : 1;
  if ((a > 0 && !hasDigits(heap, a)) || (b > 0 && !hasDigits(heap, b))) return 0;
  return compareDecimals(parseDecimal(digitsOf(heap, a)) as Decimal, parseDecimal(digitsOf(heap, b)) as Decimal);
}
