import { FilterError, unsupported } from "../errors";
import { ARRAY, fromSmall, type Heap, NULL, NUMBER, OBJECT, type Ref, small, STRING, TUPLE } from "../values/heap";
import { negate, newNumber, numberOf } from "../values/numbers";
import { compare, isEqual } from "../values/order";
import { appendBytes, appendString, beginString } from "../values/strings";
import { concatenate, doesNotApply, expectNumber, expectTag, memberOf, newBoolean } from "../values/values";
import { pushFields, pushMember, withMember } from "../values/values";
import type { Natives } from "./builtin";
import { split } from "./text";

function areBoth(heap: Heap, tag: number, a: Ref, b: Ref): boolean {
  return heap.tagOf(a) === tag && heap.tagOf(b) === tag;
}

function merge(heap: Heap, a: Ref, b: Ref): Ref {
  const mark = heap.stack;
  pushFields(heap, a);
  for (let at = 0; at < heap.lengthOf(b); at += 2) pushMember(heap, mark, heap.field(b, at), heap.field(b, at + 1));
  return heap.popRecord(OBJECT, mark);
}

/** For each level that is open, the stack has the result so far, the object on the right, and the field it is at. */
function mergeDeeply(heap: Heap, merged: Ref, right: Ref): Ref {
  const mark = heap.stack;
  for (let at = 0; ; at += 2) {
    heap.meter.spend(1);
    if (at === heap.lengthOf(right)) {
      if (heap.stack === mark) return merged;
      at = fromSmall(heap.pop());
      right = heap.pop();
      merged = withMember(heap, heap.pop(), heap.field(right, at), merged);
      continue;
    }
    const old = memberOf(heap, merged, heap.field(right, at));
    const value = heap.field(right, at + 1);
    if (!areBoth(heap, OBJECT, old, value)) merged = withMember(heap, merged, heap.field(right, at), value);
    else {
      heap.push(merged);
      heap.push(right);
      heap.push(small(at));
      merged = old;
      right = value;
      at = -2;
    }
  }
}

export function add(heap: Heap, a: Ref, b: Ref): Ref {
  if (a === NULL || b === NULL) return a === NULL ? b : a;
  if (areBoth(heap, NUMBER, a, b)) return newNumber(heap, numberOf(heap, a) + numberOf(heap, b));
  if (areBoth(heap, ARRAY, a, b)) return concatenate(heap, a, b);
  if (areBoth(heap, OBJECT, a, b)) return merge(heap, a, b);
  if (!areBoth(heap, STRING, a, b)) throw doesNotApply(heap, "+", a, b);
  const both = beginString(heap);
  appendString(heap, both, a);
  appendString(heap, both, b);
  return both;
}

export function indexOfItem(heap: Heap, array: Ref, item: Ref): number {
  heap.meter.spend(heap.lengthOf(array));
  for (let at = 0; at < heap.lengthOf(array); at++) if (isEqual(heap, heap.field(array, at), item)) return at;
  return -1;
}

function subtract(heap: Heap, a: Ref, b: Ref): Ref {
  if (areBoth(heap, NUMBER, a, b)) return newNumber(heap, numberOf(heap, a) - numberOf(heap, b));
  if (!areBoth(heap, ARRAY, a, b)) throw doesNotApply(heap, "-", a, b);
  const mark = heap.stack;
  for (let at = 0; at < heap.lengthOf(a); at++) {
    if (indexOfItem(heap, b, heap.field(a, at)) < 0) heap.push(heap.field(a, at));
  }
  return heap.popRecord(ARRAY, mark);
}

function repeat(heap: Heap, text: Ref, times: number): Ref {
  if (!(times >= 0)) return NULL;
  const repeated = beginString(heap);
  if (times < 1 || !heap.lengthOf(text)) return repeated;
  const length = Math.floor(times) * heap.lengthOf(text);
  const start = heap.startOf(repeated);
  appendString(heap, repeated, text);
  for (let done; (done = heap.lengthOf(repeated)) < length;) {
    appendBytes(heap, repeated, heap.bytes, start, start + Math.min(done, length - done));
  }
  return repeated;
}

function multiply(heap: Heap, a: Ref, b: Ref): Ref {
  if (areBoth(heap, NUMBER, a, b)) return newNumber(heap, numberOf(heap, a) * numberOf(heap, b));
  if (areBoth(heap, OBJECT, a, b)) return mergeDeeply(heap, a, b);
  if (heap.tagOf(a) === STRING && heap.tagOf(b) === NUMBER) return repeat(heap, a, numberOf(heap, b));
  if (heap.tagOf(b) === STRING && heap.tagOf(a) === NUMBER) return repeat(heap, b, numberOf(heap, a));
  throw doesNotApply(heap, "*", a, b);
}

