import { Scan } from "../../base/text/scan";
import { decodeText } from "../../base/text/decode-text";

const SPACE = 32;
const DOUBLE_QUOTE = 34;
const SINGLE_QUOTE = 39;
const SLASH = 47;
const EQUALS = 61;
const CLOSING_BRACKET = 62;

const MAX_NAME_BYTES = 64;
const NAME_END = /[ =]|$/;

// The states of HTML's tokenizer inside a tag.
const TAG_NAME = 0;
const BEFORE_NAME = 1;
const NAME = 2;
const AFTER_NAME = 3;
const BEFORE_VALUE = 4;
const QUOTED_VALUE = 5;
const BARE_VALUE = 6;

/**
 * Reads a tag of any length byte by byte, as a browser does. When it outgrows the buffer, whole attributes are dropped,
 * the longest first, so that those after a huge one still count.
 */
export class TagReader {
  isComplete = false;
  private state = TAG_NAME;
  private quote = "";
  private size = 0;
  /** Where the present attribute starts, and the longest one before it. */
  private start = 0;
  private longestStart = 0;
  private longestLength = 0;
  private isDropping = false;

  constructor(
    private readonly buffer: Uint8Array,
    private readonly onDropped: (attribute: string) => void,
  ) {}

  /** Takes bytes from after the tag's `<` on, and returns how many were part of the tag. */
  read(bytes: Uint8Array): number {
    for (let at = 0; at < bytes.length; at++) {
      if (this.state === QUOTED_VALUE) {
        const end = Scan.find(bytes, this.quote, at);
        this.keepAll(bytes.subarray(at, end < 0 ? bytes.length : end + 1));
        if (end < 0) break;
        this.state = BEFORE_NAME;
        at = end;
      } else if (bytes[at] === CLOSING_BRACKET) {
        this.isComplete = true;
        return at + 1;
      } else if (bytes[at] <= SPACE) this.readSpace();
      else this.readOther(bytes[at]);
    }
    return bytes.length;
  }

  /** All between the brackets, until the reader is given another tag. */
  take(): Uint8Array {
    const source = this.buffer.subarray(0, this.size);
    this.state = TAG_NAME;
    this.size = this.start = this.longestLength = 0;
    this.isComplete = this.isDropping = false;
    return source;
  }

  private readSpace(): void {
    const { state } = this;
    if (state === NAME) this.state = AFTER_NAME;
    else if (state === TAG_NAME || state === BARE_VALUE) this.state = BEFORE_NAME;
  }

  private readOther(byte: number): void {
    switch (this.state) {
      case TAG_NAME:
        if (byte === SLASH && this.size > 0) return this.startAttribute(byte);
        if (this.size < MAX_NAME_BYTES) this.keep(byte);
        return;
      case BEFORE_NAME:
        return this.startAttribute(byte);
      case NAME:
      case AFTER_NAME:
        if (byte === EQUALS) this.state = BEFORE_VALUE;
        else if (byte === SLASH || this.state === AFTER_NAME) return this.startAttribute(byte);
        break;
      case BEFORE_VALUE:
        this.quote = String.fromCharCode(byte);
        this.state = byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE ? QUOTED_VALUE : BARE_VALUE;
    }
    this.keep(byte);
  }

  /** A slash between attributes is kept like one, because at the end it closes the element. */
  private startAttribute(byte: number): void {
    if (this.start > 0 && this.size - this.start > this.longestLength) {
      this.longestStart = this.start;
      this.longestLength = this.size - this.start;
    }
    this.start = this.size;
    this.isDropping = false;
    this.state = byte === SLASH ? BEFORE_NAME : NAME;
    this.keep(SPACE);
    this.keep(byte);
  }

  private keep(byte: number): void {
    if (this.makeRoom()) this.buffer[this.size++] = byte;
  }

  private keepAll(bytes: Uint8Array): void {
    // In steps that do not depend on how the bytes arrived.
    while (bytes.length > 0 && this.makeRoom()) {
      const part = bytes.subarray(0, this.buffer.length - this.size);
      this.buffer.set(part, this.size);
      this.size += part.length;
      bytes = bytes.subarray(part.length);
    }
  }

  /** Returns false if the present attribute is the one that is dropped. */
  private makeRoom(): boolean {
    if (this.isDropping || this.size < this.buffer.length) return !this.isDropping;
    this.isDropping = this.size - this.start >= this.longestLength;
    if (this.isDropping) this.drop(this.start, this.size - this.start);
    else {
      this.drop(this.longestStart, this.longestLength);
      this.start -= this.longestLength;
      this.longestLength = 0;
    }
    return !this.isDropping;
  }

  private drop(start: number, length: number): void {
    const opening = decodeText(this.buffer.subarray(start + 1, start + Math.min(length, MAX_NAME_BYTES)));
    this.onDropped(opening.slice(0, opening.search(NAME_END)).toLowerCase());
    this.buffer.copyWithin(start, start + length, this.size);
    this.size -= length;
  }
}
