import type { Charset } from "../ports";
import { putCharacter } from "./codec";
import { COUNT_BITS, Scan } from "./scan";

export const REPLACEMENT = 0xfffd;
export const INCOMPLETE = 0;

const CODE_BITS = 21;
const CODE_MASK = (1 << CODE_BITS) - 1;

/** A code point and the bytes that it took, as one number: an object for each character would be slow. */
export function character(code: number, length: number): number {
  return (length << CODE_BITS) | code;
}

export function codeOf(found: number): number {
  return found & CODE_MASK;
}

export function lengthOf(found: number): number {
  return found >> CODE_BITS;
}

export interface Converted {
  read: number;
  written: number;
  /** Some character became U+FFFD. */
  replaced: boolean;
}

/** Converts to UTF-8 as much of `source` as fits in `target`. Half a character at the end is left, unless `isLast`. */
export function toUtf8(source: Uint8Array, charset: Charset, target: Uint8Array, isLast: boolean): Converted {
  if (charset.upperHalf) return counted(Scan.widen(source, charset.upperHalf, target), target);
  if (charset.convert) return counted(charset.convert(source, target, isLast), target);
  const { length } = source;
  const room = target.length;
  const copiedBelow = charset.extendsAscii ? 0x80 : 0;
  let read = 0;
  let written = 0;
  let replaced = false;
  while (read < length && written < room) {
    const byte = source[read];
    if (byte < copiedBelow) {
      const count = source[read + 1] < 0x80 ? Math.min(Scan.asciiEnd(source, read) - read, room - written) : 1;
      if (count > 1) target.set(source.subarray(read, read + count), written);
      else target[written] = byte;
      read += count;
      written += count;
      continue;
    }
    const found = charset.read?.(source, read) || (isLast ? character(REPLACEMENT, length - read) : INCOMPLETE);
    if (found === INCOMPLETE) break;
    const code = codeOf(found);
    const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    if (written + following >= room) break;
    if (code === REPLACEMENT) replaced = true;
    written = putCharacter(target, written, code, following);
    read += lengthOf(found);
  }
  return { read, written, replaced };
}

function counted(counts: number, target: Uint8Array): Converted {
  const written = counts >> COUNT_BITS;
  const replaced = Scan.find(target.subarray(0, written), "\ufffd", 0) >= 0;
  return { read: counts - (written << COUNT_BITS), written, replaced };
}
