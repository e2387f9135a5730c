// Node counts a string in UTF-16 units and the SDK's XS in code points. These give one answer on both.
import { encodeUtf8 } from "../base/text/utf8";

const NOT_ASCII = /[^\x01-\x7f]/;
const SURROGATE = /[\ud800-\udfff]/;
const COUNTS_CODE_POINTS = String.fromCodePoint(0x10000).length === 1;

export function byteLength(text: string): number {
  return NOT_ASCII.test(text) ? encodeUtf8(text).length : text.length;
}

export function countChars(text: string): number {
  return COUNTS_CODE_POINTS || !SURROGATE.test(text) ? text.length : Array.from(text).length;
}
