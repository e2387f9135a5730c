import { type Failure, quote } from "../../../base/failure";
import { unescape } from "../../../base/json/reader";
import { decodeUtf8, encodeUtf8 } from "../../../base/text/utf8";
import { invalidFilter } from "../errors";
import type { Heap, Ref } from "../heap";

const QUOTE = 0x22;
const HASH = 0x23;
const BACKSLASH = 0x5c;
const LONG_SYMBOLS = Object.freeze("// //= |= += -= *= /= %= == != <= >= ..".split(" "));

export function isDigit(char: string | undefined): boolean {
  return !!char && char >= "0" && char <= "9";
}

export function isLetter(char: string | undefined): boolean {
  return !!char && ((char >= "a" && char <= "z") || (char >= "A" && char <= "Z") || char === "_");
}

/** Cuts a filter into tokens: `name`, `.name`, `$name`, `@name`, numbers and symbols. The last token is empty. */
export class Scanner {
  token = "";
  private readonly bytes: Uint8Array;
  private tokenAt = 0;
  private at = 0;

  constructor(text: string) {
    this.bytes = encodeUtf8(text);
    this.take();
  }

  /** Returns the token, and moves to the next. */
  take(): string {
    const taken = this.token;
    this.skipSpace();
    this.tokenAt = this.at;
    this.token = "";
    const first = this.peek(0);
    const second = this.peek(1);
    if (isDigit(first) || (first === "." && isDigit(second))) this.readNumber();
    else if (isLetter(first) || (".$@".includes(first) && isLetter(second))) this.readName();
    else if (first) this.readSymbol();
    return taken;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.take();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected();
  }

  /**
   * Reads the text after the token, which is a string's opening quote or the `)` of an interpolation.
   * The token is then the closing quote, or the `(` of the next interpolation.
   */
  readText(heap: Heap): Ref {
    const { bytes } = this;
    const start = this.at;
    while (bytes[this.at] !== QUOTE && !(bytes[this.at] === BACKSLASH && this.peek(1) === "(")) {
      if (this.at >= bytes.length) throw invalidFilter("ends inside a string");
      this.at += bytes[this.at] === BACKSLASH ? this.measureEscape() : 1;
    }
    const escaped = bytes.slice(start, this.at);
    const text = heap.string(escaped.subarray(0, unescape(escaped)));
    if (bytes[this.at] === BACKSLASH) this.at++;
    this.token = String.fromCharCode(bytes[this.at++]);
    return text;
  }

  unexpected(): Failure {
    if (!this.token) return invalidFilter("ends too early");
    return invalidFilter(`cannot be read from ${quote(decodeUtf8(this.bytes.subarray(this.tokenAt)) as string)} on`);
  }

  private peek(ahead: number): string {
    return this.at + ahead < this.bytes.length ? String.fromCharCode(this.bytes[this.at + ahead]) : "";
  }

  private advance(): void {
    this.token += String.fromCharCode(this.bytes[this.at++]);
  }

  private skipSpace(): void {
    const { bytes } = this;
    for (let isComment = false; this.at < bytes.length; this.at++) {
      isComment = bytes[this.at] === HASH || (isComment && bytes[this.at] !== 0x0a);
      if (isComment && bytes[this.at] === BACKSLASH) throw invalidFilter("has a backslash in a comment");
      if (!isComment && bytes[this.at] > 0x20) return;
    }
  }

  private readName(): void {
    do this.advance();
    while (isLetter(this.peek(0)) || isDigit(this.peek(0)));
  }

  private readDigits(): void {
    while (isDigit(this.peek(0))) this.advance();
  }

  private readNumber(): void {
    this.readDigits();
    if (this.peek(0) === ".") this.advance();
    this.readDigits();
    const hasSign = this.peek(1) === "+" || this.peek(1) === "-";
    if (this.peek(0).toLowerCase() !== "e" || !isDigit(this.peek(hasSign ? 2 : 1))) return;
    this.advance();
    this.advance();
    this.readDigits();
  }

  private readSymbol(): void {
    do this.advance();
    while (this.peek(0) && LONG_SYMBOLS.includes(this.token + this.peek(0)));
  }

  private measureEscape(): number {
    const letter = this.peek(1);
    let length = 2;
    while (letter === "u" && length < 6 && !Number.isNaN(parseInt(this.peek(length), 16))) length++;
    if (letter === "u" ? length === 6 : '"\\/bfnrt'.includes(letter)) return length;
    throw invalidFilter(
      `has the bad escape \\${isLetter(letter) ? letter : ""} in a string; write a backslash as \\\\`,
    );
  }
}
