// `@csv` and its kin.
import { decodeUtf8 } from "../../../base/text/utf8";
import { FilterError, unsupported } from "../errors";
import { ARRAY, type Heap, NULL, NUMBER, type Ref, STRING, TRUE } from "../values/heap";
import { toJsonString } from "../values/json";
import { numberOf, spellNumber } from "../values/numbers";
import { appendAscii, appendByte, appendBytes, appendString, beginString, BYTES_PER_STEP } from "../values/strings";
import { previousChar } from "../values/strings";
import { arrayOf, doesNotApply, expectTag } from "../values/values";
import type { Natives } from "./builtin";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const CHECKED_BYTES = 256;
const HTML_ESCAPES = Object.freeze(["&lt;", "&gt;", "&amp;", "&apos;", "&quot;", "\\0"]);
const TSV_ESCAPES = Object.freeze(["\\t", "\\r", "\\n", "\\\\", "\\0"]);

/** What stands for a character, or undefined if it stands for itself. */
type Escape = (char: string) => string | undefined;

function escapeHtml(char: string): string | undefined {
  return HTML_ESCAPES[`<>&'"\0`.indexOf(char)];
}

function escapeTsv(char: string): string | undefined {
  return TSV_ESCAPES["\t\r\n\\\0".indexOf(char)];
}

function escapeCsv(char: string): string | undefined {
  return char === '"' ? '""' : char === "\0" ? "\\0" : undefined;
}

function escapeShell(char: string): string | undefined {
  return char === "'" ? "'\\''" : char === "\0" ? "\\0" : undefined;
}

function escapeUri(char: string): string | undefined {
  if (char === "-" || char === "_" || char === "." || char === "~" || BASE64.lastIndexOf(char, 61) >= 0)
    return undefined;
  return `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

function toText(heap: Heap, value: Ref): Ref {
  return heap.tagOf(value) === STRING ? value : toJsonString(heap, value);
}

export function appendScalar(heap: Heap, string: Ref, what: string, value: Ref): void {
  const tag = heap.tagOf(value);
  heap.meter.spend(1);
  if (tag >= ARRAY) throw doesNotApply(heap, `${what} of a list's items`, value);
  if (tag === STRING) return appendString(heap, string, value);
  return appendAscii(
    heap,
    string,
    tag === NUMBER ? spellNumber(heap, value) : tag === NULL ? "null" : String(tag === TRUE),
  );
}

function appendEscaped(heap: Heap, string: Ref, text: Ref, escape: Escape, quote = ""): Ref {
  const { bytes } = heap;
  const end = heap.endOf(text);
  let copied = heap.startOf(text);
  heap.meter.spend(heap.lengthOf(text) / 2);
  appendAscii(heap, string, quote);
  for (let at = copied; at < end; at++) {
    const replacement = escape(String.fromCharCode(bytes[at]));
    if (replacement === undefined) continue;
    appendBytes(heap, string, bytes, copied, at);
    appendAscii(heap, string, replacement);
    copied = at + 1;
  }
  appendBytes(heap, string, bytes, copied, end);
  appendAscii(heap, string, quote);
  return string;
}

function escaped(heap: Heap, input: Ref, escape: Escape): Ref {
  const text = toText(heap, input);
  return appendEscaped(heap, beginString(heap), text, escape);
}

/** In a table's row, null and NaN are empty cells. */
function row(heap: Heap, name: string, items: Ref, separator: string, escape: Escape, quote: string): Ref {
  const length = heap.lengthOf(expectTag(heap, name, items, ARRAY));
  const line = beginString(heap);
  for (let at = 0; at < length; at++) {
    const item = heap.field(items, at);
    const isBlank = item === NULL || (heap.tagOf(item) === NUMBER && Number.isNaN(numberOf(heap, item)));
    if (at) appendAscii(heap, line, separator);
    if (heap.tagOf(item) === STRING) appendEscaped(heap, line, item, escape, quote);
    else if (!isBlank || name === "@sh") appendScalar(heap, line, name, item);
  }
  return line;
}

function encodeBase64(heap: Heap, input: Ref): Ref {
  const text = toText(heap, input);
  const encoded = beginString(heap);
  const end = heap.endOf(text);
  heap.meter.spend(heap.lengthOf(text));
  for (let at = heap.startOf(text); at < end; at += 3) {
    let group = 0;
    for (let index = 0; index < 3; index++) group = (group << 8) | (at + index < end ? heap.bytes[at + index] : 0);
    for (let index = 0; index < 4; index++) {
      appendAscii(heap, encoded, at + index > end ? "=" : BASE64[(group >> (18 - 6 * index)) & 63]);
    }
  }
  return encoded;
}

/** A string has to be well formed, and jq has its own way of mending one that is not. */
function expectWellFormed(heap: Heap, string: Ref): Ref {
  const end = heap.endOf(string);
  heap.meter.spend(heap.lengthOf(string) / BYTES_PER_STEP);
  for (let at = heap.startOf(string), cut; at < end; at = cut) {
    cut = end - at > CHECKED_BYTES ? previousChar(heap.bytes, at + CHECKED_BYTES) : end;
    if (cut <= at || decodeUtf8(heap.bytes.subarray(at, cut)) === undefined)
      throw unsupported("decoding to bytes that are no text");
  }
  return string;
}

function decodeBase64(heap: Heap, input: Ref): Ref {
  const text = toText(heap, input);
  const decoded = beginString(heap);
  let group = 0;
  let bits = 0;
  heap.meter.spend(heap.lengthOf(text));
  for (let at = heap.startOf(text); at < heap.endOf(text) && heap.bytes[at] !== 0x3d; at++) {
    const digit = BASE64.indexOf(String.fromCharCode(heap.bytes[at]));
    if (digit < 0)
      throw new FilterError('@base64d met a character that is no base64; gsub("\\\\s"; "") drops line ends');
    group = ((group << 6) | digit) & 0xffff;
    bits += 6;
    if (bits >= 8) appendByte(heap, decoded, group >> (bits -= 8));
  }
  if (bits === 6) throw new FilterError("@base64d got base64 that is cut short");
  return expectWellFormed(heap, decoded);
}

export const FORMATS: Natives = Object.freeze({
  "@text/0": toText,
  "@json/0": toJsonString,
  "@html/0": (heap, input) => escaped(heap, input, escapeHtml),
  "@uri/0": (heap, input) => escaped(heap, input, escapeUri),
  "@csv/0": (heap, input) => row(heap, "@csv", input, ",", escapeCsv, '"'),
  "@tsv/0": (heap, input) => row(heap, "@tsv", input, "\t", escapeTsv, ""),
  "@sh/0": (heap, input) =>
    row(heap, "@sh", heap.tagOf(input) === ARRAY ? input : arrayOf(heap, [input]), " ", escapeShell, "'"),
  "@base64/0": encodeBase64,
  "@base64d/0": decodeBase64,
} satisfies Natives);
