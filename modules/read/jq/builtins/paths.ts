// Going into a value. Inside `path(…)` the value is LOCATED, and so is what comes out.
import { quote } from "../../../base/failure";
import { FilterError, unsupported } from "../errors";
import { ARRAY, type Heap, LOCATED, NONE, NULL, NUMBER, OBJECT, type Ref, small, STRING } from "../values/heap";
import { numberOf, spellNumber } from "../values/numbers";
import { isEqual } from "../values/order";
import { asciiString, countChars, excerptOf, findPart, lengthInChars, skipChars, substring } from "../values/strings";
import { arrayOf, describeType, doesNotApply, expectTag, memberOf, objectOf, plain, subarray } from "../values/values";
import type { Natives } from "./builtin";

const SLICE_NAMES = Object.freeze(["start", "end"]);

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** `child`, which was found under `key` of `parent`, with its path if the parent has one. */
export function locate(heap: Heap, parent: Ref, key: Ref, child: Ref): Ref {
  if (heap.tagOf(parent) !== LOCATED) return child;
  const path = heap.field(parent, 1);
  return heap.pair(LOCATED, child, heap.withField(path, heap.lengthOf(path), key));
}

export function pathOf(heap: Heap, value: Ref): Ref {
  if (heap.tagOf(value) !== LOCATED) throw unsupported("the path of a value that was worked out, bound or collected");
  return heap.field(value, 1);
}

export function wrongKey(heap: Heap, value: Ref, key: Ref): FilterError {
  const tag = heap.tagOf(key);
  if (tag === STRING) return doesNotApply(heap, `the key ${quote(excerptOf(heap, key))}`, value);
  if (tag === NUMBER) return doesNotApply(heap, `the index ${spellNumber(heap, key)}`, value);
  return doesNotApply(heap, tag === OBJECT ? "a slice" : `indexing by ${describeType(heap, key)}`, value);
}

/** The index that a number means in a list of this length. It may lie outside. */
export function indexIn(heap: Heap, key: Ref, length: number): number {
  const index = Math.trunc(numberOf(heap, key));
  return index < 0 ? index + length : index;
}

function boundOf(heap: Heap, bound: Ref, length: number, absent: number): number {
  const value = bound === NULL ? NaN : numberOf(heap, bound);
  return Number.isNaN(value) ? absent : Math.max(0, Math.min(length, value < 0 ? value + length : value));
}

/** Undefined if a bound is neither a number nor null. */
export function rangeIn(heap: Heap, start: Ref, end: Ref, length: number): Range | undefined {
  if ((start !== NULL && heap.tagOf(start) !== NUMBER) || (end !== NULL && heap.tagOf(end) !== NUMBER))
    return undefined;
  const from = Math.floor(boundOf(heap, start, length, 0));
  return { from, to: Math.max(from, Math.ceil(boundOf(heap, end, length, length))) };
}

/** One of the bounds of a slice, as a path has it. */
export function sliceBound(heap: Heap, key: Ref, which: 0 | 1): Ref {
  return memberOf(heap, key, asciiString(heap, SLICE_NAMES[which]));
}

function partOf(heap: Heap, value: Ref, start: Ref, end: Ref): Ref {
  const tag = heap.tagOf(value);
  if (tag !== ARRAY && tag !== STRING) return tag === NULL ? NULL : NONE;
  const range = rangeIn(heap, start, end, tag === ARRAY ? heap.lengthOf(value) : lengthInChars(heap, value));
  if (!range) return NONE;
  if (tag === ARRAY) return subarray(heap, value, range.from, range.to);
  const from = skipChars(heap.bytes, heap.startOf(value), heap.endOf(value), range.from);
  return substring(heap, from, skipChars(heap.bytes, from, heap.endOf(value), range.to - range.from));
}

export function sliceOf(heap: Heap, input: Ref, start: Ref, end: Ref, isOptional: boolean): Ref {
  const part = partOf(heap, plain(heap, input), start, end);
  if (!part && !isOptional) throw doesNotApply(heap, "a slice", plain(heap, input));
  if (!part || heap.tagOf(input) !== LOCATED) return part;
  return locate(heap, input, objectOf(heap, SLICE_NAMES, [start, end]), part);
}

function pushIndicesInText(heap: Heap, text: Ref, part: Ref): void {
  let counted = heap.startOf(text);
  let chars = 0;
  for (let at = counted; (at = findPart(heap, part, at, heap.endOf(text))) >= 0; counted = at++) {
    heap.push(small((chars += countChars(heap.bytes, counted, at))));
  }
}

function pushIndicesInArray(heap: Heap, array: Ref, items: Ref): void {
  const length = heap.lengthOf(items);
  for (let at = 0; at + length <= heap.lengthOf(array); at++) {
    let same = 0;
    while (same < length && isEqual(heap, heap.field(array, at + same), heap.field(items, same))) same++;
    heap.meter.spend(1 + same);
    if (same === length) heap.push(small(at));
  }
}

/** Where a string stands in a string, or an item or a run of items in an array. */
export function indices(heap: Heap, input: Ref, part: Ref): Ref {
  const isText = heap.tagOf(input) === STRING && heap.tagOf(part) === STRING;
  if (!isText && heap.tagOf(input) !== ARRAY) return childAt(heap, input, part, false);
  if (!isText && heap.tagOf(part) !== ARRAY) part = arrayOf(heap, [part]);
  const mark = heap.stack;
  if (heap.lengthOf(part)) (isText ? pushIndicesInText : pushIndicesInArray)(heap, input, part);
  return heap.popRecord(ARRAY, mark);
}

/** NONE where the key does not apply. */
function lookUp(heap: Heap, value: Ref, key: Ref): Ref {
  const tag = heap.tagOf(value);
  const keyTag = heap.tagOf(key);
  if (keyTag === STRING) return tag === OBJECT ? memberOf(heap, value, key) || NULL : tag === NULL ? NULL : NONE;
  if (keyTag === OBJECT) return partOf(heap, value, sliceBound(heap, key, 0), sliceBound(heap, key, 1));
  if (keyTag === ARRAY && tag === ARRAY) return indices(heap, value, key);
  if (keyTag !== NUMBER || tag !== ARRAY) return keyTag === NUMBER && tag === NULL ? NULL : NONE;
  const index = indexIn(heap, key, heap.lengthOf(value));
  return index >= 0 && index < heap.lengthOf(value) ? heap.field(value, index) : NULL;
}

export function childAt(heap: Heap, input: Ref, key: Ref, isOptional: boolean): Ref {
  const value = plain(heap, input);
  const child = lookUp(heap, value, key);
  if (!child && !isOptional) throw wrongKey(heap, value, key);
  return child && value !== input ? locate(heap, input, key, child) : child;
}

export const PATH_METHODS: Natives = Object.freeze({
  _index: (heap, input, key) => childAt(heap, input, key, false),
  "_index?": (heap, input, key) => childAt(heap, input, key, true),
  _slice: (heap, input, end, start) => sliceOf(heap, input, start, end, false),
  "_slice?": (heap, input, end, start) => sliceOf(heap, input, start, end, true),
  "getpath/1"(heap, input, path) {
    heap.meter.spend(heap.lengthOf(expectTag(heap, "getpath", path, ARRAY)));
    for (let at = 0; at < heap.lengthOf(path); at++) input = childAt(heap, input, heap.field(path, at), false);
    return input;
  },
} satisfies Natives);
