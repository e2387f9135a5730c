import type { ByteBuffer } from "../memory/buffer";
import type { FileReader } from "../ports";
import { decodeText } from "../text/charset";
import { decodeUtf8, encodeUtf8, utf8Decoder } from "../text/utf8";
import { unescape, wholeLength } from "./escapes";
import { AFTER, CLOSE_ARRAY, CLOSE_OBJECT, COLUMN, COMMA, ERROR, FIRST_NAME, FIRST_VALUE } from "./grammar";
import { IN_NAME, IN_STRING, NAME, NEXT, OPEN_ARRAY, OPEN_OBJECT, VALUE } from "./grammar";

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

function wordAt(initial: number): Token {
  return initial === 0x74 ? "true" : initial === 0x66 ? "false" : initial === 0x6e ? "null" : "number";
}

/** Checks JSON as it streams past, and gives it a token at a time. Nothing recurses, and its memory is constant. */
export class JsonReader {
  /** The containers that are open after the last token. */
  depth = 0;
  /** The last token is a piece of a long name, string or number, and the next token goes on with it. */
  isPartial = false;
  /** After `end`: how many items or members the container had. */
  count = 0;
  /** Where in the input the last token began; for a piece, where the first one did. */
  tokenAt = 0;

  /** The last name, string or number lies here as it was written, without quotes, until `text` or `bytes` is called. */
  readonly window: Uint8Array;
  start = 0;
  end = 0;

  private readonly decoder = utf8Decoder();
  /** The input before the window, the bytes in it, and how many of those have been read. */
  private before = 0;
  private filled = 0;
  private at = 0;
  /** The name, string or word that is being read. */
  private token: Token = "more";
  private decoded: string | undefined = undefined;
  private state = VALUE;
  /** By depth: the state that follows a comma, and the commas so far. */
  private readonly afterComma = [ERROR];
  private readonly commas = [0];
  /** The depth of the container that is being skipped, or 0. */
  private skipped = 0;
  private fed: Uint8Array | undefined = undefined;
  private isFinished: boolean;

  constructor(private readonly options: ReaderOptions = {}) {
    this.window = options.window ?? new Uint8Array(WINDOW_BYTES);
    this.isFinished = !!options.source;
  }

  /** Where in the input the last whole token ended. */
  get position(): number {
    return this.before + this.at;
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
    if (this.isPartial) this.start = this.end;
    this.isPartial = false;
    this.decoded = undefined;
    for (;;) {
      let token: Token | undefined;
      if (this.at === this.filled) token = this.refill();
      else if (this.skipped) token = this.pass();
      else token = this.state > AFTER ? this.readToken() : this.findToken();
      if (token) return token;
    }
  }

  /** Passes quickly over the rest of the innermost container, still checking it. The next token is its `end`. */
  skip(): void {
    this.skipped = this.depth;
  }

  /** The last name or string, decoded, or a number's own digits. Bad UTF-8 and lone surrogates become U+FFFD. */
  text(): string {
    if (this.decoded !== undefined) return this.decoded;
    const bytes = this.window.subarray(this.start, this.end);
    const raw = decodeUtf8(bytes, this.decoder);
    if (raw?.includes("\\") === false) return (this.decoded = raw);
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
    while (this.skipped || this.isPartial) this.next();
  }

  private findToken(): Token | undefined {
    const { window, filled } = this;
    let { state, at } = this;
    let previous;
    do {
      state = NEXT[(previous = state) + COLUMN[window[at++]]];
      if (state === COMMA && this.depth) {
        this.commas[this.depth]++;
        state = this.afterComma[this.depth];
      }
    } while (state >= 0 && state <= AFTER && at < filled);
    this.at = at;
    this.state = state;
    if (state >= 0 && state <= AFTER) return undefined;
    this.tokenAt = this.before + at - 1;
    if (state < 0) return this.bracket(previous === FIRST_VALUE || previous === FIRST_NAME);
    const isQuoted = state === IN_NAME || state === IN_STRING;
    this.start = isQuoted ? at : at - 1;
    this.token = state === IN_NAME ? "name" : isQuoted ? "string" : wordAt(window[at - 1]);
    return undefined;
  }

  private readToken(): Token | undefined {
    const { window, filled, token } = this;
    const next = NEXT;
    const column = COLUMN;
    let { state, at } = this;
    while ((state = next[state + column[window[at++]]]) > AFTER && at < filled);
    this.at = at;
    this.state = state;
    if (state > AFTER) return undefined;
    if (state === ERROR) throw this.unexpected();
    this.end = at - 1;
    if (token === "name") return token;
    // Only the byte after a number or literal ends it, and that byte is read again.
    if (token !== "string") this.at--;
    this.endValue();
    return token;
  }

