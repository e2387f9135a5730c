import { putCharacter } from "./codec";
import { characterBoundary, decodeUtf8, encodeUtf8 } from "./utf8";

const LF = 0x0a;
const CR = 0x0d;
/** `widen` gives two counts in one number. */
export const COUNT_BITS = 15;

/**
 * Loops over bytes. A search goes from `from` to their end. XS spends hundreds of instructions on a byte, even in `indexOf`, so the
 * Moddable host puts twins in C in their place: change hosts/moddable/scan/ with them.
 */
export class Scan {
  /** Where the UTF-8 of `text`, which is short and has no NUL, first stands; else -1. */
  static find(bytes: Uint8Array, text: string, from: number): number {
    if (!text) return from;
    const wanted = encodeUtf8(text);
    for (let at = from; (at = bytes.indexOf(wanted[0], at)) >= 0; at++) {
      if (wanted.every((byte, index) => bytes[at + index] === byte)) return at;
    }
    return -1;
  }

  /** Where the first line feed or carriage return stands; else -1. */
  static lineEnd(bytes: Uint8Array, from: number): number {
    for (let at = from; at < bytes.length; at++) if (bytes[at] === LF || bytes[at] === CR) return at;
    return -1;
  }

  /** Where ASCII ends. */
  static asciiEnd(bytes: Uint8Array, from: number): number {
    if (!from && decodeUtf8(bytes)?.length === bytes.length) return bytes.length;
    while (bytes[from] < 0x80) from++;
    return from;
  }

  /** Where whole and well-formed characters of UTF-8 end. */
  static utf8End(bytes: Uint8Array, from: number): number {
    const end = Math.max(from, characterBoundary(bytes, bytes.length));
    if (decodeUtf8(bytes.subarray(from, end)) !== undefined) return end;
    for (let step = 1; step; from += step) step = bytes[from] < 0x80 ? 1 : characterLength(bytes, from);
    return from;
  }

  /** How many of the first `count` bytes from two places are the same. */
  static sameLength(bytes: Uint8Array, from: number, count: number, other: Uint8Array, otherFrom: number): number {
    let same = 0;
    while (same < count && bytes[from + same] === other[otherFrom + same]) same++;
    return same;
  }

  /** Copies `count` bytes, which have to fit. The stretches may overlap. */
  static copy(bytes: Uint8Array, from: number, count: number, target: Uint8Array, at: number): void {
    target.set(bytes.subarray(from, from + count), at);
  }

  /**
   * Copies text of one byte a character to `target` as UTF-8, as far as that fits. `upperHalf` has the 128 characters
   * of the bytes outside ASCII, none past U+FFFF. Gives the count read, and above COUNT_BITS the count written.
   */
  static widen(source: Uint8Array, upperHalf: string, target: Uint8Array): number {
    const room = Math.min(target.length, (1 << COUNT_BITS) - 1);
    let read = 0;
    let written = 0;
    for (; read < source.length; read++) {
      const code = source[read] < 0x80 ? source[read] : upperHalf.charCodeAt(source[read] - 0x80);
      const following = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
      if (written + following >= room) break;
      written = putCharacter(target, written, code, following);
    }
    return (written << COUNT_BITS) | read;
  }
}

/** The length of the character outside ASCII at `at`, or 0 if it is malformed or not whole. */
function characterLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  const isWhole = lead >= 0xc2 && at + length <= bytes.length;
  return isWhole && decodeUtf8(bytes.subarray(at, at + length)) !== undefined ? length : 0;
}
