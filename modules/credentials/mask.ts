// Only a whole secret is masked: were a part of one masked, a model could guess it a character at a time.
import { JsonBytes, JsonText } from "../base/json/values";
import type { Lease } from "../base/memory/budget";
import type { ByteBuffer } from "../base/memory/buffer";
import type { Sink } from "../base/ports";
import { decodeUtf8, encodeUtf8 } from "../base/text/utf8";
import { MAX_NEEDED_CHARS, type ResponseHead } from "../net/http/response-head";
import { MIN_SECRET_CHARS } from "./credential";
import { cover, Spelling, STAR, suspectsIn } from "./spelling";
import { MaskedStream } from "./stream";

const MAX_MASKED_CHARS = 4096;
/** No message quotes more of a URL. */
const MAX_QUOTED_CHARS = 80;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

type Holder = Record<string, unknown>;

/** Replaces each byte of a secret with `*`. Lengths stay, so pages fetched by offset still join. */
export class Mask {
  private spellings: Spelling[] = [];
  private reach = 0;

  /** With a `lease`, long secrets and the windows that they need are on it, and the mask lasts no longer than it does. */
  constructor(
    secrets: readonly string[],
    private readonly lease?: Lease,
  ) {
    this.add(secrets);
  }

  /** A stream that has begun keeps to the secrets that there were. */
  add(secrets: readonly string[]): void {
    for (const secret of secrets) {
      // Of `Token abc`, a server may echo the last word alone.
      const space = secret.lastIndexOf(" ");
      for (const text of space < 0 ? [secret] : [secret, secret.slice(space + 1)]) {
        if (text.length < MIN_SECRET_CHARS || text.length > MAX_MASKED_CHARS) continue;
        if (this.spellings.some(({ codes }) => codes.length === text.length && decodeUtf8(codes) === text)) continue;
        const spelling = new Spelling(text, this.lease);
        this.spellings = [...this.spellings, spelling];
        this.reach = Math.max(this.reach, spelling.reach);
      }
    }
  }

  /** If `url` holds a secret: what takes it out of words about that URL, which may have cut it short. */
  redactorFor(url: string): ((text: string) => string) | undefined {
    const held = suspectsIn(url, this.spellings)
      .map(({ codes }) => decodeUtf8(codes) as string)
      .filter((secret) => new Mask([secret]).text(url) !== url);
    if (!held.length) return undefined;
    const mask = new Mask(held);
    return (text) => held.reduce(coverCut, mask.text(text));
  }

  head({ needed, headers }: ResponseHead): void {
    const type = needed["content-type"];
    // It was cut, perhaps inside a secret.
    const wasCut = type && type.length >= MAX_NEEDED_CHARS;
    this.value(needed);
    if (wasCut) needed["content-type"] = needed["content-type"]?.slice(0, -this.reach);
    if (!headers.length) return;
    // Header names come in lower case.
    const forNames = new Mask(
      this.spellings
        .filter(({ codes }) => headers.some(([name]) => name.length >= codes.length))
        .map(({ codes }) => decodeUtf8(codes)?.toLowerCase() ?? ""),
    );
    for (const header of headers) header.splice(0, 2, forNames.text(header[0]), this.text(header[1]));
  }

  /** Masks the strings and bytes in a result, in place. Its names are not outside data. */
  value(root: object): void {
    for (const waiting = [root as Holder]; waiting.length;) {
      const holder = waiting.pop() as Holder;
      for (const key in holder) {
        const value = holder[key];
        if (typeof value === "string") holder[key] = this.text(value);
        else if (value instanceof JsonText) this.bytes(value.buffer);
        else if (value instanceof JsonBytes && this.bytes(value.buffer)) coverBrokenEscapes(value.buffer);
        else if (typeof value === "object" && value && !(value instanceof JsonBytes)) waiting.push(value as Holder);
      }
    }
  }

  /** If `verbatim`, a secret is a failure instead. */
  stream(next: Sink, verbatim = false): Sink {
    return new MaskedStream(this.spellings, this.reach, next, verbatim, this.lease);
  }

  text(text: string): string {
    const suspects = suspectsIn(text, this.spellings);
    if (!suspects.length) return text;
    const bytes = encodeUtf8(text);
    return cover(bytes, bytes.length, suspects, 0) ? (decodeUtf8(bytes) as string) : text;
  }

  /** True if there was a secret. */
  private bytes(buffer: ByteBuffer): boolean {
    let at = 0;
    const write = (masked: Uint8Array): boolean => {
      buffer.overwrite(at, masked);
      at += masked.length;
      return true;
    };
    const stream = new MaskedStream(this.spellings, this.reach, { write }, false, this.lease);
    for (const piece of buffer.pieces()) stream.write(piece);
    stream.end();
    return stream.hasMasked;
  }
}

/** A secret may seem to begin inside an escape, which would then no longer be JSON. */
function coverBrokenEscapes(json: ByteBuffer): void {
  for (let at = 0; at < json.length; at++) {
    if (json.at(at) !== BACKSLASH) continue;
    const escape = json.bytes(at, at + (json.at(at + 1) === LETTER_U ? 6 : 2));
    if (escape.includes(STAR)) json.overwrite(at, escape.fill(STAR).slice());
    at += escape.length - 1;
  }
}

/** Masks the start of `secret` wherever `...` follows it. */
function coverCut(text: string, secret: string): string {
  for (let end = 0; (end = text.indexOf("...", end + 1)) > 0;) {
    let count = Math.min(secret.length, MAX_QUOTED_CHARS);
    while (count && !text.endsWith(secret.slice(0, count), end)) count--;
    text = text.slice(0, end - count) + "*".repeat(count) + text.slice(end);
  }
  return text;
}
