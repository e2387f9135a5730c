// The script's side of core/jq/jq-heap.h, which explains the records. The compiler builds a filter's nodes here.
import { native } from "../../base/core/native";
import { Scan } from "../../base/text/scan";
import { decodeUtf8, encodeUtf8 } from "../../base/text/utf8";
import { type Failure, quote } from "../../base/failure";
import { failureFor, filterTooLarge, TOO_MUCH_HELD } from "./errors";

const beginHeap = native<(heap: Uint8Array) => number>("core_jqBeginHeap");
const collectHeap = native<(heap: Uint8Array) => number>("core_jqCollectHeap");
const apply = native<(heap: Uint8Array, builtin: number, count: number) => Ref>("core_jqApply");
const nameBuiltin = native<(heap: Uint8Array, text: Uint8Array) => number>("core_jqNameBuiltin");
const showValue = native<(heap: Uint8Array, value: Ref, text: Uint8Array) => number>("core_jqShowValue");

/** The index of the builtin with a name such as `ltrimstr/1`, or -1. */
export const findBuiltin = native<(name: string) => number>("core_jqFindBuiltin");
/** Whether a builtin gets the input before its arguments. */
export const takesInput = native<(builtin: number) => number>("core_jqTakesInput");

/** The word at which a record begins, or, if negative, a small integer. */
export type Ref = number;

// Tags. The first four are also the values themselves, and NONE, which is no value, is the only falsy `Ref`.
export const NONE = 0;
export const NULL = 1;
export const FALSE = 2;
export const TRUE = 3;
export const NUMBER = 4;
export const STRING = 5;
export const ARRAY = 6;
export const TUPLE = 9;
export const FIRST_FREE_TAG = 12;

export const SMALL_LIMIT = 0x40000000;

// The first members of a `Jq`.
export const TOP = 0;
export const STACK = 1;
export const STOP = 4;
export const ERROR = 5;
export const SUBJECTS = 6;
export const IS_TEXT_WANTED = 8;

/** The core keeps as many words free between the records and the stack. */
export const RESERVED_WORDS = 4;
export const MAX_EXCERPT_BYTES = 120;
/** By tag. */
const TYPES = Object.freeze(["", "null", "a boolean", "a boolean", "a number", "a string", "an array", "an object"]);

export function small(integer: number): Ref {
  return (integer - SMALL_LIMIT) | 0;
}

export function fromSmall(ref: Ref): number {
  return ref + SMALL_LIMIT;
}

/** Records grow from the start of `words`, and a stack from the end. */
export class Heap {
  readonly words: Int32Array;
  /** The first free word, and the word that was pushed last. The core's copies are brought up to date for each call. */
  top: number;
  stack: number;
  private readonly cells: Int32Array;

  /** Without `wordsAt`, it is a new and empty one. */
  constructor(
    readonly block: Uint8Array,
    readonly wordsAt = beginHeap(block),
  ) {
    this.cells = new Int32Array(block.buffer, block.byteOffset, block.length >> 2);
    this.words = this.cells.subarray(wordsAt >> 2);
    this.top = this.cells[TOP];
    this.stack = this.cells[STACK];
  }

  tagOf(ref: Ref): number {
    return ref < 0 ? NUMBER : this.words[ref] & 0xff;
  }

  lengthOf(ref: Ref): number {
    return this.words[ref] >> 8;
  }

  /** A node's `traits` stand before its other fields. */
  record(tag: number, fields: ArrayLike<Ref>, traits?: Ref): Ref {
    const { words } = this;
    const count = fields.length;
    const length = traits ? count + 1 : count;
    const ref = this.allocate(tag, length, length);
    if (traits) words[ref + 1] = traits;
    for (let at = 0, first = this.top - count; at < count; at++) words[first + at] = fields[at];
    return ref;
  }

  string(text: string | Uint8Array): Ref {
    const bytes = typeof text === "string" ? encodeUtf8(text) : text;
    const ref = this.allocate(STRING, bytes.length, (bytes.length + 3) >> 2);
    if (bytes.length) this.words[this.top - 1] = 0;
    Scan.copy(bytes, 0, bytes.length, this.block, this.wordsAt + 4 * (ref + 1));
    return ref;
  }

  number(digits: string): Ref {
    return this.apply(findBuiltin("tonumber/0"), [this.string(digits)]);
  }

  isSameString(a: Ref, b: Ref): boolean {
    const { words } = this;
    let left = (this.lengthOf(a) + 3) >> 2;
    while (left >= 0 && words[a + left] === words[b + left]) left--;
    return left < 0;
  }

  push(value: Ref): void {
    if (this.top + RESERVED_WORDS >= this.stack) throw filterTooLarge();
    this.words[--this.stack] = value;
  }

  pop(): Ref {
    return this.words[this.stack++];
  }

  /** Makes an array of all that was pushed since the stack was at `mark`. */
  popArray(mark: number): Ref {
    const array = this.record(ARRAY, this.words.subarray(this.stack, mark).reverse());
    this.stack = mark;
    return array;
  }

  /** `args` are values, in the order of evaluation. NONE if the call has to be left to the filter's run. */
  apply(builtin: number, args: readonly Ref[]): Ref {
    for (const arg of args) this.push(arg);
    return this.callCore(() => apply(this.block, builtin, args.length));
  }

  /** Frees what the stack does not reach. Any `Ref` that is held elsewhere is void afterwards. */
  collect(): void {
    this.callCore(() => collectHeap(this.block));
  }

  /** The part that is in use, which the core can go on with in a block of any size. */
  image(): Uint8Array {
    this.cells[TOP] = this.top;
    return this.block.subarray(0, this.wordsAt + 4 * this.top);
  }

  /** Why the core has stopped. */
  failure(): Failure {
    const { block, cells } = this;
    const error = cells[ERROR];
    const subjects = Array.from(cells.subarray(SUBJECTS, SUBJECTS + 2));
    const buffer = new Uint8Array(MAX_EXCERPT_BYTES);
    const decode = (length: number): string => decodeUtf8(buffer.subarray(0, length)) as string;
    const describe = (subject: Ref) => {
      const words = subject ? decode(showValue(block, subject, buffer)) : "";
      const tag = this.tagOf(subject);
      return { words, text: tag === NUMBER ? words : quote(words), type: TYPES[tag] };
    };
    const name = decode(nameBuiltin(block, buffer)).replace(/\/\d$/, "");
    return failureFor(error, name, subjects.map(describe), block.length, !!cells[IS_TEXT_WANTED]);
  }

  private allocate(tag: number, length: number, words: number): Ref {
    const ref = this.top;
    if (ref + words + RESERVED_WORDS >= this.stack) throw filterTooLarge();
    this.top += 1 + words;
    this.words[ref] = tag | (length << 8);
    return ref;
  }

  private callCore(call: () => number): number {
    const { cells } = this;
    cells[TOP] = this.top;
    cells[STACK] = this.stack;
    const result = call();
    if (cells[STOP]) throw cells[ERROR] === TOO_MUCH_HELD ? filterTooLarge() : this.failure();
    this.top = cells[TOP];
    this.stack = cells[STACK];
    return result;
  }
}
