// How lenient servers and proxies read a path, all at once. Repeats are short or lazy, as in url.ts.
import { replaceEach } from "../base/text/replace";

/** Each proxy on the way may decode once more. */
const MAX_DECODINGS = 4;

/** ASCII, IIS's `%u002e`, or UTF-8 of two or three bytes, overlong forms included. */
const ESCAPE = /%(?:[0-7][\da-f]|u[\da-f]{4}|(?:[cd][\da-f]|e[\da-f]%[89ab][\da-f])%[89ab][\da-f])/i;
/** Overlong UTF-8 of four bytes or more, or with a bad second byte: decoders differ on what it is. */
const MALFORMED = /%f[08c]%8|%c[01]%[0-7]/i;
/** What Unicode normalisation or Windows' code pages turn into dots and slashes, beside the full-width forms. */
const LOOKALIKES = Object.freeze([
  Object.freeze([".", "\u2024\ufe52"]),
  Object.freeze(["..", "\u2025"]),
  Object.freeze(["/", "\u2044\u2215\u2216\ufe68"]),
]);
const FIRST_FULL_WIDTH = 0xff01;
const LAST_FULL_WIDTH = 0xff5e;
const FULL_WIDTH_OFFSET = 0xfee0;

/** What ends a name for some server. `;parameters` and an NTFS stream's `:$name` go with it. */
const OTHER_SEPARATOR = /[\\?#\0]|(?:;|::?\$)[^/\\]*?(?=[/\\]|$)/;
const LEADING_BLANKS = /\/[\0- \x85\s]+?(?![\0- \x85\s])/;
/** Every run of dots and blanks, with the slash after it if there is one. */
const PADDING = /[.\0- \x85\s]+?(?:\/|(?![./\0- \x85\s]))/;
const EMPTY_SEGMENTS = /\/{1,16}(?=\/)/;
const CLIMBS = /\/\.\.[.\0- \x85\s]*?\//;

export interface LenientPath {
  /** Decoded, in lower case, without empty segments or the padding of a name, and with a final slash. */
  readonly text: string;
  /** It has a `..` in some spelling, or cannot be decoded with certainty. */
  readonly mayLeadAnywhere: boolean;
}

function codeOf(escape: string): number {
  if (escape[1] === "u" || escape[1] === "U") return parseInt(escape.slice(2), 16);
  let code = parseInt(escape.slice(1, 3), 16);
  if (code >= 0x80) code &= code < 0xe0 ? 0x1f : 0x0f;
  for (let at = 4; at < escape.length; at += 3) code = (code << 6) | (parseInt(escape.slice(at, at + 2), 16) & 0x3f);
  return code;
}

function decode(escape: string): string {
  const code = codeOf(escape);
  if (code >= FIRST_FULL_WIDTH && code <= LAST_FULL_WIDTH) return String.fromCharCode(code - FULL_WIDTH_OFFSET);
  const character = String.fromCharCode(code);
  for (const [plain, forms] of LOOKALIKES) if (forms.includes(character)) return plain;
  return character;
}

export function readLeniently(path: string): LenientPath {
  let text = `${path}/`;
  let isMalformed = false;
  for (let round = 0; round < MAX_DECODINGS; round++) {
    isMalformed ||= MALFORMED.test(text);
    text = replaceEach(text, ESCAPE, decode);
  }
  const isUncertain = isMalformed || ESCAPE.test(text);
  // Through upper case, as Windows compares names: a dotless i is an i there.
  text = replaceEach(text.toUpperCase().toLowerCase(), OTHER_SEPARATOR, () => "/");
  text = replaceEach(text, LEADING_BLANKS, () => "/");
  const mayLeadAnywhere = isUncertain || CLIMBS.test(text);
  text = replaceEach(text, PADDING, (run) => (run.endsWith("/") ? "/" : run));
  return { text: replaceEach(text, EMPTY_SEGMENTS, () => ""), mayLeadAnywhere };
}
