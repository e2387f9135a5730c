import type { Sink } from "../../ports";
import { characterBoundary, decodeUtf8, encodeUtf8 } from "../../text/utf8";
import { exceeds } from "./characters";
import { ELEMENTS, RAW, VOID } from "./elements";
import { MAX_ENTITY } from "./entities";
import { TagReader } from "./tag-reader";

/** Takes tags and text, which come the same however the input was split. */
export interface Tokens {
  /** Set once nothing more is wanted. */
  readonly done: boolean;
  /** `name` is in lower case; `kind` has VOID set for `<name/>`; `source` is all between the brackets. */
  open(name: string, kind: number, source: string): void;
  close(name: string, kind: number): void;
  /** At most WINDOW_BYTES, as they were sent. Entities are whole; in a CDATA section, `isLiteral`, there are none. */
  text(text: string, isLiteral?: boolean): void;
  /** The next tag had an attribute that was too long to keep. */
  dropped?(attribute: string): void;
  end(): void;
}

/** How much of the document is text in the heap at once. */
export const WINDOW_BYTES = 1024;
const MAX_TAG_BYTES = 2304;
export const TOKENIZER_BYTES = WINDOW_BYTES + MAX_TAG_BYTES;
/** Each `<` costs a string and a place in an array, so a window with more is read in several steps. */
const MAX_SEGMENTS = 64;
const MAX_NAME = 32;
const CLOSING_BRACKET = 62;

// What is being read.
const TEXT = 0;
/** The content of an element such as `script`, in which only its own end tag is a tag. */
const RAW_TEXT = 1;
const COMMENT = 2;
const CDATA = 3;
/** `<!DOCTYPE`, `<?xml` and the like. */
const DECLARATION = 4;
/** A tag that the TagReader has taken over. */
const HARD_TAG = 5;

// Where a script is. An end tag after `<!--` and `<script` belongs to that inner script.
const IN_SCRIPT = 0;
const IN_SCRIPT_COMMENT = 1;
const IN_INNER_SCRIPT = 2;

const SECTION_ENDS = Object.freeze([undefined, undefined, /--!?>/, /\]\]>/, />/]);
const CDATA_START = "![CDATA[";
const TAG_START = /^\/?[a-z]/i;
const DECLARATION_START = /^[!?/]/;
const NAME_END = /[^!-.0-~]|>|$/;
const AFTER_NAME = "\t\n\f\r />";

/**
 * Cuts HTML or XML into tags and text. The engine's own `split` cuts a window of the document into segments, one for
 * each `<`, so no script runs for each character. What a window leaves unfinished stays there, as bytes, for the next.
 */
export class Tokenizer implements Sink {
  private readonly window: Uint8Array;
  private size = 0;
  private readonly tagReader: TagReader;
  private state = TEXT;
  private rawName = "";
  private scriptState = IN_SCRIPT;

  /** What `buffer` has beyond WINDOW_BYTES is the room for one tag. */
  constructor(
    private readonly tokens: Tokens,
    private readonly language: "html" | "xml",
    buffer: Uint8Array,
  ) {
    this.window = buffer.subarray(0, WINDOW_BYTES);
    this.tagReader = new TagReader(buffer.subarray(WINDOW_BYTES), (name) => tokens.dropped?.(name));
  }

  write(bytes: Uint8Array): boolean {
    for (let at = 0; at < bytes.length && !this.tokens.done;) {
      const piece = bytes.subarray(at, at + WINDOW_BYTES - this.size);
      this.window.set(piece, this.size);
      this.size += piece.length;
      at += piece.length;
      if (this.size === WINDOW_BYTES || piece.includes(CLOSING_BRACKET)) while (this.step(false));
    }
    return !this.tokens.done;
  }

  end(): void {
    while (this.step(true));
    if (!this.tokens.done) this.tokens.end();
  }

  /** Returns true if more can be read without further input. */
  private step(isLast: boolean): boolean {
    if (this.size === 0 || this.tokens.done) return false;
    if (this.state === HARD_TAG) return this.readHardTag();
    const whole = this.window.subarray(0, characterBoundary(this.window, this.size));
    const segments = (decodeUtf8(whole) as string).split("<", MAX_SEGMENTS);
    const mayWait = !isLast && this.size < WINDOW_BYTES;
    const last = segments.length - 1;

    // The content since the last markup. It is passed on when the next `<` shows that it is complete.
    let content = this.afterSection(segments[0]);
    let next = 1;
    for (; next <= last && !this.tokens.done; next++) {
      if (content) this.pass(content);
      content = "";
      // The last segment waits for its `>`, unless it has the whole window to itself.
      if (next === last && !segments[next].includes(">") && (mayWait || (!isLast && (last > 1 || segments[0])))) break;
      const rest = this.state === TEXT ? this.readMarkup(segments[next]) : this.readInside(segments[next]);
      if (rest === undefined) break;
      content = rest;
    }

    const isAllRead = next > last && segments.length < MAX_SEGMENTS;
    let used = isAllRead ? whole.length : encodeUtf8(segments.slice(0, next).join("<")).length;
    if (this.state === HARD_TAG) used += "<".length;
    else if (content && isAllRead && isLast) this.pass(content);
    else if (content) {
      const waiting = encodeUtf8(content).length;
      used -= waiting < whole.length || mayWait ? waiting : encodeUtf8(this.passMost(content)).length;
    }
    this.discard(used);
    return used > 0 && (isLast || this.state === HARD_TAG || segments.length === MAX_SEGMENTS);
  }

