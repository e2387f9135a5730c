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

/** Checks a JSON document piece by piece, and shows `visit` the parts that it asks for. */
export class JsonParser {
  private state = VALUE;
  private position = 0;
  private depth = 0;
  /** By depth, the state that follows a comma. */
  private readonly afterComma = [ERROR];
  /** The outermost containers; those inside them are being skipped. */
  private readonly levels: Level[] = [];
  /** Whether somebody wants the next token, or the rest of this one. */
  private isWanted = true;
  private reading: "name" | "string" | "word" = "word";
  private string: Contents | undefined = undefined;
  /** A name, number or literal so far; null once it is too long. */
  private token: string | null = "";
  private openEscape = "";

  /** `isDone` is asked between tokens, so where the parser stops does not depend on the pieces. */
  constructor(
    private visit: Visit | undefined,
    private readonly isDone?: (depth: number) => boolean,
  ) {}

  /** What nobody wants passes through this one loop, on local variables, without a call. */
  push(text: string): boolean {
    const bytes = encodeUtf8(text);
    const { afterComma, levels } = this;
    const next = NEXT;
    const column = COLUMN;
    const end = bytes.length | 0;
    let { state, depth, isWanted } = this;
    let heard = levels.length;
    let at = 0;
    while (at < end) {
      if (isWanted) {
        this.state = state;
        at = this.readWanted(bytes, at);
        if (this.isDone?.(depth)) return false;
        ({ state, isWanted } = this);
      } else while ((state = next[state + column[bytes[at++]]]) >= 0 && at < end);
      if (state >= 0) continue;

      if (state === COMMA && depth) {
        state = afterComma[depth];
        if (depth !== heard) continue;
        this.nextChild();
      } else if (state === OPEN_OBJECT || state === OPEN_ARRAY) {
        if (depth === MAX_DEPTH) throw tooDeep();
        afterComma[++depth] = state === OPEN_ARRAY ? VALUE : NAME;
        state = state === OPEN_ARRAY ? FIRST_VALUE : FIRST_NAME;
        if (!isWanted) continue;
        this.enter(state === FIRST_VALUE);
      } else if (depth && state === (afterComma[depth] === VALUE ? CLOSE_ARRAY : CLOSE_OBJECT)) {
        state = AFTER;
        if (depth-- !== heard) continue;
        this.leave();
      } else throw this.unexpected(bytes, at - 1);
      if (this.isDone?.(depth)) return false;
      isWanted = this.isWanted;
      heard = levels.length;
    }
    this.state = state;
    this.depth = depth;
    this.position += end;
    return true;
  }

  end(): void {
    if (this.state === VALUE && !this.depth) throw notJson("it is empty");
    if (this.depth || NEXT[this.state + COLUMN[0x20]] !== AFTER) throw notJson("it ends too early");
    // Only what follows a number ends it.
    this.push(" ");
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

  /** Reads up to the end of one token or of the piece, and returns where it got to. */
  private readWanted(bytes: Uint8Array, at: number): number {
    const end = bytes.length;
    let { state } = this;
    let start = at;
    if (state <= AFTER) {
      const before = state;
      while ((state = NEXT[state + COLUMN[bytes[at++]]]) === before && at < end);
      this.state = state;
      if (state === before || state === ERROR || state === CLOSE_ARRAY || state === CLOSE_OBJECT) return at;
      if (before === FIRST_VALUE || before === FIRST_NAME) this.nextChild();
      if (state <= AFTER || !this.isWanted) return at;
      this.beginToken(state);
      if (!this.isWanted) return at;
      start = this.reading === "word" ? at - 1 : at;
    }
    while (at < end && (state = NEXT[state + COLUMN[bytes[at++]]]) > AFTER);
    this.state = state;
    const isOver = state <= AFTER;
    if (this.reading === "string" ? !this.string?.satisfied : this.token !== null) {
      const raw = decodeUtf8(bytes.subarray(start, isOver ? at - 1 : at)) as string;
      this.add(this.reading === "word" ? raw : this.unescape(raw, isOver && state !== ERROR));
    }
    if (isOver && state !== ERROR) this.endToken();
    return at;
  }

  private beginToken(state: number): void {
    this.reading = state === IN_NAME ? "name" : state === IN_STRING ? "string" : "word";
    this.token = this.openEscape = "";
    if (state !== IN_STRING) return;
    this.string = this.visit?.("string");
    this.isWanted = this.string !== undefined;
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

  private add(piece: string): void {
    if (this.reading === "string") return textTo(this.string, piece);
    const token = this.token + piece;
    const most = this.reading === "name" ? MAX_NAME_BYTES : MAX_NUMBER_CHARS;
    this.token = token.length * 4 > most && byteLength(token) > most ? null : token;
  }

  private endToken(): void {
    const { token, visit } = this;
    this.isWanted = false;
    if (this.reading === "name") this.offer(this.levels[this.levels.length - 1], token);
    else if (this.reading === "string") this.string?.end?.(0);
    else if (token === "null") visit?.("null", null);
    else if (token === "true" || token === "false") visit?.("boolean", token === "true");
    else visit?.("number", token === null ? NaN : Number(token));
  }
}

function tooDeep(): Failure {
  const hint = 'Use mode "raw" to read it as text.';
  return new Failure("ExtractionFailed", `The JSON is nested more than ${MAX_DEPTH} levels deep.`, hint);
}
