import { quote } from "../../../base/failure";
import { decodeUtf8 } from "../../../base/text/utf8";
import { FilterError, RaisedValue, unsupported } from "../errors";
import { isSpace } from "../regex/characters";
import { ARRAY, FALSE, type Heap, NULL, NUMBER, OBJECT, type Ref, small, STRING, TRUE } from "../values/heap";
import { fromJsonString } from "../values/json";
import { MAX_NUMBER_CHARS, parseNumber } from "../values/numbers";
import { appendCodePoint, appendString, beginString, BYTES_PER_STEP, codePointAt, excerptOf } from "../values/strings";
import { findPart, nextChar, previousChar, standsAt, substring } from "../values/strings";
import { doesNotApply, expectNumber, expectStrings, expectTag, isContainer, newBoolean } from "../values/values";
import type { Natives } from "./builtin";
import { appendScalar } from "./formats";

/** Words that jq reads as numbers, though JSON cannot write them. */
const NUMBER_WORD = /^[-+]?(s?nan\d*|inf|infinity)$/i;

/** Checks that the input is a string, and pays for going through it. */
function expectText(heap: Heap, what: string, input: Ref): Ref {
  heap.meter.spend(heap.lengthOf(expectTag(heap, what, input, STRING)) / BYTES_PER_STEP);
  return input;
}

export function split(heap: Heap, text: Ref, separator: Ref): Ref {
  expectStrings(heap, "split", text, separator);
  const mark = heap.stack;
  const end = heap.endOf(text);
  const width = heap.lengthOf(separator);
  for (let at = heap.startOf(text); heap.lengthOf(text) && (width ? at <= end : at < end);) {
    const found = width ? findPart(heap, separator, at, end) : nextChar(heap.bytes, at);
    heap.meter.spend(1);
    heap.push(substring(heap, at, found < 0 ? end : found));
    at = found < 0 ? end + 1 : found + width;
  }
  return heap.popRecord(ARRAY, mark);
}

function join(heap: Heap, list: Ref, separator: Ref): Ref {
  if (!isContainer(heap, list)) throw doesNotApply(heap, "join", list);
  const joined = beginString(heap);
  const stride = heap.tagOf(list) === OBJECT ? 2 : 1;
  for (let at = stride - 1; at < heap.lengthOf(list); at += stride) {
    const item = heap.field(list, at);
    if (at >= stride && separator !== NULL) appendString(heap, joined, expectTag(heap, "join", separator, STRING));
    if (item !== NULL) appendScalar(heap, joined, "join", item);
  }
  return joined;
}

function startsWith(heap: Heap, what: string, text: Ref, part: Ref): boolean {
  expectStrings(heap, what, text, part);
  return standsAt(heap, part, heap.startOf(text), heap.endOf(text));
}

function endsWith(heap: Heap, what: string, text: Ref, part: Ref): boolean {
  expectStrings(heap, what, text, part);
  const at = heap.endOf(text) - heap.lengthOf(part);
  return at >= heap.startOf(text) && standsAt(heap, part, at, heap.endOf(text));
}

/** Flips the case of the 26 letters from `first` on. */
function changeCase(heap: Heap, input: Ref, first: number): Ref {
  const { bytes } = heap;
  const copy = substring(heap, heap.startOf(expectText(heap, "a change of case", input)), heap.endOf(input));
  const end = heap.endOf(copy);
  for (let at = heap.startOf(copy); at < end; at++) if (bytes[at] >= first && bytes[at] < first + 26) bytes[at] ^= 0x20;
  return copy;
}

function trimStart(heap: Heap, input: Ref): Ref {
  const end = heap.endOf(expectText(heap, "trim", input));
  let start = heap.startOf(input);
  while (start < end && isSpace(codePointAt(heap.bytes, start))) start = nextChar(heap.bytes, start);
  return substring(heap, start, end);
}

function trimEnd(heap: Heap, input: Ref): Ref {
  const { bytes } = heap;
  const start = heap.startOf(expectText(heap, "trim", input));
  let end = heap.endOf(input);
  while (end > start && isSpace(codePointAt(bytes, previousChar(bytes, end)))) end = previousChar(bytes, end);
  return substring(heap, start, end);
}