  private discard(length: number): void {
    this.window.copyWithin(0, length, this.size);
    this.size -= length;
  }

  /** Reads a segment whose `<` stands in text. Returns the content after the markup, or nothing for a hard tag. */
  private readMarkup(segment: string): string | undefined {
    if (TAG_START.test(segment)) return this.readTag(segment);
    if (segment.startsWith("!--")) this.state = COMMENT;
    else if (this.language === "xml" && segment.startsWith(CDATA_START)) {
      this.state = CDATA;
      return this.afterSection(segment.slice(CDATA_START.length));
    } else if (DECLARATION_START.test(segment)) this.state = DECLARATION;
    else this.pass("<");
    return this.afterSection(segment);
  }

  /** Reads a segment whose `<` stands in raw text, a comment or the like. */
  private readInside(segment: string): string | undefined {
    if (this.state === RAW_TEXT && this.endsRawText(segment)) return this.readTag(segment);
    this.pass("<");
    return this.afterSection(segment);
  }

  /** What follows the end of a comment, CDATA section or declaration, if `content` has that; else `content`. */
  private afterSection(content: string): string {
    const end = SECTION_ENDS[this.state]?.exec(content);
    if (!end) return content;
    if (end.index > 0) this.pass(content.slice(0, end.index));
    this.state = TEXT;
    return content.slice(end.index + end[0].length);
  }

  private pass(content: string): void {
    const { state } = this;
    if (state === COMMENT || state === DECLARATION || this.tokens.done) return;
    if (this.scriptState !== IN_SCRIPT && content.includes("-->")) this.scriptState = IN_SCRIPT;
    this.tokens.text(content, state === CDATA);
  }

  /** Passes on content that fills the window, but for a tail that may be half of something, which it returns. */
  private passMost(content: string): string {
    // In a style sheet that is a declaration; in text, an entity; anywhere, a line break or the end of a section.
    const at = content.lastIndexOf(this.state === RAW_TEXT ? ";" : "&");
    let tail = at > 0 && !exceeds(content.slice(at), 2 * MAX_ENTITY) ? content.slice(at) : "";
    while (tail.length < "--!".length && "-!]\r".includes(content[content.length - tail.length - 1])) {
      tail = content.slice(-tail.length - 1);
    }
    this.pass(content.slice(0, content.length - tail.length));
    return tail;
  }

  private endsRawText(segment: string): boolean {
    if (this.rawName === "script") {
      if (this.scriptState === IN_SCRIPT && segment.startsWith("!--")) this.scriptState = IN_SCRIPT_COMMENT;
      else if (this.scriptState === IN_SCRIPT_COMMENT && startsWithName(segment, "script")) {
        this.scriptState = IN_INNER_SCRIPT;
      }
    }
    if (segment[0] !== "/" || !startsWithName(segment, `/${this.rawName}`)) return false;
    const isInner = this.scriptState === IN_INNER_SCRIPT;
    this.scriptState = isInner ? IN_SCRIPT_COMMENT : IN_SCRIPT;
    return !isInner;
  }

  /** Nearly every tag ends at its first `>`. The others are left to the TagReader. */
  private readTag(segment: string): string | undefined {
    const parts = segment.split(">", 3);
    const source = parts[0];
    if (parts.length === 1 || (source.includes("=") && (mayBeOpen(source, '"') || mayBeOpen(source, "'")))) {
      this.state = HARD_TAG;
      return undefined;
    }
    this.passTag(source);
    return parts.length === 2 ? parts[1] : segment.slice(source.length + 1);
  }

  private readHardTag(): boolean {
    this.discard(this.tagReader.read(this.window.subarray(0, this.size)));
    if (this.tagReader.isComplete) this.passTag(this.tagReader.take());
    return true;
  }

  private passTag(source: string): void {
    const isEndTag = source.startsWith("/");
    let name = isEndTag ? source.slice(1) : source.split(" ", 1)[0];
    let kind = ELEMENTS.get(name);
    if (kind === undefined) {
      name = name.slice(0, Math.min(name.search(NAME_END), MAX_NAME)).toLowerCase();
      kind = ELEMENTS.get(name) ?? 0;
    }
    if (this.language === "xml") kind = 0;
    this.state = TEXT;
    if (this.tokens.done) return;
    if (isEndTag) return this.tokens.close(name, kind);
    if (source.endsWith("/") && closesItself(name, source)) kind = (kind | VOID) & ~RAW;
    if (kind & RAW) {
      this.state = RAW_TEXT;
      this.rawName = name;
    }
    this.tokens.open(name, kind, source);
  }
}

function startsWithName(segment: string, name: string): boolean {
  return segment.slice(0, name.length).toLowerCase() === name && AFTER_NAME.includes(segment[name.length]);
}

/** Whether the last such quotation mark could be the start of a value. */
function mayBeOpen(source: string, quote: string): boolean {
  const at = source.lastIndexOf(quote);
  if (at < 0) return false;
  const before = source[at - 1];
  return before === "=" || (before <= " " && source.slice(0, at).trimEnd().endsWith("="));
}

/** The slash in `<a href=/docs/>` belongs to the value. */
function closesItself(name: string, source: string): boolean {
  return source.length === name.length + 1 || "\"' \n\r\t".includes(source[source.length - 2]);
}
