import type { Charset } from "../ports";
import { Scan } from "./scan";
import { character, codeOf, INCOMPLETE, lengthOf, REPLACEMENT } from "./charset";

const DECISIVE_LEAD = 64;

export const UTF_8 = Object.freeze({
  extendsAscii: true,
  read(bytes: Uint8Array, at: number): number {
    const lead = bytes[at];
    if (lead < 0xc2 || lead > 0xf4) return character(REPLACEMENT, 1);
    const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    // These ranges of the second byte rule out overlong forms, surrogates and values past U+10FFFF.
    let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    let code = lead & (0x7f >> length);
    for (let index = 1; index < length; index++) {
      if (at + index === bytes.length) return INCOMPLETE;
      const byte = bytes[at + index];
      if (byte < low || byte > high) return character(REPLACEMENT, index);
      code = (code << 6) | (byte & 0x3f);
      low = 0x80;
      high = 0xbf;
    }
    return character(code, length);
  },
});

/** Counts the continuation bytes of valid characters, and the malformed sequences, until the outcome is clear. */
export function countUtf8(bytes: Uint8Array): { valid: number; invalid: number } {
  let valid = 0;
  let invalid = 0;
  const enough = Scan.utf8End(bytes, 0) === bytes.length ? DECISIVE_LEAD : Infinity;
  for (
    let at = 0;
    valid < enough && invalid < valid + DECISIVE_LEAD && (at = Scan.asciiEnd(bytes, at)) < bytes.length;
  ) {
    const found = UTF_8.read(bytes, at) || character(REPLACEMENT, 1);
    if (codeOf(found) === REPLACEMENT && bytes[at] !== 0xef) invalid++;
    else valid += lengthOf(found) - 1;
    at += lengthOf(found);
  }
  return { valid, invalid };
}

/** `high` is the place of a unit's more significant byte. */
function readUtf16(bytes: Uint8Array, at: number, high: number): number {
  if (at + 2 > bytes.length) return INCOMPLETE;
  const first = (bytes[at + high] << 8) | bytes[at + 1 - high];
  if (first < 0xd800 || first > 0xdfff) return character(first, 2);
  if (first > 0xdbff) return character(REPLACEMENT, 2);
  if (at + 4 > bytes.length) return INCOMPLETE;
  const second = (bytes[at + 2 + high] << 8) | bytes[at + 3 - high];
  if (second < 0xdc00 || second > 0xdfff) return character(REPLACEMENT, 2);
  return character(0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00), 4);
}

export const UTF_16LE: Charset = Object.freeze({
  extendsAscii: false,
  read: (bytes: Uint8Array, at: number) => readUtf16(bytes, at, 1),
});

export const UTF_16BE: Charset = Object.freeze({
  extendsAscii: false,
  read: (bytes: Uint8Array, at: number) => readUtf16(bytes, at, 0),
});
