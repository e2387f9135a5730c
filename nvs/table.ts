// CSV as editors and spreadsheets save it.
import { CsvError, Info, Options, parse } from "csv-parse/sync";
import { messageOf, quote } from "../modules/base/failure";

export interface Row {
  readonly line: number;
  readonly cells: string[];
}

export interface Table {
  /** The header's cells, trimmed. */
  readonly columns: string[];
  readonly rows: Row[];
}

/** The right one is the one that gives a header. csv-parse's `delimiter_auto` throws on text that is not ASCII. */
const DELIMITERS = [",", ";", "\t", "|"];
const DIALECT: Options = { record_delimiter: ["\r\n", "\n"], relax_quotes: true };
const MARKDOWN_FENCE = "```";
const MAX_LISTED_FAULTS = 10;

/**
 * The table under the first line that `isHeader` accepts, whatever its delimiter. Titles above it are passed over.
 * With `hashHeader`, that line may start with `#`, as comments do.
 */
export function findTable(
  text: string,
  isHeader: (columns: string[]) => boolean,
  hashHeader = false,
): Table | undefined {
  // A file with bare line feeds may hold a carriage return in a value, and keeps it.
  const lines = /^[^\r\n]*\r/.test(text) ? text.split(/\r\n|\r|\n/) : text.split("\n");
  for (const [at, line] of lines.entries()) {
    if (line.startsWith("#") && !hashHeader) continue;
    for (const delimiter of DELIMITERS) {
      const columns = parseLine(line, delimiter, true).map((cell) => cell.trim());
      if (!isHeader(columns)) continue;
      checkTitles(lines.slice(0, at), delimiter, columns.filter(Boolean).length);
      if (line.startsWith("#")) checkComments(lines, at, delimiter);
      // Spaces belong to a value, unless the header shows that the columns were lined up with them.
      const trim = parseLine(line, delimiter, false).join() !== parseLine(line, delimiter, true).join();
      const rows = parseRows("\n".repeat(at + 1) + lines.slice(at + 1).join("\n"), delimiter, trim);
      const repeatsHeader = (row: Row): boolean => columns.every((name, index) => row.cells[index]?.trim() === name);
      return { columns, rows: rows.filter((row) => !repeatsHeader(row) && row.cells.join() !== MARKDOWN_FENCE) };
    }
  }
  return undefined;
}

/** The cells of one line; none if it is not CSV, as a title need not be. */
function parseLine(line: string, delimiter: string, trim: boolean): string[] {
  return parse(`${line}\n`, { ...DIALECT, delimiter, trim, skip_records_with_error: true })[0] ?? [];
}

/** A sorted sheet has rows above its header, and they must not go missing. */
function checkTitles(lines: string[], delimiter: string, width: number): void {
  const filled = (line: string): number => line.split(delimiter).filter((cell) => cell.trim() !== "").length;
  const at = lines.findIndex((line) => !line.startsWith("#") && filled(line) >= Math.min(3, Math.max(2, width)));
  if (at >= 0) throw new Error(`Line ${at + 1} is a row above the header. Move it down, or start it with #.`);
}

/** Under a first column of notes, `#2,kitchen` may be a row whose note is `#2`, and must not go missing. */
function checkComments(lines: string[], headerAt: number, delimiter: string): void {
  const isRowLike = (line: string): boolean =>
    line.startsWith("#") && line.split(delimiter).slice(1).join("").trim() !== "";
  const at = lines.findIndex((line, index) => index > headerAt && line !== lines[headerAt] && isRowLike(line));
  if (at < 0) return;
  throw new Error(`Line ${at + 1} starts with #, and could be a comment or a row. Remove the line, or the #.`);
}

function parseRows(text: string, delimiter: string, trim: boolean): Row[] {
  try {
    const records = parse(text, {
      ...DIALECT,
      delimiter,
      trim,
      comment: "#",
      comment_no_infix: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      info: true,
    }) as unknown as { record: string[]; info: Info }[];
    return records.map(({ record, info }) => ({ line: info.lines, cells: record }));
  } catch (error) {
    // The parser's own message may quote a cell, and a cell may be a password.
    if (!(error instanceof CsvError)) throw error;
    if (error.code === "CSV_QUOTE_NOT_CLOSED") throw new Error("A cell opens a quotation mark and never closes it.");
    throw new Error(`Line ${error.lines}: a quotation mark is out of place.`);
  }
}

/** A header cell, whatever its case and word separator. */
export function columnName(cell: string): string {
  return cell.toLowerCase().replace(/[\s_-]+/g, "");
}

/** Visits every row, then throws one error for all that failed. */
export function forEachRow({ columns, rows }: Table, visit: (row: Row) => void): void {
  const named = columns.filter(Boolean).map(columnName);
  const twice = named.find((name, at) => named.indexOf(name) !== at);
  if (twice) throw new Error(`The header has the column ${quote(twice)} twice.`);

  const faults: string[] = [];
  for (const row of rows) {
    try {
      if (row.cells.some((cell, at) => !columns[at] && cell.trim() !== "")) {
        throw new Error("A cell has no column. Put quotation marks round a value that holds the delimiter.");
      }
      visit(row);
    } catch (error) {
      faults.push(`Line ${row.line}: ${messageOf(error)}`);
    }
  }
  const unlisted = faults.length > MAX_LISTED_FAULTS ? ` And ${faults.length - MAX_LISTED_FAULTS} more.` : "";
  if (faults.length > 0) throw new Error(faults.slice(0, MAX_LISTED_FAULTS).join(" ") + unlisted);
}
