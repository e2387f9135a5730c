import { REPLACEMENT } from "../charset";

/** Tables are rows of text, which stays in flash. They are short because XS walks a string to index it. */
export const ROW_LENGTH = 48;

/** The code point at a pointer of one of the Encoding Standard's indexes. */
export function lookUp(table: readonly string[], pointer: number): number {
  const row = table[Math.floor(pointer / ROW_LENGTH)];
  if (!row) return REPLACEMENT;
  const column = pointer % ROW_LENGTH;
  // Some engines count a character past U+FFFF as two.
  return (row.length === ROW_LENGTH ? row.codePointAt(column) : Array.from(row)[column].codePointAt(0)) as number;
}
