import { Failure, quote } from "../../capability/failure";
import { decodeUtf8, encodeUtf8 } from "../../text/utf8";
import { byteLength } from "../measure";
import { AFTER, CLOSE_ARRAY, CLOSE_OBJECT, COLUMN, COMMA, ERROR, FIRST_NAME, FIRST_VALUE } from "./grammar";
import { IN_NAME, IN_STRING, NAME, NEXT, OPEN_ARRAY, OPEN_OBJECT, VALUE } from "./grammar";
import { childOf, textTo, type Contents, type Key, type Visit } from "./visit";

export const MAX_DEPTH = 64;
/** Longer names and numbers are still checked, but not kept. */
export const MAX_NAME_BYTES = 1024;
export const MAX_NUMBER_CHARS = 256;

const ESCAPE = /^\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)/;
/** The start of an escape, or of a surrogate pair, that the next piece may complete. */
const OPEN_ESCAPE = /^(?:\\u[dD][89abAB]..)?(?:\\(?:u.{0,3})?)?$/;
const LONE_SURROGATE = /^\\u[dD][89a-fA-F]..$/;
const LONGEST_ESCAPE = 12;

/** A container that somebody listens to. */
interface Level {
  readonly contents: Contents;
  readonly isArray: boolean;
  count: number;
}

function notJson(why: string): Failure {
  return new Failure("ExtractionFailed", `The body is not valid JSON: ${why}.`, 'Use mode "raw" to see what was sent.');
}

/**
 * Checks a JSON document piece by piece, and shows `visit` the parts that it asks for.
 * Methods with many variables reach listeners by `return`: XS then drops their frames, and its stack is small.
 */
export class JsonParser {
  private state = VALUE;
  /** The bytes before this piece, and the place in it. */
  private position = 0;
  private at = 0;
  private depth = 0;
  /** By depth, the state that follows a comma. */
  private readonly afterComma = [ERROR];
  /** The outermost containers; those inside them are being skipped. */
  private readonly levels: Level[] = [];
  /** Whether somebody wants the next token, or the rest of this one. */
  private isWanted = true;
  private reading: "mark" | "name" | "string" | "word" = "mark";
  private string: Contents | undefined = undefined;
  /** A name, number or literal so far; null once it is too long. */
  private token: string | null = "";
  private openEscape = "";

  /** `isDone` is asked between tokens, so where the parser stops does not depend on the pieces. */
  constructor(
    private visit: Visit | undefined,
    private readonly isDone?: (depth: number) => boolean,
  ) {}

  push(text: string): boolean {
    const bytes = encodeUtf8(text);
    for (this.at = 0; this.at < bytes.length || this.state < 0;) {
      if (this.state < 0 || !this.isWanted) this.scan(bytes);
      else if (this.state <= AFTER) this.findToken(bytes);
      else this.readToken(bytes, this.at);
      if (this.isDone?.(this.depth)) return false;
    }
    this.position += bytes.length;
    return true;
  }

  end(): void {
    if (this.state === VALUE && !this.depth) throw notJson("it is empty");
    if (this.depth || NEXT[this.state + COLUMN[0x20]] !== AFTER) throw notJson("it ends too early");
    // Only what follows a number ends it.
    this.push(" ");
  }

  /** Runs to the next comma or bracket that somebody listens for. All that nobody wants passes through this loop. */
  private scan(bytes: Uint8Array): void {
    const { afterComma, levels, isWanted } = this;
    const next = NEXT;
    const column = COLUMN;
    const end = bytes.length | 0;
    const heard = levels.length | 0;
    const level = levels[heard - 1];
    const onlyCounts = !level?.contents.child || level.contents.satisfied;
    let { state, depth, at } = this;
    let stop = 0;
    while (!stop && (state < 0 || at < end)) {
      if (state >= 0) while ((state = next[state + column[bytes[at++]]]) >= 0 && at < end);
      if (state === COMMA && depth) {
        state = afterComma[depth];
        if (depth !== heard) continue;
        if (onlyCounts) level.count++;
        else stop = COMMA;
      } else if (state === OPEN_OBJECT || state === OPEN_ARRAY) {
        if (depth === MAX_DEPTH) throw tooDeep();
        if (isWanted) stop = state;
        afterComma[++depth] = state === OPEN_ARRAY ? VALUE : NAME;
        state = state === OPEN_ARRAY ? FIRST_VALUE : FIRST_NAME;
      } else if (depth && state === (afterComma[depth] === VALUE ? CLOSE_ARRAY : CLOSE_OBJECT)) {
        if (depth-- === heard) stop = state;
        state = AFTER;
      } else if (state < 0) throw this.unexpected(bytes, at - 1);
    }
    this.state = state;
    this.depth = depth;
    this.at = at;
    if (stop === COMMA) return this.nextChild();
    if (stop === OPEN_ARRAY || stop === OPEN_OBJECT) return this.enter(stop === OPEN_ARRAY);
    if (stop) return this.leave();
  }

