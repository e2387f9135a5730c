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
const NO_SEGMENTS = Object.freeze([""]);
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
  /** How much of the window the segments cover. */
  private splitBytes = 0;
  /** The tag that has been read and is still to be passed on, if `source` is not empty. */
  private source = "";
  private name = "";
  private kind = 0;
  private isEndTag = false;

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

  /**
   * Returns true if more can be read without further input. All that a reader does happens on top of this frame, so it
   * passes tags and text on itself, and leaves the rest to functions that have returned by then.
   */
  private step(isLast: boolean): boolean {
    const { tokens } = this;
    if (this.size === 0 || tokens.done) return false;
    const segments = this.state === HARD_TAG ? this.readHardTag() : this.split();
    const end = segments.length - (this.lastMustWait(segments, isLast) ? 1 : 0);
    // The content since the last markup. It is passed on when the next `<` shows that it is complete.
    let content = this.afterSection(segments[0]);
    let next = 1;
    for (; !tokens.done; next++) {
      if (this.source) {
        if (this.isEndTag) tokens.close(this.name, this.kind);
        else tokens.open(this.name, this.kind, this.source);
        this.source = "";
      }
      if (next === segments.length) break;
      if (content && this.isPassedOn(content)) tokens.text(content, this.state === CDATA);
      content = "";
      if (next === end || tokens.done) break;
      content = this.state === TEXT ? this.readMarkup(segments[next]) : this.readInside(segments[next]);
      if (this.state === HARD_TAG) break;
    }
    if (segments === NO_SEGMENTS) return true;
    content = this.keepUnfinished(segments, next, content, isLast);
    if (content && this.isPassedOn(content)) tokens.text(content, this.state === CDATA);
    return isLast || this.state === HARD_TAG || segments.length === MAX_SEGMENTS;
  }

  private split(): string[] {
    this.splitBytes = characterBoundary(this.window, this.size);
    return (decodeUtf8(this.window.subarray(0, this.splitBytes)) as string).split("<", MAX_SEGMENTS);
  }

  /** The last segment waits for its `>`, unless it has the whole window to itself. */
  private lastMustWait(segments: readonly string[], isLast: boolean): boolean {
    const last = segments.length - 1;
    if (isLast || last === 0 || segments[last].includes(">")) return false;
    return this.size < WINDOW_BYTES || last > 1 || segments[0] !== "";
  }

  /** Drops the segments before `next` from the window, but for `content`. Returns what of that cannot wait. */
  private keepUnfinished(segments: readonly string[], next: number, content: string, isLast: boolean): string {
    const isAllRead = next === segments.length && next < MAX_SEGMENTS;
    const read = isAllRead ? this.splitBytes : encodeUtf8(segments.slice(0, next).join("<")).length;
    let waiting = isAllRead && isLast ? "" : content;
    if (this.size === WINDOW_BYTES && content === segments[0] && segments.length === 1)
      waiting &&= this.tailOf(content);
    // Half a character at the very end will never be whole.
    const used = isAllRead && isLast ? this.size : read + (this.state === HARD_TAG ? "<".length : 0);
    this.discard(waiting ? used - encodeUtf8(waiting).length : used);
    return content.slice(0, content.length - waiting.length);
  }

  private discard(length: number): void {
    this.window.copyWithin(0, length, this.size);
    this.size -= length;
  }

  /** Reads a segment whose `<` stands in text. Returns the content after the markup. */
  private readMarkup(segment: string): string {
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
  private readInside(segment: string): string {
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

  private isPassedOn(content: string): boolean {
    if (this.scriptState !== IN_SCRIPT && content.includes("-->")) this.scriptState = IN_SCRIPT;
    return this.state !== COMMENT && this.state !== DECLARATION && !this.tokens.done;
  }

  private pass(content: string): void {
    if (this.isPassedOn(content)) this.tokens.text(content, this.state === CDATA);
  }

  /** The end of content that fills the window, where that may be half of something. */
  private tailOf(content: string): string {
    // In a style sheet that is a declaration; in text, an entity; anywhere, a line break or the end of a section.
    const at = content.lastIndexOf(this.state === RAW_TEXT ? ";" : "&");
    let tail = at > 0 && !exceeds(content.slice(at), 2 * MAX_ENTITY) ? content.slice(at) : "";
    while (tail.length < "--!".length && "-!]\r".includes(content[content.length - tail.length - 1])) {
      tail = content.slice(-tail.length - 1);
    }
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
  private readTag(segment: string): string {
    const parts = segment.split(">", 3);
    const source = parts[0];
    if (parts.length === 1 || (source.includes("=") && (mayBeOpen(source, '"') || mayBeOpen(source, "'")))) {
      this.state = HARD_TAG;
      return "";
    }
    this.takeTag(source);
    return parts.length === 2 ? parts[1] : segment.slice(source.length + 1);
  }

  private readHardTag(): readonly string[] {
    this.discard(this.tagReader.read(this.window.subarray(0, this.size)));
    if (this.tagReader.isComplete) this.takeTag(this.tagReader.take());
    return NO_SEGMENTS;
  }

  private takeTag(source: string): void {
    const isEndTag = source.startsWith("/");
    let name = isEndTag ? source.slice(1) : source.split(" ", 1)[0];
    let kind = ELEMENTS.get(name);
    if (kind === undefined) {
      name = name.slice(0, Math.min(name.search(NAME_END), MAX_NAME)).toLowerCase();
      kind = ELEMENTS.get(name) ?? 0;
    }
    if (this.language === "xml") kind = 0;
    this.state = TEXT;
    if (!isEndTag && source.endsWith("/") && closesItself(name, source)) kind = (kind | VOID) & ~RAW;
    if (kind & RAW && !isEndTag) {
      this.state = RAW_TEXT;
      this.rawName = name;
    }
    this.source = source;
    this.name = name;
    this.kind = kind;
    this.isEndTag = isEndTag;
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
