import { attribute } from "../markup/attributes";
import { clip, excerpt, trimEnd } from "../markup/characters";
import { ANCHOR, BLOCK, CELL, CODE, EMPHASIS, HEADING, ITEM, LIST, PRE, QUOTE } from "../markup/elements";
import { ROW, ROW_GROUP, STRONG, TABLE } from "../markup/elements";
import { MAX_URL_BYTES, type References } from "../markup/references";
import type { Visitor } from "../markup/tree";
import { countChars } from "../measure";
import { TextBuffer } from "../store/text-buffer";
import { CodeBlock } from "./code-block";
import { escapeLabel, Line, type LineOutput, LINK_WORDS, MARKS, WORDS } from "./line";
import { MAX_COLUMNS, Row, ROW_BYTES } from "./row";

/** Takes a page block by block, and each block piece by piece. */
export interface Blocks extends LineOutput {
  /** Resolving a URL is costly, so links are their words alone unless this is set. */
  wantsLinks(): boolean;
  /** `gap` is what goes between this block and the one before. `kind` is HEADING, PRE, ROW or 0. */
  beginBlock(gap: string, kind: number): void;
  endBlock(): void;
}

/** Plain text; Markdown without emphasis or images; all of it. */
export type Style = "text" | "lean" | "markdown";

const LINK_END_BYTES = MAX_URL_BYTES + "](<>)".length;
export const LAYOUT_BYTES = ROW_BYTES + LINK_END_BYTES;

const MAX_INDENT = 16;
const MAX_ALT = 200;
const MAX_DIGITS = 9;
/** A cell with more text is a part of the page's layout. */
const MAX_CELL_CHARS = 1024;

/** Lays a page out as paragraphs, headings, list items, table rows and code. */
export class Layout implements Visitor, LineOutput {
  readonly done = false;
  private readonly line: Line = new Line(this);
  private readonly isMarked: boolean;
  private readonly linkEnd: TextBuffer;
  private isInBlock = false;
  /** Line breaks owed before the next block. */
  private breaks = 2;
  private indent = "";
  /** The part of the indent that has been in force ever since the last block. */
  private sharedIndent = "";
  /** Takes the indent's place on the first line of a list item. */
  private bullet = "";
  private readonly outerIndents: string[] = [];
  /** The next number in each open list; NaN where items have bullets. */
  private readonly numbers: number[] = [];
  /** 0 outside a heading. */
  headingLevel = 0;
  private code: CodeBlock | undefined = undefined;
  private readonly row: Row;
  private heldChars = 0;
  private isInDataTable = false;

  /** `buffer` has LAYOUT_BYTES. */
  constructor(
    private readonly blocks: Blocks,
    private readonly style: Style,
    private readonly references: References,
    private readonly buffer: Uint8Array,
  ) {
    this.isMarked = style !== "text";
    this.row = new Row(buffer.subarray(0, ROW_BYTES));
    this.row.forgetSpans();
    this.linkEnd = new TextBuffer(buffer.subarray(ROW_BYTES));
  }

  get isInCode(): boolean {
    return this.code !== undefined;
  }

  /** Whether its buffer holds nothing, and can be lent. */
  get isIdle(): boolean {
    return !this.row.isOpen && !this.isInDataTable && !this.code && !this.line.isInAnchor;
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (this.code) {
      this.code.open(name, kind, source);
      return true;
    }
    if (kind & BLOCK) this.openBlock(name, kind, source, depth);
    else if (name === "br" && this.headingLevel) this.line.space = true;
    else if (name === "br") this.endBlock(!this.line.isEmpty || this.breaks === 0 ? 1 : 2);
    else if (kind & ANCHOR) this.openAnchor(source, depth);
    else if (kind) this.openInline(name, kind, source, depth);
    this.line.openMeaning(kind, source, depth);
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    if (!this.code) {
      this.line.close(depth);
      if (kind & BLOCK) this.closeBlock(name, kind);
    } else if (depth === this.code.depth) {
      this.code.end();
      this.code = undefined;
      this.line.close(depth);
      this.endBlock(2);
    }
  }

  text(text: string): void {
    if (this.code) this.code.text(text);
    else this.line.add(text);
  }

  end(): void {
    this.endBlock(2);
  }

  write(text: string, role: number): void {
    if (this.row.isOpen) {
      if (role !== MARKS) this.heldChars += countChars(text);
      if (this.heldChars <= MAX_CELL_CHARS && this.row.add(text, role)) return;
      this.abandonRow();
    }
    if (!this.isInBlock) this.beginBlock(this.code ? PRE : this.headingLevel ? HEADING : 0);
    // A heading that links to itself leads nowhere.
    this.blocks.write(text, role === LINK_WORDS && this.headingLevel && this.line.isLocal ? WORDS : role);
  }

  endBlock(breaks: number): void {
    const hadWords = !this.line.isEmpty;
    this.line.end();
    this.heldChars = 0;
    if (hadWords && this.row.isOpen && !this.row.endBlock()) this.abandonRow();
    this.finishBlock(breaks);
  }

  private beginBlock(kind: number): void {
    this.blocks.beginBlock(this.breaks > 1 ? `\n${this.sharedIndent && trimEnd(this.sharedIndent)}\n` : "\n", kind);
    const hashes = kind === HEADING && this.isMarked ? `${"#".repeat(this.headingLevel)} ` : "";
    // Code is never indented: that could make a block many times longer, and it is copied more easily as it is.
    const prefix = kind === PRE ? "" : (this.bullet || this.indent) + hashes;
    if (prefix) this.blocks.write(prefix, MARKS);
    this.isInBlock = true;
    this.breaks = 0;
    this.bullet = "";
    this.sharedIndent = this.indent;
  }

