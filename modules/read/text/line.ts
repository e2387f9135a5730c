import { replaceEach } from "../../base/text/replace";
import { attribute } from "../markup/attributes";
import { exceeds, squeeze } from "../markup/characters";
import { STRUCK, SUBSCRIPT, SUPERSCRIPT } from "../markup/elements";
import { decodeEntities } from "../markup/entities";
import { MarkupScan } from "../markup/scan";
import { NONE } from "../markup/tree";
import type { TextBuffer } from "../store/text-buffer";

// What a piece of a line is.
export const WORDS = 0;
export const LINK_WORDS = 1;
/** Markdown's signs, and the URLs in them. */
export const MARKS = 2;

export interface LineOutput {
  write(text: string, role: number): void;
}

interface Span {
  readonly depth: number;
  readonly start: string;
  /** A link's end is too long for the heap. */
  readonly end: string | TextBuffer;
}

const LINK_START = "[";
const CODE_MARK = "`";
/** A longer superscript is small print, not an exponent. */
const MAX_RAISED = 24;
const BRACKET = /[[\]]/;
/** A superscript that cannot be taken for a part of what it follows. */
const STANDS_APART = /^[[(®™©℠*†‡°+]$|^[[(]/;
const ONE_TERM = /^[-−–+]?[^\s+\-−*/×=]{1,24}$/;
const DIGIT = /^\d/;

/** A bracket in a link's label would end the link somewhere else. */
export function escapeLabel(label: string): string {
  return replaceEach(label, BRACKET, (bracket) => `\\${bracket}`);
}

/** The inline content of a block: words with one space between them, and a span's marks only round words. */
export class Line {
  /** No word has come since the line last ended. */
  isEmpty = true;
  /** White space has come since the last word. */
  space = false;
  private lastCharacter = "";
  private readonly spans: Span[] = [];
  /** How many of the spans have had their start written. */
  private started = 0;
  private anchorDepth = NONE;
  /** The anchor leads to a place on the same page. */
  isLocal = false;
  private isInLink = false;
  /** A superscript or subscript, which is held until it is known how it has to be written. */
  private script = "";
  private scriptKind = 0;
  private hasSpaceBeforeScript = false;
  private scriptDepth = NONE;

  constructor(private readonly output: LineOutput) {}

  get isInAnchor(): boolean {
    return this.anchorDepth < NONE;
  }

  /** Takes text as a page has it. */
  add(source: string): void {
    if (MarkupScan.trim(source)) this.addDecoded(source.includes("&") ? decodeEntities(source) : source);
    else this.space = true;
  }

  addDecoded(decoded: string): void {
    const text = squeeze(decoded);
    const words = MarkupScan.trim(text);
    this.space ||= !words || !text.startsWith(words);
    // A permalink's sign is not worth keeping without its link.
    if (!words || (this.isLocal && (words === "¶" || words === "#"))) return;
    if (this.scriptDepth < NONE) this.addToScript(words);
    else this.addWords(words);
    this.space = !text.endsWith(words);
  }

  /** Takes something that is Markdown already. */
  addMarks(marks: string): void {
    this.endScript();
    this.write(marks, MARKS);
  }

  /** Opens the spans that change what their text means, and so are written in every style. */
  openMeaning(kind: number, source: string, depth: number): void {
    if (kind & STRUCK || (source.includes("line-through") && attribute(source, "style")?.includes("line-through"))) {
      this.open(depth, "~~", "~~");
    } else if (kind & (SUPERSCRIPT | SUBSCRIPT) && this.scriptDepth === NONE) {
      this.scriptKind = kind;
      this.scriptDepth = depth;
    }
  }

  /** `end` is what follows the label, or undefined if the anchor is written as its words alone. */
  openAnchor(depth: number, isLocal: boolean, end?: TextBuffer): void {
    this.anchorDepth = depth;
    this.isLocal = isLocal;
    if (!end) return;
    this.endScript();
    this.isInLink = this.open(depth, LINK_START, end);
  }

  /** A span does not nest in its own kind, in code or in a superscript, so there are five at most. */
  open(depth: number, start: string, end: string | TextBuffer): boolean {
    const { spans } = this;
    if (this.scriptDepth < NONE || spans.some((span) => span.start === start || span.start === CODE_MARK)) return false;
    spans.push({ depth, start, end });
    return true;
  }

  close(depth: number): void {
    if (depth === this.scriptDepth) this.endScript();
    const { spans } = this;
    while (spans.length > 0 && spans[spans.length - 1].depth === depth) {
      if (this.started === spans.length) this.endSpan();
      spans.pop();
    }
    if (depth !== this.anchorDepth) return;
    this.anchorDepth = NONE;
    this.isLocal = this.isInLink = false;
  }

  /** Ends the open spans. They start again at the next word. */
  end(): void {
    if (this.script) this.endScript();
    while (this.started > 0) this.endSpan();
    this.isEmpty = true;
    this.lastCharacter = "";
  }

  private addWords(words: string): void {
    this.write(this.isInLink ? escapeLabel(words) : words, this.anchorDepth < NONE ? LINK_WORDS : WORDS);
    this.lastCharacter = words.slice(-1);
  }

  private write(text: string, role: number): void {
    const { spans, output } = this;
    let space = this.space && !this.isEmpty ? " " : "";
    this.space = this.isEmpty = false;
    if (this.started < spans.length) {
      let starts = space;
      while (this.started < spans.length) starts += spans[this.started++].start;
      output.write(starts, MARKS);
      space = "";
    }
    output.write(space + text, role);
  }

  private endSpan(): void {
    const { end } = this.spans[--this.started];
    this.output.write(typeof end === "string" ? end : end.text(), MARKS);
  }

  private addToScript(words: string): void {
    const { script, space } = this;
    if (!script) this.hasSpaceBeforeScript = space;
    this.script = script + (script && space ? " " : "") + words;
    if (!exceeds(this.script, MAX_RAISED)) return;
    this.space = true;
    this.addWords(this.script);
    this.script = "";
    this.scriptDepth = NONE;
  }

  /** Writes `10^5` and `2^(n+1)`. `H2O` is clear as it is, but `101_2` needs its sign. */
  private endScript(): void {
    const { script, space } = this;
    this.script = "";
    this.scriptDepth = NONE;
    if (!script) return;
    this.space = this.hasSpaceBeforeScript;
    if (this.scriptKind & SUBSCRIPT) {
      this.addWords(DIGIT.test(script) && DIGIT.test(this.lastCharacter) ? `_${script}` : script);
    } else this.addWords(STANDS_APART.test(script) ? script : ONE_TERM.test(script) ? `^${script}` : `^(${script})`);
    this.space = space;
  }
}
