import { replaceEach } from "../../base/text/replace";
import { TextList } from "../store/text-list";
import { type LineOutput, MARKS } from "./line";

export const ROW_BYTES = 4096;
export const MAX_COLUMNS = 64;
const MAX_COLUMN_SPAN = 16;
const MAX_ROW_SPAN = 255;

// The entries of a row that are no piece of a line.
const BLOCK_END = MARKS + 1;
const CELL_END = MARKS + 2;

const NOTHING = "";
const BAR = /\|/;

/** A table row, held back while it may still turn out to be either data or a page's layout. */
export class Row {
  isOpen = false;
  columns = 0;
  private readonly pieces: TextList;
  /** For each column, how many more rows a cell from above takes up. */
  private readonly covered: Uint8Array;
  private columnSpan = 1;
  hasText = false;
  private isInCell = false;

  constructor(buffer: Uint8Array) {
    this.covered = buffer.subarray(0, MAX_COLUMNS);
    this.pieces = new TextList(buffer.subarray(MAX_COLUMNS));
  }

  /** Whether it has any text, and all of that in cells. */
  get hasCells(): boolean {
    return this.hasText && !this.isInCell;
  }

  /** No cell spans from one table, or group of rows, into another. */
  forgetSpans(): void {
    this.covered.fill(0);
  }

  open(): void {
    this.isOpen = true;
    this.hasText = this.isInCell = false;
    this.columns = this.pieces.end = 0;
  }

  /** These return false when the row is too big to be held. */
  add(text: string, role: number): boolean {
    this.hasText = this.isInCell = true;
    return this.pieces.add(text, role);
  }

  endBlock(): boolean {
    return this.pieces.add(NOTHING, BLOCK_END);
  }

  /** A span that is no number is 1, and a row span of 0 means all the rows that follow. */
  openCell(columnSpan: number, rowSpan: number): boolean {
    const fits = this.skipCovered();
    this.columnSpan = Math.min(columnSpan > 1 ? columnSpan : 1, MAX_COLUMN_SPAN);
    const rows = rowSpan === 0 ? MAX_ROW_SPAN : Math.min(rowSpan > 1 ? rowSpan : 1, MAX_ROW_SPAN);
    this.covered.fill(rows, this.columns, this.columns + this.columnSpan);
    return fits;
  }

  endCell(): boolean {
    this.isInCell = false;
    for (let i = 0; i < this.columnSpan; i++) if (!this.addColumn()) return false;
    return true;
  }

  /** Called at the end of every row, held or not. */
  close(): void {
    if (this.isOpen) this.skipCovered();
    this.isOpen = false;
    const { covered } = this;
    for (let column = 0; column < MAX_COLUMNS; column++) if (covered[column]) covered[column]--;
  }

  writeAsRow(output: LineOutput, asMarkdown: boolean): void {
    const { pieces } = this;
    let separator = asMarkdown ? "| " : "";
    let isCellEmpty = true;
    for (let at = 0, column = 0; at < pieces.end; at = pieces.after(at)) {
      const role = pieces.tagAt(at);
      if (role === CELL_END) {
        const isLast = ++column === this.columns;
        separator = (isCellEmpty ? separator : "") + (asMarkdown ? (isLast ? " |" : " | ") : isLast ? "" : "\t");
        isCellEmpty = true;
      } else if (role === BLOCK_END) separator = " ";
      else {
        if (separator) output.write(separator, MARKS);
        output.write(asMarkdown ? escapeBars(pieces.textAt(at), role) : pieces.textAt(at), role);
        separator = "";
        isCellEmpty = false;
      }
    }
    output.write(separator, MARKS);
  }

  /** Lets go of the row, and writes its blocks one after another. The last may be unfinished. */
  writeAsBlocks(output: LineOutput, endBlock: () => void): void {
    const { pieces } = this;
    this.isOpen = false;
    for (let at = 0; at < pieces.end; at = pieces.after(at)) {
      const role = pieces.tagAt(at);
      if (role === BLOCK_END) endBlock();
      else if (role !== CELL_END) output.write(pieces.textAt(at), role);
    }
  }

  private skipCovered(): boolean {
    while (this.covered[this.columns] > 0) if (!this.addColumn()) return false;
    return true;
  }

  private addColumn(): boolean {
    if (this.columns === MAX_COLUMNS || !this.pieces.add(NOTHING, CELL_END)) return false;
    this.columns++;
    return true;
  }
}

/** A bar ends a cell, even in a link's URL. */
function escapeBars(text: string, role: number): string {
  return replaceEach(text, BAR, () => (role === MARKS && !text.includes("![") ? "%7C" : "\\|"));
}