  private unexpected(bytes: Uint8Array, at: number): Failure {
    const what = bytes[at] < 0x80 ? quote(String.fromCharCode(bytes[at])) : "character";
    return notJson(`unexpected ${what} at byte ${this.position + at}`);
  }

  private enter(isArray: boolean): void {
    const contents = this.visit?.(isArray ? "array" : "object");
    if (contents) this.levels.push({ contents, isArray, count: 0 });
    this.isWanted = contents !== undefined;
  }

  private leave(): void {
    const { contents, count } = this.levels.pop() as Level;
    this.isWanted = false;
    contents.end?.(count);
  }

  private nextChild(): void {
    const level = this.levels[this.levels.length - 1];
    const index = level.count++;
    if (level.isArray) this.offer(level, index);
    else this.isWanted = level.contents.child !== undefined && !level.contents.satisfied;
  }

  private offer({ contents }: Level, key: Key): void {
    this.visit = childOf(contents, key);
    this.isWanted = this.visit !== undefined;
  }

  private findToken(bytes: Uint8Array): void {
    const before = this.state;
    const end = bytes.length;
    let { state, at } = this;
    while ((state = NEXT[state + COLUMN[bytes[at++]]]) === before && at < end);
    this.state = state;
    this.at = at;
    if (state === before || state === ERROR || state === CLOSE_ARRAY || state === CLOSE_OBJECT) return;
    this.reading = state <= AFTER ? "mark" : state === IN_NAME ? "name" : state === IN_STRING ? "string" : "word";
    return this.beginToken(bytes, before === FIRST_VALUE || before === FIRST_NAME);
  }

  private beginToken(bytes: Uint8Array, isFirstChild: boolean): void {
    if (isFirstChild) this.nextChild();
    if (!this.isWanted) return;
    this.token = this.openEscape = "";
    if (this.reading === "word") return this.readToken(bytes, this.at - 1);
    if (this.reading !== "string") return;
    this.string = this.visit?.("string");
    this.isWanted = this.string !== undefined;
  }

  /** Reads to the end of the token or of the piece. */
  private readToken(bytes: Uint8Array, start: number): void {
    const end = bytes.length;
    let { state, at } = this;
    while (at < end && (state = NEXT[state + COLUMN[bytes[at++]]]) > AFTER);
    this.state = state;
    this.at = at;
    const isWhole = state <= AFTER && state !== ERROR;
    const isKept = this.reading === "string" ? !this.string?.satisfied : this.token !== null;
    const raw = isKept ? (decodeUtf8(bytes.subarray(start, state <= AFTER ? at - 1 : at)) as string) : "";
    const piece = isKept && this.reading !== "word" ? this.unescape(raw, isWhole) : raw;
    if (this.reading === "string") return this.passText(piece, isWhole);
    if (isKept) this.extendToken(piece);
    if (isWhole) return this.endToken();
  }

  /** A lone surrogate becomes U+FFFD. An escape that may be unfinished waits for the next piece. */
  private unescape(raw: string, isLast: boolean): string {
    let rest = this.openEscape + raw;
    let text = "";
    this.openEscape = "";
    for (let at; (at = rest.indexOf("\\")) >= 0;) {
      const head = rest.slice(at, at + LONGEST_ESCAPE);
      text += rest.slice(0, at);
      if (!isLast && OPEN_ESCAPE.test(head)) {
        this.openEscape = head;
        return text;
      }
      const escape = (ESCAPE.exec(head) as RegExpExecArray)[0];
      text += LONE_SURROGATE.test(escape) ? "\ufffd" : JSON.parse(`"${escape}"`);
      rest = rest.slice(at + escape.length);
    }
    return text + rest;
  }

  private passText(piece: string, isLast: boolean): void {
    textTo(this.string, piece);
    this.isWanted = !isLast;
    if (isLast) return this.string?.end?.(0);
  }

  private extendToken(piece: string): void {
    const token = this.token + piece;
    const most = this.reading === "name" ? MAX_NAME_BYTES : MAX_NUMBER_CHARS;
    this.token = token.length * 4 > most && byteLength(token) > most ? null : token;
  }

  private endToken(): void {
    const { token } = this;
    this.isWanted = false;
    if (this.reading === "name") return this.offer(this.levels[this.levels.length - 1], token);
    if (token === "null") this.visit?.("null", null);
    else if (token === "true" || token === "false") this.visit?.("boolean", token === "true");
    else this.visit?.("number", token === null ? NaN : Number(token));
  }
}

function tooDeep(): Failure {
  const hint = 'Use mode "raw" to read it as text.';
  return new Failure("ExtractionFailed", `The JSON is nested more than ${MAX_DEPTH} levels deep.`, hint);
}
