import { replaceEach } from "../../text/replace";
import type { Reader } from "../reader";
import { openAttribute, shortenTag } from "./attributes";
import { clip, exceeds, MAX_PIECE } from "./characters";
import { ELEMENTS, RAW, VOID } from "./elements";
import { MAX_ENTITY } from "./entities";
import type { Outbox } from "./outbox";

/** Takes tags and text, which come the same however the input was split. */
export interface Tokens {
  /** Set once nothing more is wanted. */
  readonly done: boolean;
  /** `name` is in lower case; `kind` has VOID set for `<name/>`; `source` is all between the brackets. */
  open(name: string, kind: number, source: string): void;
  close(name: string, kind: number): void;
  /** At most MAX_PIECE characters, with entities undecoded and whole. */
  text(text: string): void;
  end(): void;
}

/** Each `<` costs a string and a place in an array, so a piece with this many is taken in smaller steps. */
const MAX_SEGMENTS = 128;
const MAX_TAG = 2048;
/** What is kept of a longer tag. The rest of MAX_TAG is room to read on. */
const MAX_SHORTENED_TAG = 1536;
const MAX_NAME = 32;

const TEXT = 0;
const AFTER_BRACKET = 1;
const TAG = 2;
const RAW_TEXT = 3;

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const NAME_END = /[\t\n /]/;
const COMMENT = "!--";
const CDATA = "![CDATA[";

/**
 * Cuts HTML or XML into tags and text. The engine's own `split` finds the brackets, and what lies between them is held
 * until a bracket or a bound ends it, so no script runs for each character.
 */
export class Tokenizer implements Reader {
  private state = TEXT;
  private held = "";
  /** How much of a held tag is known to be whole attributes. */
  private settled = 0;
  private afterReturn = false;
  private rawName = "";
  /** In a script: 1 after `<!--`, and 2 after a `<script` in there, whose end tag does not end ours. */
  private scriptNesting = 0;

  constructor(
    private readonly tokens: Tokens,
    private readonly xml = false,
    private readonly outbox?: Outbox,
  ) {}

  push(text: string): boolean {
    for (let at = 0, length = text.length; at < length; at += MAX_PIECE) {
      const piece = this.withoutControls(text.slice(at, at + MAX_PIECE));
      const segments = piece.split("<", MAX_SEGMENTS);
      if (segments.length < MAX_SEGMENTS) {
        if (!this.scan(segments)) return false;
        continue;
      }
      for (let step = 0; step < piece.length; step += MAX_SEGMENTS) {
        if (!this.scan(piece.slice(step, step + MAX_SEGMENTS).split("<"))) return false;
      }
    }
    return true;
  }

  /** Afterwards the tokenizer is ready for another document. */
  end(): void {
    if (this.state === AFTER_BRACKET) this.held = "<";
    if (this.state !== TAG && this.held && !this.tokens.done) this.tokens.text(this.held);
    this.state = TEXT;
    this.held = "";
    this.settled = this.scriptNesting = 0;
    if (!this.tokens.done) this.tokens.end();
    if (this.outbox?.text) this.outbox.send();
  }

  private withoutControls(text: string): string {
    if (this.afterReturn && text[0] === "\n") text = text.slice(1);
    this.afterReturn = text.endsWith("\r");
    if (text.includes("\r")) text = text.replaceAll("\r\n", "\n").replaceAll("\r", "\n");
    return replaceEach(text, CONTROL, () => " ");
  }

  private scan(segments: string[]): boolean {
    const tokens = this.tokens;
    const outbox = this.outbox;
    for (let i = 0, count = segments.length; i < count; i++) {
      const parts = segments[i].split(">", 3);
      const source = parts[0];
      const startsPlainly = source < "a" ? source >= "/" && source < "0" : source < "{";
      if (i && startsPlainly && this.state === TEXT && parts.length === 2) {
        // The common case, a whole tag and then text, needs no check of the bounds: a piece is too short to reach them.
        if (this.held) tokens.text(this.held);
        if (tokens.done || this.tag(source)) this.held = parts[1];
        else {
          this.state = TAG;
          this.held = `${source}>`;
          this.between(parts[1]);
        }
      } else {
        if (i) this.openingBracket();
        this.between(segments[i]);
      }
      if ((outbox?.text && !outbox.send()) || tokens.done) return false;
    }
    return true;
  }

  /** Takes what lies between one `<` and the next. */
  private between(text: string): void {
    for (let end; !this.tokens.done && (end = text.indexOf(">")) >= 0; text = text.slice(end + 1)) {
      if (end > 0) this.hold(text.slice(0, end));
      const ended = this.state === TAG ? (this.held < "/" ? this.declaration() : this.tag(this.held)) : this.endRaw();
      if (ended) this.held = "";
      else this.hold(">");
    }
    if (text) this.hold(text);
  }

  private openingBracket(): void {
    if (this.state === RAW_TEXT) this.flushRaw();
    if (this.state >= TAG) return this.hold("<");
    const text = this.state === TEXT ? this.held : "<";
    if (text) this.tokens.text(text);
    this.held = "";
    this.state = AFTER_BRACKET;
  }

