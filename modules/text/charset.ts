import { decodeUtf8 } from "./utf8";

/** `foreign` is any charset without a decoder here: its ASCII is kept and the rest is replaced. */
export type Charset = "utf-8" | "windows-1252" | "foreign";

const REPLACEMENT = 0xfffd;
/** XS copies within one buffer by way of its heap. */
const MAX_RUN_BYTES = 256;
const UTF8_LABEL = /^(utf-?8|utf8mb4)$/;
// As in browsers, Latin-1 and ASCII mean windows-1252: that is what servers send under those labels.
const WINDOWS_1252_LABEL = /^((windows-|cp)1252|iso[-_]?8859-?1|latin-?1|(us-)?ascii)$/;
const WINDOWS_1252_FROM_0X80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function charsetOf(label: string | undefined): Charset {
  if (!label || UTF8_LABEL.test(label)) return "utf-8";
  return WINDOWS_1252_LABEL.test(label) ? "windows-1252" : "foreign";
}

/** The length of the character at `at`; for a malformed one, minus the bytes that one U+FFFD stands for. */
function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0xc2 || lead > 0xf4) return -1;
  const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  // These second-byte ranges rule out overlong forms, surrogates and values past U+10FFFF.
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  for (let index = 1; index < length; index++) {
    const byte = bytes[at + index];
    if (!(byte >= low && byte <= high)) return -index;
    low = 0x80;
    high = 0xbf;
  }
  return length;
}

/**
 * Converts as much of `source` as fits in `room` bytes of UTF-8. Without a `target` it only measures.
 * Output is never shorter than input, so `source` may be the tail of `target`.
 */
export function transcode(
  source: Uint8Array,
  charset: Charset,
  room: number,
  target?: Uint8Array,
): { read: number; written: number } {
  let read = 0;
  let written = 0;
  while (read < source.length) {
    const byte = source[read];
    if (byte < 0x80) {
      // Most of most text is ASCII, which gets a loop that does nothing else.
      const start = read;
      const end = read + Math.min(room - written, MAX_RUN_BYTES);
      while (read < end && source[read] < 0x80) read++;
      if (read === start) break;
      target?.set(source.subarray(start, read), written);
      written += read - start;
      continue;
    }
    const length = charset === "utf-8" ? sequenceLength(source, read) : -1;
    let code = REPLACEMENT;
    if (length < 0 && charset === "windows-1252") {
      code = byte < 0xa0 ? WINDOWS_1252_FROM_0X80.charCodeAt(byte - 0x80) : byte;
    }
    const size = length > 0 ? length : code < 0x800 ? 2 : 3;
    if (written + size > room) break;
    if (target && length > 0) {
      for (let index = 0; index < size; index++) target[written + index] = source[read + index];
    } else if (target) {
      target[written] = 0xe0 | (code >> 12);
      target[written + size - 2] = (size === 2 ? 0xc0 : 0x80) | ((code >> 6) & 0x3f);
      target[written + size - 1] = 0x80 | (code & 0x3f);
    }
    read += length > 0 ? length : -length;
    written += size;
  }
  return { read, written };
}

/** Well-formed text for a few KB of any bytes. */
export function decodeText(bytes: Uint8Array, charset: Charset = "utf-8"): string {
  const text = charset === "utf-8" ? decodeUtf8(bytes) : undefined;
  if (text !== undefined) return text;
  const converted = new Uint8Array(transcode(bytes, charset, Infinity).written);
  transcode(bytes, charset, Infinity, converted);
  return decodeUtf8(converted) as string;
}
