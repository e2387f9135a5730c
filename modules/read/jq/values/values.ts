import { FilterError } from "../errors";
import { ARRAY, FALSE, type Heap, LOCATED, NONE, NULL, NUMBER, OBJECT, type Ref, STRING, SUMMARY, TRUE } from "./heap";
import { numberOf } from "./numbers";
import { asciiString, isSameString } from "./strings";

/** By tag. */
const TYPE_NAMES = Object.freeze(["", "null", "boolean", "boolean", "number", "string", "array", "object"]);

/** The JSON value, without a summary or a path round it. */
export function plain({ words }: Heap, value: Ref): Ref {
  while (value > 0 && (words[value] & 0xff) >= SUMMARY) value = words[value + 1];
  return value;
}

/** What is kept or bound has no path. */
export function withoutPath({ words }: Heap, value: Ref): Ref {
  return value > 0 && (words[value] & 0xff) === LOCATED ? words[value + 1] : value;
}

export function isTrue(heap: Heap, value: Ref): boolean {
  value = withoutPath(heap, value);
  return value !== NULL && value !== FALSE;
}

export function newBoolean(condition: boolean): Ref {
  return condition ? TRUE : FALSE;
}

export function typeName(heap: Heap, value: Ref): string {
  return TYPE_NAMES[heap.tagOf(value)];
}

/** "an array", "a string", "null". */
export function describeType(heap: Heap, value: Ref): string {
  const tag = heap.tagOf(value);
  return `${tag === NULL ? "" : tag >= ARRAY ? "an " : "a "}${TYPE_NAMES[tag]}`;
}

export function doesNotApply(heap: Heap, what: string, value: Ref, other: Ref = NONE): FilterError {
  const types = describeType(heap, value) + (other ? ` and ${describeType(heap, other)}` : "");
  return new FilterError(`${what} does not apply to ${types}`);
}

export function expectTag(heap: Heap, what: string, value: Ref, tag: number): Ref {
  if (heap.tagOf(value) !== tag) throw doesNotApply(heap, what, value);
  return value;
}

export function expectNumber(heap: Heap, what: string, value: Ref): number {
  return numberOf(heap, expectTag(heap, what, value, NUMBER));
}

export function expectStrings(heap: Heap, what: string, a: Ref, b: Ref): void {
  if (heap.tagOf(a) !== STRING || heap.tagOf(b) !== STRING) throw doesNotApply(heap, what, a, b);
}

export function isContainer(heap: Heap, value: Ref): boolean {
  const tag = heap.tagOf(value);
  return tag === ARRAY || tag === OBJECT;
}

export function countChildren(heap: Heap, container: Ref): number {
  return heap.lengthOf(container) >> (heap.tagOf(container) === OBJECT ? 1 : 0);
}

/** The index of the field that holds `name`, or -1. */
export function findName(heap: Heap, object: Ref, name: Ref): number {
  const { words } = heap;
  const length = words[object] >> 8;
  if (length > 16) heap.meter.spend(length >> 3);
  for (let index = 0; index < length; index += 2) {
    const other = words[object + 1 + index];
    if (other === name || (words[other] === words[name] && isSameString(heap, other, name))) return index;
  }
  return -1;
}

export function memberOf(heap: Heap, object: Ref, name: Ref): Ref {
  const index = findName(heap, object, name);
  return index < 0 ? NONE : heap.words[object + 2 + index];
}

export function withMember(heap: Heap, object: Ref, name: Ref, value: Ref): Ref {
  const index = findName(heap, object, name);
  if (index >= 0) return heap.withField(object, index + 1, value);
  const length = heap.lengthOf(object);
  const copy = heap.splice(object, length, 0, 2);
  heap.words[copy + 1 + length] = name;
  heap.words[copy + 2 + length] = value;
  return copy;
}

/** Adds a member to the object that is being pushed since `mark`. Of two with one name, the later value stands. */
export function pushMember(heap: Heap, mark: number, name: Ref, value: Ref): void {
  const { words } = heap;
  heap.meter.spend((mark - heap.stack) >> 3);
  for (let at = mark - 1; at > heap.stack; at -= 2) {
    if (words[words[at]] !== words[name] || !isSameString(heap, words[at], name)) continue;
    words[at - 1] = value;
    return;
  }
  heap.push(name);
  heap.push(value);
}

export function pushFields(heap: Heap, record: Ref): void {
  const length = heap.lengthOf(record);
  heap.meter.spend(length >> 3);
  for (let index = 0; index < length; index++) heap.push(heap.words[record + 1 + index]);
}

export function subarray(heap: Heap, array: Ref, from: number, to: number): Ref {
  const part = heap.allocate(ARRAY, to - from);
  heap.words.copyWithin(part + 1, array + 1 + from, array + 1 + to);
  return part;
}

export function concatenate(heap: Heap, a: Ref, b: Ref): Ref {
  const both = heap.splice(a, heap.lengthOf(a), 0, heap.lengthOf(b));
  heap.words.copyWithin(both + 1 + heap.lengthOf(a), b + 1, b + 1 + heap.lengthOf(b));
  return both;
}

/** An object whose names are ours, and ASCII. */
export function objectOf(heap: Heap, names: readonly string[], values: readonly Ref[]): Ref {
  const mark = heap.stack;
  for (let at = 0; at < names.length; at++) {
    heap.push(asciiString(heap, names[at]));
    heap.push(values[at]);
  }
  return heap.popRecord(OBJECT, mark);
}

export function arrayOf(heap: Heap, values: readonly Ref[]): Ref {
  const array = heap.allocate(ARRAY, values.length);
  heap.words.set(values, array + 1);
  return array;
}
