// What the first bytes of a body say about it, whatever its label.
import { characterBoundary, decodeUtf8 } from "../../base/text/utf8";

/** As much as is looked at to tell text from binary. */
export const SNIFFED_BYTES = 512;

const SIGNATURE_BYTES = 12;
/** Formats that can open with a good deal of ASCII. The rest give themselves away by their control bytes. */
const SIGNATURE =
  /^(%PDF-|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\x03\x04|\x1f\x8b\x08|OggS\0|ID3[\x02-\x04]|\x7fELF|\0asm|RIFF[^]{4}(WAVE|WEBP|AVI )|\0\0[^]{2}ftyp)/;
const CONTROL = /[\0-\x07\x0e-\x1a\x1c-\x1f]/;
/** A tenth of random bytes are controls. A text has a stray few, or one or two kinds that separate its fields. */
const STRAY_CONTROLS = 4;
const SEPARATOR_KINDS = 2;
const BYTES_FOR_EACH_CONTROL = 24;

/** Where the label says text, it takes more than a stray control byte to overrule it. */
export function looksBinary(opening: Uint8Array, isLabelledText: boolean): boolean {
  const length = Math.min(opening.length, SNIFFED_BYTES);
  // Nearly every body is settled by the engine, at a fraction of the cost of the loop below.
  const text = decodeUtf8(opening.subarray(0, characterBoundary(opening, length)));
  if (text !== undefined && !CONTROL.test(text)) return SIGNATURE.test(text.slice(0, SIGNATURE_BYTES));
  if (SIGNATURE.test(String.fromCharCode(...opening.subarray(0, SIGNATURE_BYTES)))) return true;
  let controls = 0;
  let kinds = "";
  for (let at = 0; at < length; at++) {
    const byte = opening[at];
    if (byte >= 32 || (byte >= 8 && byte <= 13) || byte === 27) continue;
    controls++;
    if (!kinds.includes(String.fromCharCode(byte))) kinds += String.fromCharCode(byte);
  }
  if (!isLabelledText) return controls > 0;
  return kinds.length > SEPARATOR_KINDS && controls > Math.max(STRAY_CONTROLS, length / BYTES_FOR_EACH_CONTROL);
}

/** The charset that a byte-order mark names, and the mark's length. */
export function byteOrderMark(opening: Uint8Array): { name: string; length: number } | undefined {
  const { 0: first, 1: second, 2: third, 3: fourth } = opening;
  if (first === 0xef && second === 0xbb && third === 0xbf) return { name: "utf-8", length: 3 };
  if (first === 0xfe && second === 0xff) return { name: "utf-16be", length: 2 };
  if (first !== 0xff || second !== 0xfe) return undefined;
  return third === 0 && fourth === 0 ? { name: "utf-32", length: 4 } : { name: "utf-16le", length: 2 };
}

/** UTF-16 without a mark shows in two ASCII characters, each beside a zero. */
export function unmarkedUtf16(opening: Uint8Array): string | undefined {
  const { 0: first, 1: second, 2: third, 3: fourth } = opening;
  if (isAscii(first) && second === 0 && isAscii(third) && fourth === 0) return "utf-16le";
  return first === 0 && isAscii(second) && third === 0 && isAscii(fourth) ? "utf-16be" : undefined;
}

function isAscii(byte: number): boolean {
  return (byte >= 32 && byte < 127) || byte === 9 || byte === 10 || byte === 13;
}
