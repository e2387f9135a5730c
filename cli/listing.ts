// Images and changes to them, as text.
import { messageOf } from "../modules/base/failure";
import { formatCredential, parseCredential } from "../modules/credentials/credential";
import { CREDENTIAL_KEYS } from "../modules/credentials/store";
import { MAX_LIST_CHARS } from "../modules/policy/list";
import { Item, NvsImage } from "../nvs/image";
import { isList, isSecret } from "../nvs/keys";
import { plainValue, textOf } from "../nvs/value";
import { printable } from "./io";

const MAX_SHOWN_CHARS = 64;

/** One line for each key, with secrets masked. */
export function listImage(image: NvsImage): string {
  const items = image.namespaces().flatMap((namespace) => image.items(namespace));
  if (items.length === 0) return "No keys.\n";
  return columns(items.map((item) => [pathOf(item), item.value.type, describe(item)]));
}

/** What differs, and how full the lists of `namespace` are. */
export function listChanges(before: NvsImage, after: NvsImage, namespace: string): string {
  const rows: string[][] = [];
  let others = 0;
  for (const item of after.items()) {
    if (!before.holds(item)) rows.push(["set", pathOf(item), describe(item)]);
    else if (item.namespace === namespace && isList(item.key)) rows.push(["kept", pathOf(item), describe(item)]);
    else others++;
  }
  for (const item of before.items()) if (!after.get(item.namespace, item.key)) rows.push(["removed", pathOf(item), ""]);
  if (others > 0) rows.push(["kept", `${others} other ${others === 1 ? "key" : "keys"}`, ""]);
  return columns(rows);
}

/** Every value in full, for JSON. */
export function plainImage(image: NvsImage): object {
  const keysOf = (namespace: string): object =>
    Object.fromEntries(image.items(namespace).map(({ key, value }) => [key, plainValue(value)]));
  return Object.fromEntries(image.namespaces().map((name) => [name, keysOf(name)]));
}

function pathOf({ namespace, key }: Item): string {
  return `${namespace}/${key}`;
}

function describe(item: Item): string {
  const { type, bytes } = item.value;
  const text = textOf(item.value);
  if (text !== undefined && isList(item.key)) {
    return `${JSON.stringify(text)} (${text.length} of ${MAX_LIST_CHARS} characters)`;
  }
  if (text && CREDENTIAL_KEYS.includes(item.key)) return describeCredential(text);
  // A blob's name says little about it: ESP-IDF keeps the Wi-Fi password in `sta.apinfo` too.
  if (type === "blob" || (type === "string" && text === undefined)) return `(${bytes.length} bytes)`;
  if (isSecret(item)) return "********";
  if (text === undefined) return String(plainValue(item.value).value);
  if (text.length <= MAX_SHOWN_CHARS) return JSON.stringify(text);
  return `${JSON.stringify(text.slice(0, MAX_SHOWN_CHARS))}... (${bytes.length} bytes)`;
}

function describeCredential(text: string): string {
  try {
    const credential = parseCredential(text);
    return formatCredential({
      ...credential,
      refresh_token: credential.refresh_token && "********",
      secret: credential.secret && "********",
    });
  } catch (error) {
    return `******** (never sent: ${messageOf(error)})`;
  }
}

function columns(rows: string[][]): string {
  const safe = rows.map((row) => row.map((cell) => printable(cell).replaceAll("\n", "\\n")));
  const widths = [0, 1].map((at) => safe.reduce((most, row) => Math.max(most, row[at].length), 0));
  const line = (row: string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ");
  return safe.map((row) => `${line(row).trimEnd()}\n`).join("");
}
