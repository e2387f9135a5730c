import { byteLength } from "../measure";
import { replaceEvery } from "./characters";
import { LINK_END } from "./line";

const MAX_ROW_BYTES = 2048;
const MAX_COLUMNS = 64;
const CELL_END = "\x03";
const BLOCK_END = "\x04";

/** A table row, held back while it may still turn out to be either data or a page's layout. */
export class Row {
  columns = 0;
  private text = "";
  private bytes = 0;
  private inCell = false;

  get tooBig(): boolean {
    return this.columns > MAX_COLUMNS || this.bytes > MAX_ROW_BYTES;
  }

  /** Whether it has any text, and all of that in cells. */
  get hasCells(): boolean {
    return !this.inCell && this.text.includes(BLOCK_END);
  }

  add(block: string): void {
    this.text += block + BLOCK_END;
    this.bytes += byteLength(block) + 1;
    this.inCell = true;
  }

  endCell(span: number): void {
    this.text += CELL_END.repeat(span);
    this.columns += span;
    this.inCell = false;
  }

  /** One at a time, as there may be a thousand. */
  takeBlock(): string | undefined {
    const end = this.text.indexOf(BLOCK_END);
    if (end < 0) return undefined;
    const block = this.text.slice(0, end).replaceAll(CELL_END, "");
    this.text = this.text.slice(end + 1);
    return block;
  }

  format(asMarkdown: boolean): string {
    const cells = this.text.split(CELL_END, this.columns).map((cell) => replaceEvery(cell, BLOCK_END, " ").trim());
    return asMarkdown ? `| ${cells.map(escapeBars).join(" | ")} |` : cells.join("\t");
  }
}

/** A bar ends a cell, even in a link's reference. */
function escapeBars(cell: string): string {
  if (!cell.includes("|")) return cell;
  const parts = cell.split(LINK_END);
  return parts.map((part, index) => replaceEvery(part, "|", index % 2 ? "%7C" : "\\|")).join(LINK_END);
}