  /** All that is skipped goes through this loop. */
  private pass(): Token | undefined {
    const { window, filled, afterComma, skipped } = this;
    const next = NEXT;
    const column = COLUMN;
    let { state, at, depth } = this;
    // Only white space can lie between the brackets of an empty container.
    const mayBeEmpty = depth === skipped && (state === FIRST_VALUE || state === FIRST_NAME);
    if (mayBeEmpty && window[at] <= SPACE && next[state + column[window[at]]] === state) return void this.at++;
    const first = at;
    while (at < filled) {
      while ((state = next[state + column[window[at++]]]) >= 0 && at < filled);
      if (state >= 0) break;
      if (state === COMMA) {
        if (depth === skipped) this.commas[depth]++;
        state = afterComma[depth];
        continue;
      }
      this.at = at;
      this.state = state;
      const token = this.bracket(mayBeEmpty && at === first + 1);
      depth = this.depth;
      state = this.state;
      if (depth >= skipped) continue;
      this.skipped = 0;
      return token;
    }
    this.at = at;
    this.state = state;
    return undefined;
  }

  private bracket(isEmpty: boolean): Token {
    const { state, afterComma, depth } = this;
    if (state === OPEN_ARRAY || state === OPEN_OBJECT) {
      const { maxDepth = MAX_DEPTH } = this.options;
      if (depth === maxDepth) throw new JsonError(`it has over ${maxDepth} levels of nesting`, true);
      this.commas[++this.depth] = 0;
      afterComma[this.depth] = state === OPEN_ARRAY ? VALUE : NAME;
      this.state = state === OPEN_ARRAY ? FIRST_VALUE : FIRST_NAME;
      return state === OPEN_ARRAY ? "array" : "object";
    }
    if (!depth || state !== (afterComma[depth] === VALUE ? CLOSE_ARRAY : CLOSE_OBJECT)) throw this.unexpected();
    this.count = isEmpty ? 0 : this.commas[depth] + 1;
    this.depth--;
    this.endValue();
    return "end";
  }

  private endValue(): void {
    this.state = this.depth || !this.options.many ? AFTER : VALUE;
  }

  /** Moves an unfinished token to the start of the window, or gives a piece of it, and adds input. */
  private refill(): Token | undefined {
    const { window, filled } = this;
    const kept = this.state > AFTER && !this.skipped ? this.start : filled;
    if (filled - kept > WHOLE_BYTES) {
      this.end = kept + wholeLength(window.subarray(kept, filled));
      this.isPartial = true;
      return this.token;
    }
    if (kept) window.copyWithin(0, kept, filled);
    this.before += kept;
    this.start = 0;
    this.at = filled - kept;
    this.filled = (this.at + this.take(window.subarray(this.at))) | 0;
    if (this.filled > this.at) return undefined;
    return this.isFinished ? this.endInput() : "more";
  }

  private take(into: Uint8Array): number {
    const { fed } = this;
    if (!fed) return this.options.source?.read(into) ?? 0;
    const fits = fed.length <= into.length;
    into.set(fits ? fed : fed.subarray(0, into.length));
    this.fed = fits ? undefined : fed.subarray(into.length);
    return fits ? fed.length : into.length;
  }

  private endInput(): Token {
    const { state, depth } = this;
    if (!depth && state === (this.options.many ? VALUE : AFTER)) return "done";
    if (!depth && state === VALUE) throw new JsonError("it is empty");
    if (depth || NEXT[state + COLUMN[SPACE]] !== AFTER) throw new JsonError("it ends too early");
    this.end = this.at;
    this.endValue();
    return this.token;
  }

  private unexpected(): JsonError {
    const byte = this.window[this.at - 1];
    const what = byte < 0x7f ? JSON.stringify(String.fromCharCode(byte)) : "character";
    return new JsonError(`unexpected ${what} at byte ${this.position - 1}`);
  }
}

/** A reader of the JSON in a stretch of `buffer`. */
export function readerOver(buffer: ByteBuffer, from = 0, to = buffer.length, maxDepth?: number): JsonReader {
  const window = new Uint8Array(Math.min(to - from + 1, WINDOW_BYTES));
  return new JsonReader({ source: buffer.open(from, to), window, maxDepth });
}
