// The escapes in the bytes of a string that the grammar has passed.
import { REPLACEMENT } from "../text/charset";
import { putCharacter } from "../text/codec";
import { characterBoundary } from "../text/utf8";

const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
/** `\uXXXX` */
const UNIT_BYTES = 6;
const LETTERS = "bfnrt";
const MEANINGS = "\b\f\n\r\t";

/** The UTF-16 unit of the `\u` escape at `at`, or 0 if there is none. */
function unitAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== BACKSLASH || bytes[at + 1] !== LETTER_U) return 0;
  let unit = 0;
  for (let index = at + 2; index < at + UNIT_BYTES; index++) {
    const digit = bytes[index];
    unit = (unit << 4) | (digit > 0x39 ? (digit & 7) + 9 : digit & 15);
  }
  return unit;
}

function isHigh(unit: number): boolean {
  return unit >> 10 === 0x36;
}

function isLow(unit: number): boolean {
  return unit >> 10 === 0x37;
}

/** Whether the backslash at `at` starts an escape, and is not the second of a pair. */
function startsEscape(bytes: Uint8Array, at: number): boolean {
  let first = at;
  while (bytes[first - 1] === BACKSLASH) first--;
  return (at - first) % 2 === 0;
}

/** How much of an unfinished string can be decoded alone: it ends in no escape, surrogate pair or character. */
export function wholeLength(bytes: Uint8Array): number {
  const at = bytes.indexOf(BACKSLASH, bytes.length - UNIT_BYTES);
  if (at < 0) return characterBoundary(bytes, bytes.length);
  if (!startsEscape(bytes, at)) return at + 1;
  const before = at - UNIT_BYTES;
  return isHigh(unitAt(bytes, before)) && startsEscape(bytes, before) ? before : at;
}

/** Replaces the escapes in place, half of a surrogate pair by U+FFFD, and gives the new length. */
export function unescape(bytes: Uint8Array): number {
  const end = bytes.length;
  let length = 0;
  for (let at = 0; at < end;) {
    const byte = bytes[at++];
    if (byte !== BACKSLASH) bytes[length++] = byte;
    else if (bytes[at] !== LETTER_U) {
      const letter = bytes[at++];
      bytes[length++] = MEANINGS.charCodeAt(LETTERS.indexOf(String.fromCharCode(letter))) || letter;
    } else {
      let code = unitAt(bytes, at - 1);
      at += UNIT_BYTES - 1;
      if (isHigh(code) && isLow(unitAt(bytes, at))) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (unitAt(bytes, at) & 0x3ff);
        at += UNIT_BYTES;
      } else if (isHigh(code) || isLow(code)) {
        code = REPLACEMENT;
      }
      length = putCharacter(bytes, length, code, code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3);
    }
  }
  return length;
}
