// The script's side of core/json/json-reader.h.
import { native } from "../core/native";
import { decodeText } from "../text/decode-text";
import type { ByteBuffer } from "../memory/buffer";
import type { FileReader } from "../ports";
import { Codec } from "../text/codec";
import { Scan } from "../text/scan";
import { encodeUtf8 } from "../text/utf8";

const nextToken = native<(state: Uint8Array, window: Uint8Array) => number>("core_jsonNextToken");
/** Replaces JSON's escapes in place, half of a surrogate pair by U+FFFD, and gives the new length. */
export const unescape = native<(bytes: Uint8Array) => number>("core_jsonUnescape");

/** `end` closes an object or array. `more` asks for `feed` or `finish`, and `done` is the end of the input. */
export type Token =
  "object" | "array" | "end" | "name" | "string" | "number" | "true" | "false" | "null" | "more" | "done";

/** A name, string or number of up to this many bytes comes as one token, however the input is split. */
export const WHOLE_BYTES = 1024;
export const WINDOW_BYTES = 2 * WHOLE_BYTES;
export const MAX_DEPTH = 64;

export interface ReaderOptions {
  /** All of the input. Without it, the input comes through `feed`. */
  readonly source?: FileReader;
  /** `WINDOW_BYTES` to work in, from a lease. Without it, they come from the script heap. */
  readonly window?: Uint8Array;
  readonly maxDepth?: number;
  /** Takes any number of documents, one after another, as in NDJSON. */
  readonly many?: boolean;
}

/** `message` completes "It is not valid JSON: …". It quotes one character at most, as the text may hold a secret. */
export class JsonError extends Error {
  constructor(
    message: string,
    readonly isTooDeep = false,
  ) {
    super(message);
  }
}

/** By `JsonKind`. Its faults follow. */
export const TOKENS: readonly Token[] = Object.freeze(
  "object array end name string number true false null more done".split(" ") as Token[],
);
export const MORE = 9;
export const UNEXPECTED = 11;
export const TOO_DEEP = 12;
export const EMPTY = 13;

// The members of the core's `JsonReader`.
export const MOST_DEPTH = 0;
export const TAKES_MANY = 1;
export const FILLED = 2;
export const IS_ENDED = 3;
export const SKIPPED = 4;
export const DEPTH = 5;
export const START = 6;
export const END = 7;
export const IS_PARTIAL = 8;
export const COUNT = 10;
export const AT = 11;
export const BEFORE = 12;
export const TOKEN_AT = 13;
export const READER_CELLS = 15;

/** `byte` is the last that was read, and `position` the count of them. */
export function jsonError(fault: number, byte: number, position: number, maxDepth: number): JsonError {
  if (fault === TOO_DEEP) return new JsonError(`it has over ${maxDepth} levels of nesting`, true);
  if (fault !== UNEXPECTED) return new JsonError(fault === EMPTY ? "it is empty" : "it ends too early");
  const what = byte < 0x7f ? JSON.stringify(String.fromCharCode(byte)) : "character";
  return new JsonError(`unexpected ${what} at byte ${position - 1}`);
}

/** Checks JSON as it streams past, and gives it a token at a time. Nothing recurses, and its memory is constant. */
export class JsonReader {
  /** The containers that are open after the last token. */
  depth = 0;
  /** The last token is a piece of a long name, string or number, and the next token goes on with it. */
  isPartial = false;

  readonly window: Uint8Array;

  private readonly state: Uint8Array;
  private readonly cells: Int32Array;
  private decoded: string | undefined = undefined;
  private fed: Uint8Array | undefined = undefined;
  private isFinished: boolean;

  constructor(private readonly options: ReaderOptions = {}) {
    const { maxDepth = MAX_DEPTH } = options;
    this.window = options.window ?? new Uint8Array(WINDOW_BYTES);
    this.cells = new Int32Array(READER_CELLS + maxDepth);
    this.state = new Uint8Array(this.cells.buffer);
    this.cells[MOST_DEPTH] = maxDepth;
    this.cells[TAKES_MANY] = Number(!!options.many);
    this.isFinished = !!options.source;
  }