function divide(heap: Heap, a: Ref, b: Ref): Ref {
  if (areBoth(heap, STRING, a, b)) return split(heap, a, b);
  if (!areBoth(heap, NUMBER, a, b)) throw doesNotApply(heap, "/", a, b);
  if (numberOf(heap, b) === 0) throw new FilterError("it divides by zero");
  return newNumber(heap, numberOf(heap, a) / numberOf(heap, b));
}

/** jq takes the remainder of 64-bit integers. */
function remainder(heap: Heap, a: Ref, b: Ref): Ref {
  if (!areBoth(heap, NUMBER, a, b)) throw doesNotApply(heap, "%", a, b);
  const dividend = Math.trunc(numberOf(heap, a));
  const divisor = Math.trunc(numberOf(heap, b));
  if (Math.max(Math.abs(dividend), Math.abs(divisor)) >= 2 ** 63) throw unsupported("% of so large a number");
  if (divisor === 0 && !Number.isNaN(dividend)) throw new FilterError("it divides by zero");
  const rest = dividend % divisor;
  return newNumber(heap, rest === 0 ? 0 : rest);
}

export const OPERATORS: Natives = Object.freeze({
  "==": (heap, a, b) => newBoolean(isEqual(heap, a, b)),
  "!=": (heap, a, b) => newBoolean(!isEqual(heap, a, b)),
  "<": (heap, a, b) => newBoolean(compare(heap, a, b) < 0),
  "<=": (heap, a, b) => newBoolean(compare(heap, a, b) <= 0),
  ">": (heap, a, b) => newBoolean(compare(heap, a, b) > 0),
  ">=": (heap, a, b) => newBoolean(compare(heap, a, b) >= 0),
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
  _pair: (heap, first, second) => heap.pair(TUPLE, first, second),
  _negate: (heap, value) => negate(heap, expectTag(heap, "-", value, NUMBER)),
} satisfies Natives);

/** For a function of one number or two. */
function calculate(heap: Heap, compute: (x: number, y: number) => number, x: Ref, y = small(0)): Ref {
  return newNumber(heap, compute(expectNumber(heap, "arithmetic", x), expectNumber(heap, "arithmetic", y)));
}

/** Halves go away from zero. */
function round(x: number): number {
  return x < 0 ? -Math.round(-x) : Math.round(x);
}

export const MATH_FUNCTIONS: Natives = Object.freeze({
  "pow/2": (heap, x, y) => calculate(heap, Math.pow, x, y),
  "atan2/2": (heap, y, x) => calculate(heap, Math.atan2, y, x),
  "infinite/0": (heap) => newNumber(heap, Infinity),
  "nan/0": (heap) => newNumber(heap, NaN),
  "_number/1": (heap, value) => expectTag(heap, "range", value, NUMBER),
} satisfies Natives);

export const MATH_METHODS: Natives = Object.freeze({
  "floor/0": (heap, x) => calculate(heap, Math.floor, x),
  "ceil/0": (heap, x) => calculate(heap, Math.ceil, x),
  "trunc/0": (heap, x) => calculate(heap, Math.trunc, x),
  "round/0": (heap, x) => calculate(heap, round, x),
  "fabs/0": (heap, x) => calculate(heap, Math.abs, x),
  "sqrt/0": (heap, x) => calculate(heap, Math.sqrt, x),
  "exp/0": (heap, x) => calculate(heap, Math.exp, x),
  "log/0": (heap, x) => calculate(heap, Math.log, x),
  "log2/0": (heap, x) => calculate(heap, Math.log2, x),
  "log10/0": (heap, x) => calculate(heap, Math.log10, x),
  "sin/0": (heap, x) => calculate(heap, Math.sin, x),
  "cos/0": (heap, x) => calculate(heap, Math.cos, x),
  "tan/0": (heap, x) => calculate(heap, Math.tan, x),
  "asin/0": (heap, x) => calculate(heap, Math.asin, x),
  "acos/0": (heap, x) => calculate(heap, Math.acos, x),
  "atan/0": (heap, x) => calculate(heap, Math.atan, x),
  "abs/0": (heap, value) =>
    compare(heap, value, small(0)) < 0 ? negate(heap, expectTag(heap, "abs", value, NUMBER)) : value,
  "isnan/0": (heap, value) => newBoolean(heap.tagOf(value) === NUMBER && Number.isNaN(numberOf(heap, value))),
  "isinfinite/0": (heap, value) =>
    newBoolean(heap.tagOf(value) === NUMBER && Math.abs(numberOf(heap, value)) === Infinity),
} satisfies Natives);
