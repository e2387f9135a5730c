// What `\s`, `\w` and `\d` mean, and which letters differ in case alone. jq knows all of Unicode. We know the
// common scripts and signs, and refuse to guess about the rest.
import { unsupported } from "../errors";

// Each table has the first and last code point of each range.
const SPACES = Object.freeze([
  9, 13, 0x20, 0x20, 0x85, 0x85, 0xa0, 0xa0, 0x1680, 0x1680, 0x2000, 0x200a, 0x2028, 0x2029, 0x202f, 0x202f, 0x205f,
  0x205f, 0x3000, 0x3000,
]);
/** Letters that have no case: combining marks, Hebrew, Arabic, kana, Han and Hangul. */
const CASELESS_LETTERS = Object.freeze([
  0x300, 0x36f, 0x5d0, 0x5ea, 0x621, 0x64a, 0x3041, 0x3096, 0x30a1, 0x30fa, 0x30fc, 0x30fe, 0x3400, 0x4dbf, 0x4e00,
  0x9fff, 0xac00, 0xd7a3,
]);
/** Punctuation, currencies, arrows, shapes and emoji. */
const SIGNS = Object.freeze([
  0x80, 0xa9, 0xab, 0xb1, 0xb4, 0xb4, 0xb6, 0xb8, 0xbb, 0xbb, 0xbf, 0xbf, 0xd7, 0xd7, 0xf7, 0xf7, 0x2000, 0x200b,
  0x200e, 0x203e, 0x20a0, 0x20bf, 0x2122, 0x2122, 0x2190, 0x23ff, 0x2500, 0x2775, 0x2794, 0x2bff, 0x3000, 0x3004,
  0x3008, 0x3020, 0xff01, 0xff0f, 0xff1a, 0xff20, 0xfffd, 0xfffd, 0x1f1e6, 0x1faff,
]);
const DOTLESS_I = 0x131;
export const SHARP_S = 0xdf;

function isAmong(ranges: readonly number[], code: number): boolean {
  let at = 0;
  while (at < ranges.length && code > ranges[at + 1]) at += 2;
  return code >= ranges[at];
}

export function unknownCharacter(code: number): Error {
  return unsupported(
    `judging the character U+${code.toString(16).toUpperCase().padStart(4, "0")} in a regular expression`,
  );
}

export function isSpace(code: number): boolean {
  return isAmong(SPACES, code);
}

export function isWordCharacter(code: number): boolean {
  if (code < 0x80) return code === 0x5f || isDigit(code) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
  const char = String.fromCodePoint(code);
  if (char.toUpperCase() !== char.toLowerCase() || isAmong(CASELESS_LETTERS, code)) return true;
  if (isAmong(SIGNS, code)) return false;
  throw unknownCharacter(code);
}

export function isDigit(code: number): boolean {
  // No digit lies between these, and none is among the characters that `isWordCharacter` knows.
  if (code >= 0x660 && (code < 0x2000 || code > 0xa61f) && (code < 0xfe00 || code > 0xfeff)) isWordCharacter(code);
  return code >= 0x30 && code <= 0x39;
}

/** The one code point of `text`, or `otherwise`. */
function soleCode(text: string, otherwise: number): number {
  const code = text.codePointAt(0) as number;
  return text === String.fromCodePoint(code) ? code : otherwise;
}

export function upperCase(code: number): number {
  if (code < 0x80) return code >= 0x61 && code <= 0x7a ? code - 0x20 : code;
  if (code >= 0xfb00 && code <= 0xfb06) throw unknownCharacter(code);
  return code === DOTLESS_I ? code : soleCode(String.fromCodePoint(code).toUpperCase(), code);
}

/** The same for letters that differ in case alone. */
export function foldCase(code: number): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  return soleCode(String.fromCodePoint(upperCase(code)).toLowerCase(), code);
}
