// A string is its UTF-8 bytes, which are always well formed. Positions are indexes into `heap.bytes`.
import { Scan } from "../../../base/text/scan";
import { decodeUtf8, encodeUtf8 } from "../../../base/text/utf8";
import { type Heap, type Ref, STRING } from "./heap";

export const BYTES_PER_STEP = 8;
export const MAX_EXCERPT_BYTES = 120;

/** An empty string. It can be appended to until something else is allocated. */
export function beginString(heap: Heap): Ref {
  return heap.allocate(STRING, 0);
}

export function appendBytes(heap: Heap, string: Ref, source: Uint8Array, start: number, end: number): void {
  Scan.copy(source, start, end - start, heap.bytes, heap.extend(string, end - start));
}

export function appendString(heap: Heap, string: Ref, other: Ref): void {
  appendBytes(heap, string, heap.bytes, heap.startOf(other), heap.endOf(other));
}

export function appendByte(heap: Heap, string: Ref, byte: number): void {
  heap.bytes[heap.extend(string, 1)] = byte;
}

export function appendAscii(heap: Heap, string: Ref, text: string): void {
  const at = heap.extend(string, text.length);
  for (let i = 0; i < text.length; i++) heap.bytes[at + i] = text.charCodeAt(i);
}

export function appendCodePoint(heap: Heap, string: Ref, code: number): void {
  if (code < 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
  if (code < 0x80) return appendByte(heap, string, code);
  let following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  appendByte(heap, string, (0xff80 >> following) | (code >> (6 * following)));
  while (following--) appendByte(heap, string, 0x80 | ((code >> (6 * following)) & 0x3f));
}

export function substring(heap: Heap, start: number, end: number): Ref {
  const string = beginString(heap);
  appendBytes(heap, string, heap.bytes, start, end);
  return string;
}

export function asciiString(heap: Heap, text: string): Ref {
  const string = beginString(heap);
  appendAscii(heap, string, text);
  return string;
}

export function newString(heap: Heap, text: string): Ref {
  const bytes = encodeUtf8(text);
  const string = beginString(heap);
  appendBytes(heap, string, bytes, 0, bytes.length);
  return string;
}

/** The start of a string, for a message. */
export function excerptOf(heap: Heap, string: Ref): string {
  const start = heap.startOf(string);
  let end = heap.endOf(string);
  if (end > start + MAX_EXCERPT_BYTES) end = previousChar(heap.bytes, start + MAX_EXCERPT_BYTES + 1);
  return decodeUtf8(heap.bytes.subarray(start, end)) as string;
}

export function nextChar(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  return at + (lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
}

export function previousChar(bytes: Uint8Array, at: number): number {
  while ((bytes[--at] & 0xc0) === 0x80);
  return at;
}

export function codePointAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] < 0x80) return bytes[at];
  const end = nextChar(bytes, at);
  let code = bytes[at] & (0x7f >> (end - at));
  while (++at < end) code = (code << 6) | (bytes[at] & 0x3f);
  return code;
}

export function countChars(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  while (start < end) if ((bytes[start++] & 0xc0) !== 0x80) count++;
  return count;
}

/** The position `count` characters on from `start`, or `end` if that comes first. */
export function skipChars(bytes: Uint8Array, start: number, end: number, count: number): number {
  for (; count > 0 && start < end; count--) start = nextChar(bytes, start);
  return start;
}

export function lengthInChars(heap: Heap, string: Ref): number {
  heap.meter.spend(heap.lengthOf(string) / BYTES_PER_STEP);
  return countChars(heap.bytes, heap.startOf(string), heap.endOf(string));
}

export function isSameString({ words }: Heap, a: Ref, b: Ref): boolean {
  if (words[a] !== words[b]) return false;
  for (let i = ((words[a] >> 8) + 3) >> 2; i > 0; i--) if (words[a + i] !== words[b + i]) return false;
  return true;
}

/** Orders by code point, as the bytes do. */
export function compareStrings(heap: Heap, a: Ref, b: Ref): number {
  const { bytes } = heap;
  const difference = heap.lengthOf(a) - heap.lengthOf(b);
  const start = heap.startOf(a);
  const end = heap.endOf(a) - Math.max(0, difference);
  const distance = heap.startOf(b) - start;
  const at = start + Scan.sameLength(bytes, start, end - start, bytes, start + distance);
  heap.meter.owe((at - start) / BYTES_PER_STEP);
  return at < end ? bytes[at] - bytes[at + distance] : difference;
}

/** Whether `part` stands at `at`, and ends by `end`. */
export function standsAt(heap: Heap, part: Ref, at: number, end: number): boolean {
  const { bytes } = heap;
  const start = heap.startOf(part);
  const length = heap.lengthOf(part);
  if (at + length > end) return false;
  const same = Scan.sameLength(bytes, start, length, bytes, at);
  heap.meter.spend(1 + same / BYTES_PER_STEP);
  return same === length;
}

/** Where `part` first stands between two positions, or -1. */
export function findPart(heap: Heap, part: Ref, start: number, end: number): number {
  if (!heap.lengthOf(part)) return start;
  const { bytes } = heap;
  const first = bytes[heap.startOf(part)];
  let at = start;
  while (at < end && !(bytes[at] === first && standsAt(heap, part, at, end))) at++;
  heap.meter.spend((at - start) / BYTES_PER_STEP);
  return at < end ? at : -1;
}