function explode(heap: Heap, input: Ref): Ref {
  const mark = heap.stack;
  const end = heap.endOf(expectText(heap, "explode", input));
  for (let at = heap.startOf(input); at < end; at = nextChar(heap.bytes, at))
    heap.push(small(codePointAt(heap.bytes, at)));
  return heap.popRecord(ARRAY, mark);
}

function implode(heap: Heap, codes: Ref): Ref {
  heap.meter.spend(heap.lengthOf(expectTag(heap, "implode", codes, ARRAY)));
  const text = beginString(heap);
  for (let at = 0; at < heap.lengthOf(codes); at++) {
    const code = expectNumber(heap, "implode", heap.field(codes, at));
    if (Number.isNaN(code)) throw new FilterError("implode does not apply to NaN");
    appendCodePoint(heap, text, Math.trunc(code));
  }
  return text;
}

/** The number that a string spells, or NONE. */
function spelledNumber(heap: Heap, text: Ref): Ref {
  const start = heap.startOf(text);
  const isLong = heap.lengthOf(text) > MAX_NUMBER_CHARS;
  const end = isLong ? start + MAX_NUMBER_CHARS + 1 : heap.endOf(text);
  const spelling = decodeUtf8(heap.bytes.subarray(start, end)) ?? "";
  if (NUMBER_WORD.test(spelling)) throw unsupported(`the number ${quote(spelling)}`);
  return parseNumber(heap, spelling);
}

function toNumber(heap: Heap, input: Ref): Ref {
  const number = heap.tagOf(input) === NUMBER ? input : spelledNumber(heap, expectTag(heap, "tonumber", input, STRING));
  if (!number) throw new FilterError(`${quote(excerptOf(heap, input))} is no number`);
  return number;
}

function toBoolean(heap: Heap, input: Ref): Ref {
  if (input === TRUE || input === FALSE) return input;
  const word = excerptOf(heap, expectTag(heap, "toboolean", input, STRING));
  if (word !== "true" && word !== "false") throw new FilterError(`${quote(word)} is no boolean`);
  return newBoolean(word === "true");
}

export const TEXT_METHODS: Natives = Object.freeze({
  "split/1": split,
  "join/1": join,
  "startswith/1": (heap, text, part) => newBoolean(startsWith(heap, "startswith", text, part)),
  "endswith/1": (heap, text, part) => newBoolean(endsWith(heap, "endswith", text, part)),
  "ltrimstr/1": (heap, text, part) =>
    startsWith(heap, "ltrimstr", text, part)
      ? substring(heap, heap.startOf(text) + heap.lengthOf(part), heap.endOf(text))
      : text,
  "rtrimstr/1": (heap, text, part) =>
    endsWith(heap, "rtrimstr", text, part)
      ? substring(heap, heap.startOf(text), heap.endOf(text) - heap.lengthOf(part))
      : text,
  "ltrim/0": trimStart,
  "rtrim/0": trimEnd,
  "ascii_downcase/0": (heap, text) => changeCase(heap, text, 0x41),
  "ascii_upcase/0": (heap, text) => changeCase(heap, text, 0x61),
  "explode/0": explode,
  "implode/0": implode,
  "utf8bytelength/0": (heap, text) => small(heap.lengthOf(expectTag(heap, "utf8bytelength", text, STRING))),
  "tonumber/0": toNumber,
  "toboolean/0": toBoolean,
  "fromjson/0": (heap, text) =>
    spelledNumber(heap, expectTag(heap, "fromjson", text, STRING)) || fromJsonString(heap, text),
} satisfies Natives);

export const ERROR_FUNCTIONS: Natives = Object.freeze({
  "error/1"(_heap, value) {
    throw new RaisedValue(value);
  },
  /** An error of the library's, which jq has other words for. */
  "_fail/1"(heap, reason) {
    throw new FilterError(excerptOf(heap, reason));
  },
} satisfies Natives);