  private hold(text: string): void {
    if (this.state === AFTER_BRACKET) {
      this.state = startsTag(text) ? TAG : TEXT;
      if (this.state === TEXT) this.held = "<";
    }
    this.held += text;
    for (let limit; exceeds(this.held, (limit = this.state === TAG ? MAX_TAG : MAX_PIECE)) && !this.tokens.done;) {
      const head = clip(this.held, limit);
      const rest = this.held.slice(head.length);
      this.held = (this.state === TAG ? this.shorten(head) : this.flushMost(head)) + rest;
    }
  }

  /** Passes on a long text but for a tail that may be half an entity, or half a declaration in a style sheet. */
  private flushMost(text: string): string {
    const at = this.state === TEXT ? text.lastIndexOf("&") : text.lastIndexOf(";");
    const tail = at > 0 && !exceeds(text.slice(at), 2 * MAX_ENTITY) ? text.slice(at) : "";
    this.tokens.text(tail ? text.slice(0, at) : text);
    return tail;
  }

  private shorten(source: string): string {
    this.settled = 0;
    if (source.startsWith(COMMENT))
      return `${COMMENT} ${source.endsWith("--") ? "--" : source.endsWith("-") ? "-" : ""}`;
    if (!this.xml || !source.startsWith(CDATA)) return source < "/" ? "! " : shortenTag(source, MAX_SHORTENED_TAG);
    const tail = source.endsWith("]]") ? "]]" : source.endsWith("]") ? "]" : "";
    this.characterData(source.slice(CDATA.length, source.length - tail.length));
    return CDATA + tail;
  }

  /** Handles what began with `<!`. Returns false if the `>` that was met does not end it. */
  private declaration(): boolean {
    const held = this.held;
    if (held.startsWith(COMMENT) && !held.endsWith("--") && !held.endsWith("--!")) return false;
    if (this.xml && held.startsWith(CDATA)) {
      if (!held.endsWith("]]")) return false;
      this.characterData(held.slice(CDATA.length, -2));
    }
    this.state = TEXT;
    return true;
  }

  private characterData(text: string): void {
    while (text && !this.tokens.done) {
      const piece = clip(text, MAX_PIECE >> 1);
      this.tokens.text(piece.replaceAll("&", "&amp;"));
      text = text.slice(piece.length);
    }
  }

  /** Returns false if the `>` that was met is inside a value. */
  private tag(source: string): boolean {
    const closing = source < "0";
    let name = closing ? source.slice(1) : source.split(" ", 1)[0];
    let kind = ELEMENTS.get(name);
    if (kind === undefined) {
      name = clip(name.slice(0, NAME_END.exec(name)?.index), MAX_NAME).toLowerCase();
      kind = ELEMENTS.get(name) ?? 0;
    }
    if (this.xml) kind = 0;
    if (closing || name < "a") {
      this.state = TEXT;
      if (closing) this.tokens.close(name, kind);
      return true;
    }
    if (source !== name) {
      if ((this.settled = openAttribute(source, this.settled))) return false;
      if (source.endsWith("/") && closesItself(name, source)) kind = (kind | VOID) & ~RAW;
    }
    this.state = kind & RAW ? RAW_TEXT : TEXT;
    if (kind & RAW) this.rawName = name;
    this.tokens.open(name, kind, source);
    return true;
  }

  private flushRaw(): void {
    if (this.scriptNesting === 0 && this.rawName === "script" && this.held.startsWith("<!--")) {
      this.scriptNesting = this.held.includes("-->") ? 0 : 1;
    } else if (this.scriptNesting && this.held.includes("-->")) this.scriptNesting = 0;
    if (this.held) this.tokens.text(this.held);
    this.held = "";
  }

  private endRaw(): boolean {
    if (this.state !== RAW_TEXT) return false;
    const held = this.held;
    const rawName = this.rawName;
    if (this.scriptNesting === 1 && held.startsWith("<script")) this.scriptNesting = 2;
    if (this.scriptNesting && held.endsWith("--")) this.scriptNesting = 0;
    if (
      !held.startsWith("</") ||
      held
        .slice(2, rawName.length + 3)
        .trimEnd()
        .toLowerCase() !== rawName
    )
      return false;
    if (this.scriptNesting === 2) {
      this.scriptNesting = 1;
      return false;
    }
    this.scriptNesting = 0;
    this.state = TEXT;
    this.tokens.close(rawName, ELEMENTS.get(rawName) ?? 0);
    return true;
  }
}

/** Whether text after a `<` starts with a letter, `/`, `!` or `?`. Comparing strings is the cheapest test XS has. */
function startsTag(text: string): boolean {
  if (text >= "a") return text < "{";
  if (text >= "A") return text < "[";
  return text >= "/" ? text < "0" || (text >= "?" && text < "@") : text >= "!" && text < '"';
}

/** The slash in `<a href=/docs/>` belongs to the value. */
function closesItself(name: string, source: string): boolean {
  return source.length === name.length + 1 || "\"' \n\t".includes(source[source.length - 2]);
}
