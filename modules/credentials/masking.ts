import { BASE64_DIGITS } from "../base/text/base64";
import { JSON_STATE, SecretScan } from "./scan";
import type { Secrets } from "./secrets";

/** How far before a secret the stars may start: at the start of its escape, or of its number. */
export const LOOK_BACK_BYTES = 40;
const STAR = 0x2a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const HEX_DIGITS = "0123456789abcdefABCDEF";
const NUMBER_CHARS = "0123456789.eE+-";
export const ANY_BASE64 = `${BASE64_DIGITS}-_`;

/** How many bytes in a row from `at`, up to `most`, are among `chars`. A `step` of -1 counts backwards. */
export function runLength(bytes: Uint8Array, at: number, step: number, chars: string, most = LOOK_BACK_BYTES): number {
  let count = 0;
  while (count < most && chars.includes(String.fromCharCode(bytes[at + count * step]))) count++;
  return count;
}

/** Writes stars over the secrets in some bytes, from first to last, so that JSON stays JSON. */
export class Masking {
  /** The secrets that start before here have been found. */
  position = 0;
  /** Where they end. Stars are written only up to `position`, since another secret may start inside one. */
  private end = 0;
  private jsonState: number = JSON_STATE.text;

  constructor(
    private readonly secrets: readonly Secrets[],
    private readonly quotesNumbers: boolean,
  ) {}

  /** Masks up to the next secret that starts before `to`, reading on past there to see if it is whole. False if none does. */
  next(bytes: Uint8Array, to: number): boolean {
    const { position, secrets } = this;
    if (position >= to) return false;
    let found = to;
    let end = 0;
    let edge = 0;
    for (let set = 0; set < secrets.length; set++) {
      for (let index = 0, block; (block = secrets[set].blocks[index]); index++) {
        const at = SecretScan.find(bytes, position, end ? found + 1 : to, block);
        if (at < 0) continue;
        const spelling = SecretScan.spellingAt(bytes, at, block);
        if (at === found && at + (spelling >> 1) <= end) continue;
        found = at;
        end = at + (spelling >> 1);
        edge = spelling & 1;
      }
    }
    if (this.end > position) fillStars(bytes, position, Math.min(this.end, found));
    if (this.quotesNumbers) this.jsonState = SecretScan.jsonState(bytes, position, found - position, this.jsonState);
    this.position = found;
    if (!end) return false;
    // In base64, the digit on either side may hold some of the secret's bits.
    const start = found - runLength(bytes, found - 1, -1, ANY_BASE64, edge);
    this.cover(bytes, start, end + runLength(bytes, end, 1, ANY_BASE64, edge));
    return true;
  }

  /** The first `count` bytes have been dropped, and the rest moved up. */
  shift(count: number): void {
    this.position -= count;
    this.end = Math.max(0, this.end - count);
  }

  private cover(bytes: Uint8Array, start: number, end: number): void {
    // An escape is masked whole, or not at all.
    const digits = runLength(bytes, start - 1, -1, HEX_DIGITS, 3);
    if (bytes[start - digits - 1] === LETTER_U && bytes[start - digits - 2] === BACKSLASH) start -= digits + 1;
    start -= runLength(bytes, start - 1, -1, "\\");
    if (runLength(bytes, end - 1, -1, "\\") % 2) end += bytes[end] === BACKSLASH ? 1 : bytes[end] === QUOTE ? -1 : 0;

    if (this.jsonState === JSON_STATE.json && runLength(bytes, start, 1, NUMBER_CHARS, end - start) === end - start) {
      // Stars are no number, so the number becomes a string.
      start -= runLength(bytes, start - 1, -1, NUMBER_CHARS);
      this.position = end + runLength(bytes, end, 1, NUMBER_CHARS);
      fillStars(bytes, start, this.position);
      bytes[start] = bytes[this.position - 1] = QUOTE;
    } else {
      fillStars(bytes, start, ++this.position);
      this.end = Math.max(this.end, end);
    }
  }
}

/** Zeros stay, so that UTF-16 stays UTF-16. */
function fillStars(bytes: Uint8Array, from: number, to: number): void {
  for (let at = from; at < to; at++) bytes[at] &&= STAR;
}
