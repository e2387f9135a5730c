import { character, codeOf, lengthOf, REPLACEMENT } from "../charsets/charset";
import { UTF_8 } from "../charsets/unicode";
import { characterBoundary, decodeUtf8, encodeUtf8 } from "./utf8";

const LF = 0x0a;
const CR = 0x0d;

/**
 * Searches in bytes, from `from` to their end. XS spends hundreds of instructions on a byte, even in `indexOf`, so the
 * Moddable host puts twins in C in their place: change hosts/moddable/scan/ with them.
 */
export class Scan {
  /** Where the UTF-8 of `text`, which is short and not empty, first stands; else -1. */
  static find(bytes: Uint8Array, text: string, from: number): number {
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
    if (decodeUtf8(bytes.subarray(from))?.length === bytes.length - from) return bytes.length;
    while (bytes[from] < 0x80) from++;
    return from;
  }

  /** Where whole and well-formed characters of UTF-8 end. */
  static utf8End(bytes: Uint8Array, from: number): number {
    const end = Math.max(from, characterBoundary(bytes, bytes.length));
    if (decodeUtf8(bytes.subarray(from, end)) !== undefined) return end;
    for (;;) {
      const found = bytes[from] < 0x80 ? character(0, 1) : UTF_8.read(bytes, from);
      // U+FFFD itself, in three bytes, is well-formed.
      if (!found || (codeOf(found) === REPLACEMENT && (bytes[from] !== 0xef || lengthOf(found) < 3))) return from;
      from += lengthOf(found);
    }
  }
}
