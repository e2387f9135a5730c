import type { Sink } from "../../base/stage";
import { Codec } from "../../base/text/codec";
import { Scan } from "../../base/text/scan";
import { characterBoundary } from "../../base/text/utf8";
import { decodeText } from "../../base/text/decode-text";
import { ELEMENTS, RAW, VOID } from "./elements";
import { MAX_ENTITY } from "./entities";
import { MarkupScan } from "./scan";
import { TagReader } from "./tag-reader";

/** Takes tags and text, which come the same however the input was split. */
export interface Tokens {
  /** Set once nothing more is wanted. */
  readonly done: boolean;
  /** While this is set, no text is made. */
  readonly ignoresText?: boolean;
  /** `name` is in lower case; `kind` has VOID set for `<name/>`; `source` is all between the brackets. */
  open(name: string, kind: number, source: string): void;
  close(name: string, kind: number): void;
  /** At most WINDOW_BYTES, as they were sent. Entities are whole; in a CDATA section, `isLiteral`, there are none. */
  text(text: string, isLiteral?: boolean): void;
  /** The next tag had an attribute that was too long to keep. */
  dropped?(attribute: string): void;
  end(): void;
}

export const WINDOW_BYTES = 1024;
const MAX_TAG_BYTES = 2304;
export const TOKENIZER_BYTES = WINDOW_BYTES + MAX_TAG_BYTES;
/** So much tells what a `<` begins: `<![CDATA[`, or `</textarea>`. */
const LOOKAHEAD_BYTES = 16;

const SPACE = 0x20;
const EXCLAMATION_MARK = 0x21;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;
const DASH = 0x2d;
const SLASH = 0x2f;
const AFTER_NAME = "\t\n\f\r />";
const CDATA_START = "<![CDATA[";

// What is being read.
const TEXT = 0;
/** The content of an element such as `script`, in which only its own end tag is a tag. */
const RAW_TEXT = 1;
const CDATA = 2;
const COMMENT = 3;
/** `<!DOCTYPE`, `<?xml` and the like. */
const DECLARATION = 4;
/** A tag that is longer than the window, which the TagReader has taken over. */
const LONG_TAG = 5;

// What a step finds.
const WAIT = 0;
const NOTHING = 1;
const CONTENT = 2;
const LITERAL_CONTENT = 3;
const START_TAG = 4;
const END_TAG = 5;

// Where a script is. An end tag after `<!--` and `<script` belongs to that inner script.
const IN_SCRIPT = 0;
const IN_SCRIPT_COMMENT = 1;
const IN_INNER_SCRIPT = 2;

/**
 * Cuts HTML or XML into tags and text. It works on a window of bytes, and makes strings only of what it passes on.
 * What is unfinished at the window's end waits there for more, unless it fills the window.
 */
export class Tokenizer implements Sink {
  private at = 0;
  private size = 0;
  private state = TEXT;
  /** What the last step found. */
  private source = "";
  private name = "";
  private kind = 0;
  private scriptState = IN_SCRIPT;
  private isLast = false;
  private readonly window: Uint8Array;
  private readonly tagReader: TagReader;