  private finishBlock(breaks: number): void {
    if (this.isInBlock) this.blocks.endBlock();
    this.isInBlock = false;
    if (breaks > this.breaks) this.breaks = breaks;
  }

  private openInline(name: string, kind: number, source: string, depth: number): void {
    const line = this.line;
    if (kind & CODE && this.isMarked) line.open(depth, "`", "`");
    else if (this.style !== "markdown") return;
    else if (kind & STRONG) line.open(depth, "**", "**");
    else if (kind & EMPHASIS) line.open(depth, "*", "*");
    else if (name === "img") {
      const label = excerpt(attribute(source, "alt"), MAX_ALT);
      const url = label && this.references.ofImage(source);
      if (url) line.addMarks(`![${escapeLabel(label)}]${destination(url)}`);
      else if (label) line.addDecoded(label);
    }
  }

  private openAnchor(source: string, depth: number): void {
    const reference = this.line.isInAnchor ? undefined : attribute(source, "href");
    if (!reference) return;
    const url = this.blocks.wantsLinks() && this.references.absolute(reference);
    if (url) this.linkEnd.set(`]${destination(url)}`);
    this.line.openAnchor(depth, reference[0] === "#", url ? this.linkEnd : undefined);
  }

  private openBlock(name: string, kind: number, source: string, depth: number): void {
    if (kind & (TABLE | HEADING | PRE | ROW)) this.abandonRow();
    this.endBlock(this.breaksRound(kind));
    if (kind === BLOCK) return;
    if (kind & HEADING) this.headingLevel = Number(name[1]);
    else if (kind & LIST) this.numbers.push(name === "ol" ? numberIn(source, "start", 1) : NaN);
    else if (kind & QUOTE) this.nest(this.isMarked ? "> " : "", false);
    else if (name === "li") {
      const number = this.numbers.length ? this.numbers[this.numbers.length - 1]++ : NaN;
      this.nest(number >= 0 ? `${number}. ` : "- ", true);
    } else if (kind & PRE) {
      // No row is held at this point, so its place is free.
      this.code = new CodeBlock(depth, this, this.isMarked, this.buffer.subarray(MAX_COLUMNS, ROW_BYTES));
      this.code.open(name, kind, source);
    } else if (kind & (TABLE | ROW_GROUP)) this.crossTableEdge(kind);
    else if (kind & ROW) this.row.open();
    else if (kind & CELL && this.row.isOpen) {
      if (!this.row.openCell(numberIn(source, "colspan", 1), numberIn(source, "rowspan", 1))) this.abandonRow();
    }
  }

  private closeBlock(name: string, kind: number): void {
    if (kind & LIST) this.numbers.pop();
    this.endBlock(this.breaksRound(kind));
    if (kind === BLOCK) return;
    if (kind & HEADING) this.headingLevel = 0;
    else if (kind & QUOTE || name === "li") {
      this.indent = this.outerIndents.pop() ?? "";
      if (this.indent.length < this.sharedIndent.length) this.sharedIndent = this.indent;
      this.bullet = "";
    } else if (kind & CELL) {
      if (this.row.isOpen && !this.row.endCell()) this.abandonRow();
    } else if (kind & ROW) this.endRow();
    else if (kind & (TABLE | ROW_GROUP)) this.crossTableEdge(kind);
  }

  private breaksRound(kind: number): number {
    return kind & (ITEM | ROW | ROW_GROUP | CELL) || (this.numbers.length && (kind & LIST || kind === BLOCK)) ? 1 : 2;
  }

  private nest(mark: string, isItem: boolean): void {
    const indent = this.indent;
    this.outerIndents.push(indent);
    if (isItem) this.bullet = this.isMarked ? indent + mark : "";
    else if (this.bullet && indent.length < MAX_INDENT) this.bullet += mark;
    if (this.isMarked && indent.length < MAX_INDENT) this.indent += isItem ? " ".repeat(mark.length) : mark;
  }

  private crossTableEdge(kind: number): void {
    this.row.forgetSpans();
    if (kind & TABLE) this.isInDataTable = false;
  }

  /** A row that holds headings, tables or long text is a page's layout, and its cells are written as paragraphs. */
  private abandonRow(isHeld = this.row.isOpen): void {
    if (!isHeld) return;
    if (this.row.hasText) {
      this.breaks = 2;
      this.isInDataTable = false;
    }
    this.row.writeAsBlocks(this, () => this.finishBlock(2));
  }

  private endRow(): void {
    const { row } = this;
    const wasHeld = row.isOpen;
    row.close();
    if (!wasHeld) return;
    if (!row.hasCells || (row.columns < 2 && !this.isInDataTable)) return this.abandonRow(wasHeld);
    this.breaks = this.isInDataTable ? 1 : 2;
    this.beginBlock(ROW);
    row.writeAsRow(this.blocks, this.isMarked);
    if (!this.isInDataTable && this.isMarked)
      this.blocks.write(`\n${this.indent}|${" --- |".repeat(row.columns)}`, MARKS);
    this.isInDataTable = true;
    this.finishBlock(1);
  }
}

function numberIn(source: string, name: string, otherwise: number): number {
  const value = attribute(source, name);
  return value === undefined ? otherwise : parseInt(clip(value, MAX_DIGITS));
}

/** A parenthesis in a URL would end the link somewhere else. */
function destination(url: string): string {
  return url.includes(")") || url.includes("(") ? `(<${url}>)` : `(${url})`;
}
