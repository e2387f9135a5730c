import type { Meter } from "../meter";

/**
 * The word at which a record begins, or, if negative, a small integer.
 * A record is a header, `tag | length << 8`, and then `length` fields or bytes.
 */
export type Ref = number;

/** No value. It is the only falsy `Ref`. */
export const NONE = 0;

// The tags of JSON values, in jq's order of sorting. The first three are also the values themselves.
export const NULL = 1;
export const FALSE = 2;
export const TRUE = 3;
export const NUMBER = 4;
export const STRING = 5;
export const ARRAY = 6;
/** Its fields are names and values in turn. */
export const OBJECT = 7;
/** Bytes that are no JSON value. */
export const BLOB = 8;
/** Fields that are no JSON value. */
export const TUPLE = 9;
// These two wrap the JSON value in their first field.
/** Part of a value that streamed past, and what was worked out from the rest. */
export const SUMMARY = 10;
/** A value and the path that led to it. */
export const LOCATED = 11;
export const FIRST_FREE_TAG = 12;

/** The integers from `-SMALL_LIMIT` up to `SMALL_LIMIT` need no record. */
export const SMALL_LIMIT = 0x40000000;

export function small(integer: number): Ref {
  return (integer - SMALL_LIMIT) | 0;
}

export function fromSmall(ref: Ref): number {
  return ref + SMALL_LIMIT;
}

export function holdsBytes(tag: number): boolean {
  return tag === STRING || tag === NUMBER || tag === BLOB;
}

/** Thrown when the heap is full. Whoever catches it collects garbage, and starts the work again. */
export const HEAP_FULL = Object.freeze({ reason: "the filter's heap is full" });

/** Kept free between records and stack, so that the roots can be pushed for a collection. */
const RESERVED_WORDS = 8;
/** The collector's tables take two words for each 32. */
const WORDS_PER_BLOCK = 34;

/**
 * The memory of one filter, laid over a lease: records grow from the start and a stack from the end.
 *
 * Above `floor` a finished record never changes, and refers to older records only; the collector relies on both.
 * So a container is built by pushing its children, and then `popRecord`.
 */
export class Heap {
  readonly words: Int32Array;
  readonly view: DataView;
  /** Where the stack ends and the collector's tables begin. */
  readonly end: number;
  /** The first free word. */
  top = TRUE + 1;
  /** Records below this are the filter itself, and stay. */
  floor = this.top;
  /** The word that was pushed last. */
  stack: number;

  constructor(
    readonly bytes: Uint8Array,
    readonly meter: Meter,
  ) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.stack = this.end = (this.words.length / WORDS_PER_BLOCK) << 5;
    for (let constant = NONE; constant <= TRUE; constant++) this.words[constant] = constant;
  }

  tagOf(ref: Ref): number {
    return ref < 0 ? NUMBER : this.words[ref] & 0xff;
  }

  lengthOf(ref: Ref): number {
    return this.words[ref] >> 8;
  }

  field(ref: Ref, index: number): Ref {
    return this.words[ref + 1 + index];
  }

  /** Where in `bytes` the bytes of a record begin. */
  startOf(ref: Ref): number {
    return (ref + 1) << 2;
  }

  endOf(ref: Ref): number {
    return ((ref + 1) << 2) + (this.words[ref] >> 8);
  }

  hasRoom(words: number): boolean {
    return this.top + words + RESERVED_WORDS <= this.stack;
  }

  /** The caller fills in the fields. */
  allocate(tag: number, length: number): Ref {
    const ref = this.top;
    if (ref + length + RESERVED_WORDS >= this.stack) throw HEAP_FULL;
    this.top = ref + 1 + length;
    this.words[ref] = tag | (length << 8);
    return ref;
  }

  pair(tag: number, first: Ref, second: Ref): Ref {
    const ref = this.allocate(tag, 2);
    this.words[ref + 1] = first;
    this.words[ref + 2] = second;
    return ref;
  }

  triple(tag: number, first: Ref, second: Ref, third: Ref): Ref {
    const { words } = this;
    const ref = this.allocate(tag, 3);
    words[ref + 1] = first;
    words[ref + 2] = second;
    words[ref + 3] = third;
    return ref;
  }

  /** A copy of `ref` in which `added` fields, for the caller to fill in, stand in place of `removed` fields at `at`. */
  splice(ref: Ref, at: number, removed: number, added: number): Ref {
    const { words } = this;
    const length = words[ref] >> 8;
    const copy = this.allocate(words[ref] & 0xff, length - removed + added);
    if (at) words.copyWithin(copy + 1, ref + 1, ref + 1 + at);
    if (at + removed < length) words.copyWithin(copy + 1 + at + added, ref + 1 + at + removed, ref + 1 + length);
    return copy;
  }

  /** A copy of `ref` with one field replaced, or added at the end. */
  withField(ref: Ref, index: number, value: Ref): Ref {
    const copy = this.splice(ref, index, index < this.lengthOf(ref) ? 1 : 0, 1);
    this.words[copy + 1 + index] = value;
    return copy;
  }

  /** Lengthens the newest record by `count` bytes, and returns where they begin. Its last word is padded with zeros. */
  extend(ref: Ref, count: number): number {
    const { words } = this;
    const at = ((ref + 1) << 2) + (words[ref] >> 8);
    if (count > (this.stack - RESERVED_WORDS) * 4 - at) throw HEAP_FULL;
    const top = (at + count + 3) >> 2;
    if (top > this.top) words[top - 1] = 0;
    this.top = top;
    words[ref] += count << 8;
    return at;
  }

  /** Cuts the newest record's bytes off at `end`. */
  truncate(ref: Ref, end: number): void {
    this.words[ref] -= (this.endOf(ref) - end) << 8;
    this.top = (end + 3) >> 2;
    this.bytes.fill(0, end, this.top << 2);
  }

  push(value: Ref): void {
    if (this.top + RESERVED_WORDS >= this.stack) throw HEAP_FULL;
    this.words[--this.stack] = value;
  }

  pop(): Ref {
    return this.words[this.stack++];
  }

  /** Makes a record of all that was pushed since the stack was at `mark`. */
  popRecord(tag: number, mark: number): Ref {
    const { words, stack } = this;
    const ref = this.allocate(tag, mark - stack);
    for (let from = mark, to = ref; from > stack;) words[++to] = words[--from];
    this.stack = mark;
    return ref;
  }
}
