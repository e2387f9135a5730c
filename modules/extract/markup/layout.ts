import { attribute, isHidden } from "./attributes";
import { clip, exceeds, excerpt, Excerpt, trimEnd } from "./characters";
import {
  ANCHOR,
  BLOCK,
  CELL,
  CODE,
  EMPHASIS,
  HEADING,
  ITEM,
  LIST,
  PRE,
  QUOTE,
  ROW,
  ROW_GROUP,
  STRONG,
  TABLE,
} from "./elements";
import { decodeEntities } from "./entities";
import { IMAGE, Line, LINK_END, LINK_START } from "./line";
import { References } from "./references";
import { Row } from "./row";
import type { Visitor } from "./tree";

/** Takes a page block by block. */
export interface Blocks {
  /**
   * `gap` is what goes between this block and the one before, empty when a long block continues. `text` has its links
   * unresolved. `kind` is HEADING, PRE, ROW or 0.
   */
  block(gap: string, text: string, kind: number): void;
  titled(title: string): void;
  finish(): void;
}

/** Plain text; Markdown without emphasis or images; all of it. */
export type Style = "text" | "lean" | "markdown";

/** A longer block is passed on in parts. One that is in a link or a cell may be twice as long first. */
const MAX_BLOCK = 512;
const MAX_INDENT = 16;
const MAX_TITLE = 200;
const MAX_SPAN = 16;

/** Lays a page out as paragraphs, headings, list items, table rows and code. */
export class Layout implements Visitor {
  readonly done = false;
  private readonly line = new Line();
  private readonly marked: boolean;
  private title: Excerpt | undefined;
  private hasTitle = false;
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
  private heading = "";
  private preDepth = -1;
  private fence = "";
  private language = "";
  private row: Row | undefined;
  private span = 1;
  private inDataTable = false;

  constructor(
    private readonly blocks: Blocks,
    private readonly style: Style,
    private readonly references: References,
  ) {
    this.marked = style !== "text";
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (name === "title" && !this.hasTitle) {
      this.title = new Excerpt(MAX_TITLE);
      return (this.hasTitle = true);
    }
    if (isHidden(name, kind, source)) return false;
    if (this.preDepth >= 0) this.openInPre(name, kind, source);
    else if (kind & BLOCK) this.openBlock(name, kind, source, depth);
    else if (name === "br" && this.heading) this.line.space = true;
    else if (name === "br") this.endBlock(this.line.text || this.breaks === 0 ? 1 : 2);
    else if (kind && this.marked) this.openInline(name, kind, source, depth);
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    if (this.preDepth >= 0) {
      if (depth === this.preDepth) this.endPre();
    } else if (kind & BLOCK) this.closeBlock(name, kind);
    else if (kind & (ANCHOR | CODE | STRONG | EMPHASIS)) this.line.close(depth);
    if (name === "title" && this.title) {
      this.blocks.titled(this.title.text);
      this.title = undefined;
    }
  }

  text(text: string): void {
    const line = this.line;
    if (this.title) return this.title.add(decodeEntities(text));
    if (this.preDepth >= 0) line.text += text.includes("&") ? decodeEntities(text) : text;
    else if (!line.add(text)) return;
    if (line.text.length > MAX_BLOCK) this.spill();
  }

  end(): void {
    this.endBlock(2);
    this.blocks.finish();
  }

  private openInline(name: string, kind: number, source: string, depth: number): void {
    const line = this.line;
    if (kind & ANCHOR) {
      const reference = attribute(source, "href");
      if (reference) line.open(depth, LINK_START, LINK_END + reference + LINK_END);
    } else if (kind & CODE) line.open(depth, "`", "`");
    else if (name === "base") this.references.rebase(source);
    else if (this.style !== "markdown") return;
    else if (kind & STRONG) line.open(depth, "**", "**");
    else if (kind & EMPHASIS) line.open(depth, "*", "*");
    else if (name === "img") {
      const label = excerpt(attribute(source, "alt"), MAX_TITLE);
      if (label) line.append(IMAGE + label + IMAGE + (References.ofImage(source) ?? "") + IMAGE);
      this.spill();
    }
  }

  private openBlock(name: string, kind: number, source: string, depth: number): void {
    if (kind & (TABLE | HEADING | PRE | ROW)) this.abandonRow();
    this.endBlock(this.breaksRound(kind));
    if (kind === BLOCK) return;
    if (kind & HEADING) this.heading = this.marked ? `${"#".repeat(Number(name[1]))} ` : "";
    else if (kind & LIST) this.numbers.push(name === "ol" ? parseInt(clip(attribute(source, "start") ?? "1", 9)) : NaN);
    else if (kind & QUOTE) this.nest(this.marked ? "> " : "", false);
    else if (name === "li") {
      const number = this.numbers.length ? this.numbers[this.numbers.length - 1]++ : NaN;
      this.nest(number >= 0 ? `${number}. ` : "- ", true);
    } else if (kind & PRE) {
      this.preDepth = depth;
      this.openInPre(name, CODE, source);
    } else if (kind & TABLE) this.inDataTable = false;
    else if (kind & ROW) this.row = new Row();
    else if (kind & CELL) this.span = Math.min(parseInt(attribute(source, "colspan") ?? "") || 1, MAX_SPAN);
  }

