import { FilterError, unsupported } from "../errors";
import { SUMMARY_LENGTH } from "../machine/gathering";
import { ARRAY, FALSE, fromSmall, type Heap, NONE, NULL, NUMBER, OBJECT, type Ref, small } from "../values/heap";
import { STRING, SUMMARY, TRUE } from "../values/heap";
import { isNegative, negate, numberOf } from "../values/numbers";
import { isEqual } from "../values/order";
import { appendString, asciiString, beginString, findPart, lengthInChars } from "../values/strings";
import { countChildren, describeType, doesNotApply, isContainer, isTrue, memberOf } from "../values/values";
import { newBoolean, plain, pushMember, typeName } from "../values/values";
import type { Natives } from "./builtin";
import { indices } from "./paths";

const KEY_NAMES = Object.freeze(["key", "Key", "name", "Name"]);

function lengthOf(heap: Heap, input: Ref): Ref {
  if (heap.tagOf(input) === SUMMARY) return heap.field(input, SUMMARY_LENGTH);
  const value = plain(heap, input);
  if (value === TRUE || value === FALSE) throw doesNotApply(heap, "length", value);
  if (heap.tagOf(value) === NUMBER) return isNegative(heap, value) ? negate(heap, value) : value;
  return small(heap.tagOf(value) === STRING ? lengthInChars(heap, value) : countChildren(heap, value));
}

function has(heap: Heap, input: Ref, key: Ref): boolean {
  const value = plain(heap, input);
  if (value === NULL) return false;
  if (heap.tagOf(value) === OBJECT && heap.tagOf(key) === STRING) return memberOf(heap, value, key) !== NONE;
  if (heap.tagOf(value) !== ARRAY || heap.tagOf(key) !== NUMBER) throw doesNotApply(heap, "has", value, key);
  return numberOf(heap, key) > -1 && numberOf(heap, key) < fromSmall(lengthOf(heap, input));
}

/** Whether `whole` contains `part`; or, for two containers, undefined after opening a level on the stack. */
function beginContains(heap: Heap, whole: Ref, part: Ref): boolean | undefined {
  const tag = heap.tagOf(whole);
  if (tag !== heap.tagOf(part)) return false;
  if (tag === STRING) return findPart(heap, part, heap.startOf(whole), heap.endOf(whole)) >= 0;
  if (tag < ARRAY) return isEqual(heap, whole, part);
  heap.push(whole);
  heap.push(part);
  heap.push(small(0));
  heap.push(small(0));
  return undefined;
}

/** A level is the two containers, how many children of the part were found, and how many tries the next has had. */
function contains(heap: Heap, input: Ref, wanted: Ref): boolean {
  if (heap.tagOf(input) !== heap.tagOf(wanted)) throw doesNotApply(heap, "contains", input, wanted);
  const { words, stack: mark } = heap;
  let result = beginContains(heap, input, wanted);
  while (heap.stack < mark) {
    heap.meter.spend(1);
    if (result) words[heap.stack + 1]++;
    words[heap.stack] = result === false ? words[heap.stack] + 1 : small(0);
    const tries = fromSmall(words[heap.stack]);
    const found = fromSmall(words[heap.stack + 1]);
    const part = words[heap.stack + 2];
    const whole = words[heap.stack + 3];
    result = found === countChildren(heap, part);
    const isArray = heap.tagOf(whole) === ARRAY;
    const hasMore = !result && tries < (isArray ? heap.lengthOf(whole) : 1);
    const candidate = !hasMore
      ? NONE
      : isArray
        ? heap.field(whole, tries)
        : memberOf(heap, whole, heap.field(part, 2 * found));
    if (candidate) result = beginContains(heap, candidate, heap.field(part, isArray ? found : 2 * found + 1));
    else heap.stack += 4;
  }
  return result as boolean;
}

function reverse(heap: Heap, input: Ref): Ref {
  if (input === NULL) return heap.allocate(ARRAY, 0);
  if (heap.tagOf(input) !== ARRAY) throw unsupported(`reverse of ${describeType(heap, input)}`);
  const reversed = heap.splice(input, 0, 0, 0);
  heap.words.subarray(reversed + 1, heap.top).reverse();
  return reversed;
}

function expectKey(heap: Heap, key: Ref): Ref {
  if (heap.tagOf(key) !== STRING) throw new FilterError(`the key of an object cannot be ${describeType(heap, key)}`);
  return key;
}

/** What an entry has under one of our names, or NONE. */
function entryField(heap: Heap, entry: Ref, name: string): Ref {
  const { top } = heap;
  const found = memberOf(heap, entry, asciiString(heap, name));
  heap.top = top;
  return found;
}

function fromEntries(heap: Heap, entries: Ref): Ref {
  if (!isContainer(heap, entries)) throw doesNotApply(heap, "from_entries", entries);
  const mark = heap.stack;
  const stride = heap.tagOf(entries) === OBJECT ? 2 : 1;
  for (let at = stride - 1; at < heap.lengthOf(entries); at += stride) {
    const entry = heap.field(entries, at);
    if (heap.tagOf(entry) !== OBJECT) throw new FilterError(`an entry cannot be ${describeType(heap, entry)}`);
    let key = NULL;
    for (let tried = 0; tried < KEY_NAMES.length && !isTrue(heap, key); tried++) {
      key = entryField(heap, entry, KEY_NAMES[tried]) || NULL;
    }
    const value = entryField(heap, entry, "value") || entryField(heap, entry, "Value") || NULL;
    pushMember(heap, mark, expectKey(heap, key), value);
  }
  return heap.popRecord(OBJECT, mark);
}

export const SIZE_METHODS: Natives = Object.freeze({
  "length/0": lengthOf,
  "has/1": (heap, input, key) => newBoolean(has(heap, input, key)),
} satisfies Natives);

export const COLLECTION_METHODS: Natives = Object.freeze({
  "type/0": (heap, input) => asciiString(heap, typeName(heap, input)),
  "contains/1": (heap, input, part) => newBoolean(contains(heap, input, part)),
  "indices/1": indices,
  "reverse/0": reverse,
  "from_entries/0": fromEntries,
} satisfies Natives);

export const CONSTRUCTIONS: Natives = Object.freeze({
  _object(heap, parts) {
    const mark = heap.stack;
    for (let at = 0; at < heap.lengthOf(parts); at += 2) {
      pushMember(heap, mark, expectKey(heap, heap.field(parts, at)), heap.field(parts, at + 1));
    }
    return heap.popRecord(OBJECT, mark);
  },
  /** The parts of a string are evaluated from the right. */
  _concatenate(heap, parts) {
    const string = beginString(heap);
    for (let at = heap.lengthOf(parts) - 1; at >= 0; at--) appendString(heap, string, heap.field(parts, at));
    return string;
  },
} satisfies Natives);
