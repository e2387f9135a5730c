// The ways in which an ordinary server writes a secret back. Encoders leave letters and digits alone.
import type { Lease } from "../base/memory/budget";
import { encodeUtf8 } from "../base/text/utf8";
import { forEachPiece, takeBytes } from "./space";

/** The longest escape of one character: `&#x002F;`. */
const MAX_ESCAPE_BYTES = 8;
/** A stream holds back room for so many of the longest escapes in one secret. */
const MAX_ESCAPES = 512;
/** More would hardly be rarer, and costs heap. */
const MAX_ANCHOR_CHARS = 16;
const MAX_HEAP_BYTES = 256;
export const STAR = 0x2a;
const PLAIN_RUN = /[a-z0-9]+/i;
const HEX_ESCAPE = /^(?:%25(?=[2-7][\da-f])|%|\\u00|\\x)([\da-f]{2})|^&#x0{0,2}([\da-f]{2});/i;
const DECIMAL_ESCAPE = /^&#(\d{2,4});/;
const ENTITIES: Readonly<Record<string, string>> = Object.freeze({
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
  " ": "+",
});

function isPlain(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
}

/** The length of an escape for `code` at `at`, as in a URL (once or twice), JSON, Markdown or HTML. 0 if none. */
function escapeLength(bytes: Uint8Array, at: number, code: number): number {
  let text = "";
  for (const byte of bytes.subarray(at, at + MAX_ESCAPE_BYTES)) text += String.fromCharCode(byte);
  const character = String.fromCharCode(code);
  if (text.startsWith(`\\${character}`)) return 2;
  const entity = ENTITIES[character];
  if (entity && text.startsWith(entity)) return entity.length;
  const hex = HEX_ESCAPE.exec(text);
  if (hex && parseInt(hex[1] ?? hex[2], 16) === code) return hex[0].length;
  if (character === "%" && text.startsWith("%25")) return 3;
  const decimal = DECIMAL_ESCAPE.exec(text);
  return decimal && Number(decimal[1]) === code ? decimal[0].length : 0;
}

export class Spelling {
  /** A run that every spelling holds as it is. Native code can look for that. */
  readonly anchor: string;
  /** The most bytes that a spelling takes. */
  readonly reach: number;
  readonly codes: Uint8Array;

  constructor(secret: string, lease?: Lease) {
    const codes = encodeUtf8(secret);
    this.codes = takeBytes(codes.length, MAX_HEAP_BYTES, lease);
    this.codes.set(codes);
    let anchor = "";
    let plainChars = 0;
    forEachPiece(secret, (rest) => {
      for (let run; (run = PLAIN_RUN.exec(rest)); rest = rest.slice(run.index + run[0].length)) {
        if (run[0].length > anchor.length) anchor = run[0].slice(-MAX_ANCHOR_CHARS);
        plainChars += run[0].length;
      }
    });
    this.anchor = anchor;
    this.reach = codes.length + Math.min(codes.length - plainChars, MAX_ESCAPES) * (MAX_ESCAPE_BYTES - 1);
  }

  /** Where a spelling that starts at `start` ends. 0 if none starts there. */
  endAt(bytes: Uint8Array, start: number): number {
    const { codes } = this;
    let at = start;
    for (let index = 0; index < codes.length; index++) {
      const code = codes[index];
      const byte = bytes[at];
      const mayBeEscape = (byte === 0x25 || byte === 0x26 || byte === 0x2b || byte === 0x5c) && !isPlain(code);
      const length = (mayBeEscape && escapeLength(bytes, at, code)) || (byte === code ? 1 : 0);
      if (!length) return index && this.isLiteralAt(bytes, start) ? start + codes.length : 0;
      at += length;
    }
    return at;
  }

  /** A secret may itself hold what looks like an escape. */
  private isLiteralAt(bytes: Uint8Array, start: number): boolean {
    const { codes } = this;
    let index = 0;
    while (index < codes.length && bytes[start + index] === codes[index]) index++;
    return index === codes.length;
  }
}

/** The secrets that `text` may hold. Most text has none, and no script looks at its bytes. */
export function suspectsIn(text: string, spellings: readonly Spelling[]): Spelling[] {
  const found: Spelling[] = [];
  for (const spelling of spellings) if (text.includes(spelling.anchor)) found.push(spelling);
  return found;
}

/** Masks up to `count`, given that a secret reaches to `end` already. Returns where the last secret ends. */
export function cover(bytes: Uint8Array, count: number, suspects: readonly Spelling[], end: number): number {
  for (let at = 0; at < count; at++) {
    for (let index = 0; index < suspects.length; index++) end = Math.max(end, suspects[index].endAt(bytes, at));
    if (at < end) bytes[at] = STAR;
  }
  return end;
}