  private closeBlock(name: string, kind: number): void {
    if (kind & LIST) this.numbers.pop();
    this.endBlock(this.breaksRound(kind));
    if (kind === BLOCK) return;
    if (kind & HEADING) this.heading = "";
    else if (kind & QUOTE || name === "li") {
      this.indent = this.outerIndents.pop() ?? "";
      if (this.indent.length < this.sharedIndent.length) this.sharedIndent = this.indent;
      this.bullet = "";
    } else if (kind & CELL) {
      this.row?.endCell(Math.max(this.span, 1));
      if (this.row?.tooBig) this.abandonRow();
    } else if (kind & ROW) this.endRow();
    else if (kind & TABLE) this.inDataTable = false;
  }

  private breaksRound(kind: number): number {
    return kind & (ITEM | ROW | ROW_GROUP | CELL) || (this.numbers.length && (kind & LIST || kind === BLOCK)) ? 1 : 2;
  }

  private nest(mark: string, isItem: boolean): void {
    const indent = this.indent;
    this.outerIndents.push(indent);
    if (isItem) this.bullet = this.marked ? indent + mark : "";
    else if (this.bullet && indent.length < MAX_INDENT) this.bullet += mark;
    if (this.marked && indent.length < MAX_INDENT) this.indent += isItem ? " ".repeat(mark.length) : mark;
  }

  endBlock(breaks: number): void {
    if (this.line.text) {
      const text = this.line.take();
      if (this.row) this.row.add(text.trimStart());
      else this.write(this.breaks ? text.trimStart() : text, this.heading ? HEADING : 0);
      if (this.row?.tooBig) this.abandonRow();
    }
    if (breaks > this.breaks) this.breaks = breaks;
  }

  private spill(): void {
    if (!exceeds(this.line.text, this.row || this.line.inSpan ? 2 * MAX_BLOCK : MAX_BLOCK)) return;
    if (this.preDepth >= 0) return this.writePre(this.line.take());
    this.abandonRow();
    this.endBlock(0);
  }

  private write(text: string, kind: number): void {
    const breaks = this.breaks;
    // Code is never indented: that could make a block many times longer, and it is copied more easily as it is.
    if (breaks && kind !== PRE) text = (this.bullet || this.indent) + this.heading + text;
    this.blocks.block(
      breaks > 1 ? `\n${this.sharedIndent && trimEnd(this.sharedIndent)}\n` : breaks ? "\n" : "",
      text,
      kind,
    );
    this.breaks = 0;
    this.bullet = "";
    this.sharedIndent = this.indent;
  }

  /** A row that holds headings, tables or long text is a page's layout, and its cells are written as paragraphs. */
  private abandonRow(): void {
    const row = this.row;
    if (!row) return;
    this.row = undefined;
    for (let block; (block = row.takeBlock());) {
      this.breaks = 2;
      this.write(block, 0);
      this.breaks = 2;
      this.inDataTable = false;
    }
  }

  private endRow(): void {
    const row = this.row;
    if (!row?.hasCells || (row.columns < 2 && !this.inDataTable)) return this.abandonRow();
    this.row = undefined;
    let text = row.format(this.marked);
    if (!this.inDataTable && this.marked) text += `\n${this.indent}|${" --- |".repeat(row.columns)}`;
    this.breaks = this.inDataTable ? 1 : 2;
    this.inDataTable = true;
    this.write(text, ROW);
    this.breaks = 1;
  }

  private openInPre(name: string, kind: number, source: string): void {
    const { text } = this.line;
    if (name === "br" || (kind & BLOCK && text && !text.endsWith("\n"))) this.text("\n");
    const language = kind & CODE && attribute(source, "class")?.split("language-", 2)[1];
    if (language) this.language = excerpt(language, 16).split(" ", 1)[0].replaceAll("`", "");
  }

  private writePre(text: string): void {
    if (this.breaks) {
      if (text[0] === "\n") text = text.slice(1);
      if (this.marked) {
        this.fence = text.includes("```") ? "~~~~" : "```";
        text = `${this.fence}${this.language}\n${text}`;
      }
    }
    this.write(text, PRE);
  }

  private endPre(): void {
    const text = trimEnd(this.line.take());
    if (text) this.writePre(text);
    if (this.fence) this.writePre(`\n${this.fence}`);
    this.fence = this.language = "";
    this.preDepth = -1;
    this.breaks = 2;
  }
}