  /** What `buffer` has beyond WINDOW_BYTES is the room for a longer tag. */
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
      if (this.size === WINDOW_BYTES || Scan.find(piece, ">", 0) >= 0) this.read();
    }
    return !this.tokens.done;
  }

  end(): void {
    this.isLast = true;
    this.size = characterBoundary(this.window, this.size);
    this.read();
    if (!this.tokens.done) this.tokens.end();
  }

  /** All that a reader does happens on top of this frame, so the steps have returned by then. */
  private read(): void {
    const { tokens } = this;
    const bytes = this.window.subarray(0, this.size);
    for (let found; !tokens.done && (found = this.step(bytes)) !== WAIT;) {
      if (found === START_TAG) tokens.open(this.name, this.kind, this.source);
      else if (found === END_TAG) tokens.close(this.name, this.kind);
      else if (found !== NOTHING) tokens.text(this.source, found === LITERAL_CONTENT);
    }
    bytes.copyWithin(0, this.at);
    this.size -= this.at;
    this.at = 0;
    this.source = "";
  }

  private step(bytes: Uint8Array): number {
    const { at, state } = this;
    if (at === this.size) return WAIT;
    if (state > RAW_TEXT) return state === LONG_TAG ? this.readLongTag(bytes) : this.readSection(bytes);
    const markup = MarkupScan.markupAt(bytes, at);
    if (markup !== at) return this.readContent(bytes, markup);
    return state === TEXT ? this.readMarkup(bytes) : this.readBracketInRawText(bytes);
  }

  private mayWait(): boolean {
    return !this.isLast && (this.at > 0 || this.size < WINDOW_BYTES);
  }

  private isUndecided(bytes: Uint8Array): boolean {
    return this.size - this.at < LOOKAHEAD_BYTES && !this.isLast && Scan.find(bytes, ">", this.at) < 0;
  }

  /** `end` is -1 if the content goes on past the bytes. */
  private readContent(bytes: Uint8Array, end: number): number {
    const { at, state } = this;
    if (end < 0) {
      if (this.mayWait()) return WAIT;
      end = this.isLast ? this.size : safeCut(bytes, state === RAW_TEXT);
    }
    this.at = end;
    if (this.scriptState !== IN_SCRIPT && Scan.find(bytes.subarray(0, end), "-->", at) >= 0)
      this.scriptState = IN_SCRIPT;
    if (state > CDATA || end === at || this.tokens.ignoresText) return NOTHING;
    this.source = Codec.decode(bytes, at, end) as string;
    return state === CDATA ? LITERAL_CONTENT : CONTENT;
  }

  private readMarkup(bytes: Uint8Array): number {
    const { at } = this;
    const isEndTag = bytes[at + 1] === SLASH;
    const start = at + (isEndTag ? 2 : 1);
    const nameEnd = MarkupScan.nameEnd(bytes, start);
    if (nameEnd === start) return this.beginSection(bytes);
    const end = MarkupScan.tagEnd(bytes, nameEnd);
    if (end >= 0) {
      this.at = end + 1;
      return this.takeTag(bytes, isEndTag, start, nameEnd, end);
    }
    if (this.mayWait()) return WAIT;
    this.at++;
    this.state = LONG_TAG;
    return NOTHING;
  }

  private readLongTag(bytes: Uint8Array): number {
    this.at += this.tagReader.read(bytes.subarray(this.at));
    if (!this.tagReader.isComplete) return NOTHING;
    const tag = this.tagReader.take();
    const start = tag[0] === SLASH ? 1 : 0;
    this.state = TEXT;
    return this.takeTag(tag, start > 0, start, MarkupScan.nameEnd(tag, start), tag.length);
  }

  private takeTag(bytes: Uint8Array, isEndTag: boolean, start: number, nameEnd: number, end: number): number {
    const spelling = Codec.decode(bytes, start, nameEnd) as string;
    this.name = spelling;
    let kind = ELEMENTS.get(spelling) ?? ELEMENTS.get((this.name = spelling.toLowerCase())) ?? 0;
    if (this.language === "xml") kind = 0;
    this.kind = kind;
    if (isEndTag) return END_TAG;
    if (end === nameEnd) this.source = spelling;
    else {
      // The TagReader may have cut a very long name inside a character.
      this.source = Codec.decode(bytes, start, end) ?? decodeText(bytes.subarray(start, end));
      if (bytes[end - 1] === SLASH && closesItself(bytes, nameEnd, end)) this.kind = (kind | VOID) & ~RAW;
    }
    if (this.kind & RAW) this.state = RAW_TEXT;
    return START_TAG;
  }

  private beginSection(bytes: Uint8Array): number {
    if (this.isUndecided(bytes)) return WAIT;
    const { at } = this;
    if (beginsComment(bytes, at)) this.state = COMMENT;
    else this.state = this.language === "xml" && Scan.find(bytes, CDATA_START, at) === at ? CDATA : DECLARATION;
    // The dashes that begin a comment may end it too.
    this.at += this.state === CDATA ? CDATA_START.length : "<!".length;
    return NOTHING;
  }

  private readSection(bytes: Uint8Array): number {
    const mark = this.state === CDATA ? "]]>" : ">";
    let end = Scan.find(bytes, mark, this.at);
    while (this.state === COMMENT && end >= 0 && !endsComment(bytes, end)) end = Scan.find(bytes, mark, end + 1);
    const found = this.readContent(bytes, end);
    if (end >= 0) {
      this.state = TEXT;
      this.at = end + mark.length;
    }
    return found;
  }

  private readBracketInRawText(bytes: Uint8Array): number {
    if (this.isUndecided(bytes)) return WAIT;
    if (!this.endsRawText(bytes)) return this.readContent(bytes, this.at + 1);
    this.state = TEXT;
    return NOTHING;
  }

  /** In raw text, `name` is still that of its element. */
  private endsRawText(bytes: Uint8Array): boolean {
    const { at, name, scriptState } = this;
    if (bytes[at + 1] !== SLASH) {
      if (scriptState === IN_SCRIPT_COMMENT && isNameAt(bytes, at + 1, name)) this.scriptState = IN_INNER_SCRIPT;
      if (scriptState === IN_SCRIPT && name === "script" && beginsComment(bytes, at))
        this.scriptState = IN_SCRIPT_COMMENT;
      return false;
    }
    if (!isNameAt(bytes, at + 2, name)) return false;
    this.scriptState = scriptState === IN_INNER_SCRIPT ? IN_SCRIPT_COMMENT : IN_SCRIPT;
    return scriptState !== IN_INNER_SCRIPT;
  }
}

/** Where to cut content that fills the window: not in an entity, a style's colour, a line break, or the mark of an end. */
function safeCut(bytes: Uint8Array, isRaw: boolean): number {
  const from = WINDOW_BYTES - 2 * MAX_ENTITY;
  let end = Scan.find(bytes, isRaw ? ";" : "&", from);
  if (end < 0 && isRaw) end = Scan.find(bytes, "#", from);
  if (end < 0) end = characterBoundary(bytes, WINDOW_BYTES);
  while (end > WINDOW_BYTES - "--!".length && "-!]\r<".includes(String.fromCharCode(bytes[end - 1]))) end--;
  return end;
}

function isNameAt(bytes: Uint8Array, at: number, name: string): boolean {
  const end = MarkupScan.nameEnd(bytes, at);
  if (end - at !== name.length || !AFTER_NAME.includes(String.fromCharCode(bytes[end]))) return false;
  return Codec.decode(bytes, at, end)?.toLowerCase() === name;
}

function beginsComment(bytes: Uint8Array, at: number): boolean {
  return bytes[at + 1] === EXCLAMATION_MARK && bytes[at + 2] === DASH && bytes[at + 3] === DASH;
}

function endsComment(bytes: Uint8Array, bracket: number): boolean {
  const end = bytes[bracket - 1] === EXCLAMATION_MARK ? bracket - 1 : bracket;
  return bytes[end - 1] === DASH && bytes[end - 2] === DASH;
}

/** The slash in `<a href=/docs/>` belongs to the value. */
function closesItself(bytes: Uint8Array, nameEnd: number, end: number): boolean {
  const before = bytes[end - 2];
  return end === nameEnd + 1 || before <= SPACE || before === DOUBLE_QUOTE || before === SINGLE_QUOTE;
}