  /** The last name, string or number lies here in the window, as it was written and without quotes. */
  get start(): number {
    return this.cells[START];
  }

  get end(): number {
    return this.cells[END];
  }

  /** Where in the input the last token began; for a piece, where the first one did. */
  get tokenAt(): number {
    return this.cells[TOKEN_AT];
  }

  /** Where in the input the last whole token ended. */
  get position(): number {
    return this.cells[BEFORE] + this.cells[AT];
  }

  /** After `end`: how many items or members the container had. */
  get count(): number {
    return this.cells[COUNT];
  }

  /** The next bytes, split anywhere. They have to stay as they are until `next` gives `more`. */
  feed(bytes: Uint8Array): void {
    this.fed = bytes;
  }

  /** Nothing more will be fed. */
  finish(): void {
    this.isFinished = true;
  }

  /** Throws a `JsonError`. */
  next(): Token {
    const { cells, state, window } = this;
    let kind;
    do kind = nextToken(state, window);
    while (kind === MORE && this.refill());
    this.decoded = undefined;
    this.depth = cells[DEPTH];
    this.isPartial = cells[IS_PARTIAL] !== 0;
    if (kind < UNEXPECTED) return TOKENS[kind];
    throw jsonError(kind, window[cells[AT] - 1], this.position, this.depth);
  }

  /** Passes quickly over the rest of the innermost container, still checking it. The next token is its `end`. */
  skip(): void {
    this.cells[SKIPPED] = this.depth;
  }

  /** The last name or string, decoded, or a number's own digits. Bad UTF-8 and lone surrogates become U+FFFD. */
  text(): string {
    if (this.decoded !== undefined) return this.decoded;
    const { window, cells } = this;
    const raw = Codec.decode(window, cells[START], cells[END]);
    if (raw?.includes("\\") === false) return (this.decoded = raw);
    const bytes = window.subarray(cells[START], cells[END]);
    return (this.decoded = decodeText(bytes.subarray(0, unescape(bytes))));
  }

  /** The same as well-formed UTF-8. */
  bytes(): Uint8Array {
    return encodeUtf8(this.text());
  }

  /** With a `source`: the text of the last token and of all its later pieces. The caller bounds the input. */
  wholeText(): string {
    let text = this.text();
    while (this.isPartial && this.next()) text += this.text();
    return text;
  }

  /** With a `source`: passes over what is left of the value that `token` began. */
  finishValue(token: Token): void {
    if (token === "object" || token === "array") this.skip();
    while (this.cells[SKIPPED] || this.isPartial) this.next();
  }

  /** False if there is no more input for now. */
  private refill(): boolean {
    const { cells } = this;
    const count = this.take(cells[FILLED]);
    cells[FILLED] += count;
    if (!count && this.isFinished) cells[IS_ENDED] = 1;
    return count > 0 || this.isFinished;
  }

  /** Adds input to the window from `at` on, and gives the count of bytes. */
  private take(at: number): number {
    const { fed, window } = this;
    if (!fed) return this.options.source?.read(at ? window.subarray(at) : window) ?? 0;
    const waiting = fed.length;
    const count = Math.min(waiting, window.length - at);
    Scan.copy(fed, 0, count, window, at);
    this.fed = count < waiting ? fed.subarray(count) : undefined;
    return count;
  }
}

/** A reader of the JSON in a stretch of `buffer`. */
export function readerOver(buffer: ByteBuffer, from = 0, to = buffer.length, maxDepth?: number): JsonReader {
  const window = new Uint8Array(Math.min(to - from + 1, WINDOW_BYTES));
  return new JsonReader({ source: buffer.open(from, to), window, maxDepth });
}
