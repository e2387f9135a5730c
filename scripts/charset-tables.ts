// Writes the tables of modules/read/charsets: `npm run tables`. They come from Node's TextDecoder. Python's codecs fill in
// what the Encoding Standard has and Node lacks: ISO-8859-16, the Hangul of windows-949, and Big5's Hong Kong characters.
import { writeFileSync } from "node:fs";
import { REPLACEMENT } from "../modules/base/text/charset";
import { packRow } from "./charset-row";
import { literal, python, writeModule } from "./generated";

/** As in core/charset/charset-tables.c. */
const ROW_CELLS = 32;
const GAP = "\ufffd";
const UNASSIGNED = /^[\ue000-\uf8ff\ufffd]$/;

const SINGLE_BYTE = [
  ...[2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`),
  ...[874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258].map((page) => `windows-${page}`),
  ...["ibm866", "koi8-r", "koi8-u", "macintosh", "x-mac-cyrillic"],
];

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function pairs(leads: number[], trails: number[]): number[][] {
  return leads.flatMap((lead) => trails.map((trail) => [lead, trail]));
}

function oneCharacter(text: string): string {
  return [...text].length === 1 && !UNASSIGNED.test(text) ? text : GAP;
}

function fromNode(label: string, sequences: number[][]): string[] {
  const decoder = new TextDecoder(label);
  // Some releases of Node take a short cut for windows-1252 that is wrong, unless they stream.
  const decode = (bytes: number[]): string =>
    decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
  return sequences.map(decode).map(oneCharacter);
}

function fromPython(codec: string, sequences: number[][]): string[] {
  return python<string[]>(`[bytes(it).decode("${codec}", "replace") for it in given]`, sequences).map(oneCharacter);
}

function fromBoth(label: string, codec: string, sequences: number[][]): string[] {
  const spare = fromPython(codec, sequences);
  return fromNode(label, sequences).map((character, index) => (character === GAP ? spare[index] : character));
}

function upperHalf(name: string): string {
  const bytes = range(0x80, 0xff).map((byte) => [byte]);
  return literal((name === "iso-8859-16" ? fromPython(name, bytes) : fromNode(name, bytes)).join(""));
}

function chunks<Item>(items: Item[], size: number): Item[][] {
  return range(0, Math.ceil(items.length / size) - 1).map((index) => items.slice(index * size, (index + 1) * size));
}

function row(characters: string[]): number[] {
  const codes = range(0, ROW_CELLS - 1).map((cell) => (characters[cell] ?? GAP).codePointAt(0) as number);
  return packRow(codes.map((code) => (code === REPLACEMENT ? 0 : code)));
}

function writeRows(path: string, rows: number[][]): void {
  let end = 0;
  const words = [...rows.map(({ length }) => (end += length)), ...rows.flat()];
  const file = Buffer.alloc(2 * words.length);
  words.forEach((word, at) => file.writeUInt16LE(word, 2 * at));
  writeFileSync(path, file);
}

/** GB18030's four-byte sequences below U+10000 run in step with Unicode, but for some jumps. */
function gb18030Jumps(): number[] {
  const halves = pairs(range(0x81, 0xfe), range(0x30, 0x39));
  const decoder = new TextDecoder("gb18030");
  const jumps: number[] = [];
  for (let pointer = 0, shift = NaN; pointer <= 39419; pointer++) {
    const bytes = [...halves[Math.floor(pointer / halves.length)], ...halves[pointer % halves.length]];
    const code = decoder.decode(Uint8Array.from(bytes)).charCodeAt(0);
    if (code - pointer !== shift) jumps.push(pointer, code);
    shift = code - pointer;
  }
  return jumps;
}

const leads = range(0x81, 0xfe);
const euc = range(0xa1, 0xfe);
const shiftJis = pairs([...range(0x81, 0x9f), ...range(0xe0, 0xfc)], [...range(0x40, 0x7e), ...range(0x80, 0xfc)]);
const jis0212 = pairs(euc, euc).map((pair) => [0x8f, ...pair]);

writeModule("modules/read/charsets/single-byte-tables.ts", [
  `/** The characters of the bytes from 0x80 up. */
  export const UPPER_HALVES: ReadonlyMap<string, string> = Object.freeze(
    new Map([${SINGLE_BYTE.map((name) => `["${name}", ${upperHalf(name)}]`).join(",")}]));`,
]);
// In the order of core/charset/charset-tables.h.
const tables = [
  fromNode("shift_jis", shiftJis),
  fromNode("euc-jp", jis0212),
  fromNode("gb18030", pairs(leads, [...range(0x40, 0x7e), ...range(0x80, 0xfe)])),
  fromBoth("big5", "big5hkscs", pairs(leads, [...range(0x40, 0x7e), ...euc])),
  fromBoth("euc-kr", "cp949", pairs(leads, range(0x41, 0xfe))),
];
writeRows("modules/read/charsets/east-asian/data/east-asian-charsets.bin", [
  ...tables.flatMap((table) => chunks(table, ROW_CELLS).map(row)),
  gb18030Jumps(),
]);
