import { decodeText } from "../text/decode-text";
import type { ByteBuffer } from "../memory/buffer";
import type { FileReader } from "../ports";
import { Codec } from "../text/codec";
import { Scan } from "../text/scan";
import { encodeUtf8 } from "../text/utf8";
import { unescape, wholeLength } from "./escapes";
import { AFTER, COLUMN, NEXT, ROW_BITS, VALUE } from "./grammar";
import { AFTER_DOCUMENT, AT, COUNT, DEPTH, END, FILLED, FOUND_ERROR, FOUND_NAME, FOUND_NOTHING } from "./scanner";
import { JsonScanner, KIND, NEEDS_DECODING, SKIPPED, START, STATE, TOKEN_START } from "./scanner";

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

const SPACE = 0x20;

/** By what a scan finds. */
const TOKENS = Object.freeze(["object", "array", "end", "name", "string", "number", "true", "false", "null"] as const);

/** Checks JSON as it streams past, and gives it a token at a time. Nothing recurses, and its memory is constant. */
export class JsonReader {
  /** The containers that are open after the last token. */
  depth = 0;
  /** The last token is a piece of a long name, string or number, and the next token goes on with it. */
  isPartial = false;

  /** The last name, string or number lies here as it was written, without quotes, until `text` or `bytes` is called. */
  readonly window: Uint8Array;
  start = 0;
  end = 0;

  private readonly scanner: JsonScanner;
  private readonly cells: Int32Array;
  /** The input before the window. */
  private before = 0;
  private decoded: string | undefined = undefined;
  private fed: Uint8Array | undefined = undefined;
  private isFinished: boolean;

  constructor(private readonly options: ReaderOptions = {}) {
    this.window = options.window ?? new Uint8Array(WINDOW_BYTES);
    this.scanner = new JsonScanner(this.window, options.maxDepth ?? MAX_DEPTH);
    this.cells = this.scanner.cells;
    this.cells[AFTER_DOCUMENT] = options.many ? VALUE : AFTER;
    this.isFinished = !!options.source;
  }

  /** Where in the input the last token began; for a piece, where the first one did. */
  get tokenAt(): number {
    return this.before + this.cells[TOKEN_START];
  }

  /** Where in the input the last whole token ended. */
  get position(): number {
    return this.before + this.cells[AT];
  }

  /** After `end`: how many items or members the container had. */
  get count(): number {
    return this.cells[COUNT];
  }

  /** The last name or string is ASCII without escapes, so the window has its bytes. */
  get isPlain(): boolean {
    return !this.cells[NEEDS_DECODING];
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
    const { cells } = this;
    if (this.isPartial) cells[START] = this.end;
    this.isPartial = false;
    this.decoded = undefined;
    for (;;) {
      const found = this.scanner.scan();
      this.depth = cells[DEPTH];
      if (found < FOUND_NAME) return TOKENS[found];
      if (found < FOUND_NOTHING) return this.tokenTo(cells[END]);
      if (found > FOUND_NOTHING) throw found === FOUND_ERROR ? this.unexpected() : this.tooDeep();
      const token = this.refill();
      if (token) return token;
    }
  }

  /** Passes quickly over the rest of the innermost container, still checking it. The next token is its `end`. */
  skip(): void {
    this.cells[SKIPPED] = this.depth;
  }

  /** The last name or string, decoded, or a number's own digits. Bad UTF-8 and lone surrogates become U+FFFD. */
  text(): string {
    if (this.decoded !== undefined) return this.decoded;
    const raw = Codec.decode(this.window, this.start, this.end);
    if (raw?.includes("\\") === false) return (this.decoded = raw);
    const bytes = this.window.subarray(this.start, this.end);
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

  private tokenTo(end: number): Token {
    this.start = this.cells[START];
    this.end = end;
    return TOKENS[this.cells[KIND]];
  }

  /** Moves an unfinished token to the start of the window, or gives a piece of it, and adds input. */
  private refill(): Token | undefined {
    const { window, cells } = this;
    const filled = cells[FILLED];
    const kept = cells[STATE] > AFTER && !cells[SKIPPED] ? cells[START] : filled;
    if (filled - kept > WHOLE_BYTES) {
      this.isPartial = true;
      return this.tokenTo(kept + wholeLength(window.subarray(kept, filled)));
    }
    if (kept && kept < filled) window.copyWithin(0, kept, filled);
    this.before += kept;
    cells[TOKEN_START] -= kept;
    cells[START] = 0;
    const at = (cells[AT] = filled - kept);
    cells[FILLED] = at + this.take(at);
    if (cells[FILLED] > at) return undefined;
    return this.isFinished ? this.endInput() : "more";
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

  private endInput(): Token {
    const { cells, depth } = this;
    const state = cells[STATE];
    if (!depth && state === cells[AFTER_DOCUMENT]) return "done";
    if (!depth && state === VALUE) throw new JsonError("it is empty");
    if (depth || NEXT[(state << ROW_BITS) + COLUMN[SPACE]] !== AFTER) throw new JsonError("it ends too early");
    cells[STATE] = cells[AFTER_DOCUMENT];
    return this.tokenTo(cells[AT]);
  }

  private tooDeep(): JsonError {
    return new JsonError(`it has over ${this.depth} levels of nesting`, true);
  }

  private unexpected(): JsonError {
    const byte = this.window[this.cells[AT] - 1];
    const what = byte < 0x7f ? JSON.stringify(String.fromCharCode(byte)) : "character";
    return new JsonError(`unexpected ${what} at byte ${this.position - 1}`);
  }
}

/** A reader of the JSON in a stretch of `buffer`. */
export function readerOver(buffer: ByteBuffer, from = 0, to = buffer.length, maxDepth?: number): JsonReader {
  const window = new Uint8Array(Math.min(to - from + 1, WINDOW_BYTES));
  return new JsonReader({ source: buffer.open(from, to), window, maxDepth });
}
