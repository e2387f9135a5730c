// Espressif's CSV format for NVS, in both directions.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { stringify } from "csv-stringify/sync";
import { quote } from "../modules/base/failure";
import { readBytes } from "./file";
import { NvsImage } from "./image";
import { checkUsable } from "./keys";
import { columnName, findTable, forEachRow, Table } from "./table";
import { integerValue, isIntegerType, plainValue, stringValue, Value } from "./value";

export const CSV_COLUMNS = ["key", "type", "encoding", "value"];

/** What a spreadsheet would run, or turn into a number without its sign. */
const FORMULA = /^[\t\r]|^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/;

/** A `data` or `file` row, which a table of devices can fill in anew. */
export interface Field {
  readonly namespace: string;
  readonly key: string;
  read(cell: string): Value;
}

export interface KeyFile {
  readonly image: NvsImage;
  readonly fields: Field[];
}

export function findKeyTable(text: string): Table | undefined {
  return findTable(text, (columns) => CSV_COLUMNS.every((name) => columns.map(columnName).includes(name)));
}

/** `folder` holds the CSV file. The firmware's keys in `ourNamespace` are checked. */
export function readKeyTable(table: Table, folder: string, ourNamespace: string): KeyFile {
  const image = new NvsImage();
  const fields: Field[] = [];
  const positions = CSV_COLUMNS.map((name) => table.columns.map(columnName).indexOf(name));
  let current: string | undefined;

  forEachRow(table, ({ cells }) => {
    const [rawKey, rawType, rawEncoding, rawValue] = unguard(positions.map((at) => cells[at] ?? ""));
    const [type, encoding] = [rawType, rawEncoding].map((cell) => cell.trim().toLowerCase());
    const key = rawKey.trim();
    if (type === "namespace") return image.declare((current = key));
    if (type !== "data" && type !== "file") throw new Error("The type must be namespace, data or file.");
    const namespace = current;
    if (namespace === undefined) throw new Error(`${quote(key)} needs a namespace row above it: app,namespace,,`);
    if (image.get(namespace, key)) throw new Error(`${quote(key)} is in the namespace ${quote(namespace)} twice.`);

    const read = (cell: string): Value => {
      const value = type === "file" ? fileValue(encoding, cell.trim(), folder) : cellValue(encoding, cell);
      if (namespace === ourNamespace) checkUsable({ key, value });
      return value;
    };
    const padded = rawType !== rawType.trim() || rawEncoding !== rawEncoding.trim();
    image.set(namespace, key, read(padded ? rawValue.trim() : rawValue));
    fields.push({ namespace, key, read });
  });
  return { image, fields };
}

/** Espressif's generator looks in the working folder; people expect the CSV file's. */
function fileValue(encoding: string, path: string, folder: string): Value {
  const bytes = readBytes(existsSync(path) ? path : resolve(folder, path));
  if (encoding === "binary") return { type: "blob", bytes };
  return encoding === "string" ? { type: "string", bytes } : cellValue(encoding, bytes.toString());
}

/** No message quotes a string or a blob, which may be a secret. */
function cellValue(encoding: string, text: string): Value {
  if (encoding === "string") return stringValue(text);
  if (encoding === "binary") return { type: "blob", bytes: Buffer.from(text) };
  const packed = text.replace(/\s/g, "");
  if (encoding === "hex2bin") {
    if (/[^\da-f]/i.test(packed) || packed.length % 2 !== 0) throw new Error("The value is not pairs of hex digits.");
    return { type: "blob", bytes: Buffer.from(packed, "hex") };
  }
  if (encoding === "base64") {
    const digits = packed.replace(/={1,2}$/, "");
    if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) throw new Error("The value is not base64.");
    return { type: "blob", bytes: Buffer.from(digits, "base64") };
  }
  if (!isIntegerType(encoding)) {
    throw new Error("The encoding must be u8 to u64, i8 to i64, string, hex2bin, base64 or binary.");
  }
  // "1.000" and "1,000" are 1 in one country and 1000 in another.
  const digits = /^([+-]?\d+|0x[\da-f]+)(\.00?)?$/i.exec(text.trim())?.[1];
  if (digits === undefined) throw new Error(`${quote(text)} is not a whole number in plain digits.`);
  return integerValue(encoding, BigInt(digits));
}

export function writeKeyTable(image: NvsImage): string {
  const rows = image.namespaces().flatMap((namespace) => [
    [namespace, "namespace", "", ""],
    ...image.items(namespace).map(({ key, value }) => {
      const plain = plainValue(value);
      if (plain.encoding || plain.type === "float" || plain.type === "double") {
        throw new Error(`The CSV format cannot hold the value of ${quote(`${namespace}/${key}`)}. Use --json.`);
      }
      return [key, "data", plain.type === "blob" ? "hex2bin" : plain.type, String(plain.value)];
    }),
  ]);
  const padded = rows.find(([name]) => name !== name.trim());
  if (padded) throw new Error(`The CSV format cannot hold the name ${quote(padded[0])}. Use --json.`);
  return stringify([CSV_COLUMNS, ...rows.map(guard)], { quoted_match: /^[#\s]|\s$|\r/ });
}

/**
 * An apostrophe in front keeps a cell text. The type and encoding get one too: that tells the row from one whose value
 * really starts with an apostrophe, and leaves no encoding under which another tool would store the apostrophe.
 */
function guard(row: string[]): string[] {
  const [key, type, encoding, value] = row;
  const isFormula = (cell: string): boolean => FORMULA.test(cell);
  if (!isFormula(key) && !(encoding === "string" && isFormula(value))) return row;
  const asText = (cell: string): string => (isFormula(cell) || cell.startsWith("'") ? `'${cell}` : cell);
  return [asText(key), `'${type}`, encoding && `'${encoding}`, asText(value)];
}

function unguard(row: string[]): string[] {
  return row[1].startsWith("'") ? row.map((cell) => cell.replace(/^'/, "")) : row;
}
