// A table with one row for each device becomes one image for each device.
import { resolve } from "node:path";
import { quote } from "../modules/base/failure";
import { Field, KeyFile } from "./csv";
import { Edit, EDITS, reviewFleet, Target } from "./edits";
import { encodeImage } from "./encode";
import { columnName, findTable, forEachRow, Table } from "./table";

export interface FleetOptions {
  /** What every device gets, unless its row says otherwise. */
  readonly base: KeyFile;
  readonly namespace: string;
  /** The folder that holds the table. */
  readonly folder: string;
  warn(message: string): void;
}

type Fill = (cell: string, target: Target) => void;

const NAME_COLUMN = "device";
/** `credential`, and for more of them `credential 2` or `credential telegram`. */
const CREDENTIAL_COLUMN = /^(add[ _-])?credential([ _-]?\d+|[ _-].+)?$/i;
const FILE_NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M} ._-]{0,59}$/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;
const SPREADSHEET_DAMAGE = /^(\d([.,]\d+)?E\+\d+|#(N\/A|[A-Z/0]+[!?]))$/;

export function findFleetTable(text: string): Table | undefined {
  const isHeader = (columns: string[]): boolean => columns.map(columnName).includes(NAME_COLUMN);
  // A first column of notes makes the header look like a comment.
  return findTable(text, isHeader) ?? findTable(text, isHeader, true);
}

/** File name → image. Throws, naming the bad rows, unless all are good. */
export function buildFleet(table: Table, options: FleetOptions): Map<string, Buffer> {
  const nameAt = table.columns.map(columnName).indexOf(NAME_COLUMN);
  // Sorted, so that the same settings give the same bytes whatever the order of the columns.
  const columns = table.columns
    .flatMap((title, at) => (at === nameAt || isNotes(title) ? [] : { at, ...findColumn(title, options) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const twice = columns.find(({ key }, at) => key === columns[at + 1]?.key)?.key;
  if (twice) throw new Error(`Two columns set ${quote(twice)}.`);

  const images = new Map<string, Buffer>();
  const lineOfName = new Map<string, number>();
  forEachRow(table, ({ line, cells }) => {
    const cellAt = (at: number): string => checkCell(table.columns[at], cells[at] ?? "");
    const name = fileName(cellAt(nameAt));
    // On Windows and macOS, names that differ only in case are one file.
    const earlier = lineOfName.get(name.toLowerCase());
    if (earlier) throw new Error(`Line ${earlier} makes ${quote(name)} too.`);
    lineOfName.set(name.toLowerCase(), line);

    const image = options.base.image.copy();
    const warn = (message: string): void => options.warn(`Line ${line}: ${message}`);
    for (const { at, fill } of columns) {
      const cell = cellAt(at);
      if (cell.trim() !== "") fill(cell, { image, namespace: options.namespace, warn });
    }
    reviewFleet({ image, namespace: options.namespace, warn });
    images.set(name, encodeImage(image));
  });
  if (images.size === 0) throw new Error("The table has no devices.");
  return images;
}

function isNotes(title: string): boolean {
  return title === "" || title.startsWith("#");
}

function checkCell(title: string, cell: string): string {
  if (!SPREADSHEET_DAMAGE.test(cell.trim())) return cell;
  throw new Error(`A spreadsheet has rounded or lost the ${quote(title)} cell. Format it as text.`);
}

/** An unknown column is refused: it may be a misspelt `block`. */
function findColumn(title: string, { base, namespace, folder }: FleetOptions): { key: string; fill: Fill } {
  const settable = EDITS.filter((edit): edit is Edit & { key: string } => edit.key !== undefined);
  const edit = settable.find(({ option, key }) => [option, key].map(columnName).includes(columnName(title)));
  if (edit) {
    const input = (cell: string): string => (edit.argument === "file" ? resolve(folder, cell.trim()) : cell);
    return { key: `${namespace}/${edit.key}`, fill: (cell, target) => edit.prepare(input(cell))(target) };
  }

  const pathOf = (field: Field): string => `${field.namespace}/${field.key}`;
  const fields = base.fields.filter((field) => title === field.key || title === pathOf(field));
  if (fields.length > 1) throw new Error(`The column ${quote(title)} could be ${fields.map(pathOf).join(" or ")}.`);
  if (fields.length === 0 && CREDENTIAL_COLUMN.test(title.trim())) {
    const adding = EDITS.find(({ option }) => option === "add-credential") as Edit;
    return { key: columnName(title), fill: (cell, target) => adding.prepare(cell.trim())(target) };
  }
  if (fields.length === 0) {
    const known = settable.map(({ option }) => option).join(", ");
    throw new Error(
      `The column ${quote(title)} is not ${known}, credential or a key of --base. Start it with # if it holds notes.`,
    );
  }
  const [field] = fields;
  return { key: pathOf(field), fill: (cell, { image }) => image.set(field.namespace, field.key, field.read(cell)) };
}

/** A name holds no separator and starts with no dot, so its file stays in the output folder. */
function fileName(cell: string): string {
  // A MAC address is a common name, and a colon is not allowed on Windows.
  const name = cell
    .trim()
    .normalize()
    .replaceAll(":", "-")
    .replace(/\.bin$/i, "");
  if (name === "") throw new Error("The device has no name.");
  if (!FILE_NAME.test(name) || WINDOWS_DEVICE.test(name)) {
    throw new Error(`${quote(cell)} cannot name a file: use up to 60 letters, digits, spaces and . _ - (not first).`);
  }
  return `${name}.bin`;
}
