// The format of east-asian-charsets.bin, which stays in flash. It is little-endian 16-bit words:
// an index with the end of each row, counted in words from the end of the index, and then the rows.
// core/charset/charset-row.h has a row's format.
import { native } from "../../../base/core/native";
import { REPLACEMENT } from "../../../base/text/charset";

export const ROW_CELLS = 32;

const rowAt = native<(bytes: Uint8Array, from: number, count: number, cell: number) => number>("core_charsetRowAt");

/** One of the Encoding Standard's indexes, as a range of rows. */
export interface Table {
  readonly firstRow: number;
  readonly endRow: number;
}

function after(before: Table | undefined, pointers: number): Table {
  const firstRow = before?.endRow ?? 0;
  return Object.freeze({ firstRow, endRow: firstRow + Math.ceil(pointers / ROW_CELLS) });
}

export const JIS0208 = after(undefined, 60 * 188);
export const JIS0212 = after(JIS0208, 94 * 94);
export const GBK = after(JIS0212, 126 * 190);
export const BIG5 = after(GBK, 126 * 157);
export const EUC_KR = after(BIG5, 126 * 190);
/** The last row has pairs of a pointer and its code point, from which GB18030's four-byte sequences count on. */
const GB18030_ROW = EUC_KR.endRow;
const INDEX_WORDS = GB18030_ROW + 1;

export class Tables {
  constructor(private readonly bytes: Uint8Array) {}

  /** The code point at a pointer, or U+FFFD. */
  lookUp({ firstRow, endRow }: Table, pointer: number): number {
    const row = firstRow + Math.floor(pointer / ROW_CELLS);
    if (pointer < 0 || row >= endRow) return REPLACEMENT;
    const start = this.startOf(row);
    return rowAt(this.bytes, 2 * start, 2 * (this.startOf(row + 1) - start), pointer % ROW_CELLS) || REPLACEMENT;
  }

  /** The code point of one of GB18030's four-byte sequences below U+10000. */
  lookUpRange(pointer: number): number {
    const end = this.startOf(GB18030_ROW + 1);
    let at = this.startOf(GB18030_ROW);
    while (at + 2 < end && this.word(at + 2) <= pointer) at += 2;
    return this.word(at + 1) + pointer - this.word(at);
  }

  private startOf(row: number): number {
    return INDEX_WORDS + (row && this.word(row - 1));
  }

  private word(at: number): number {
    return this.bytes[2 * at] | (this.bytes[2 * at + 1] << 8);
  }
}
