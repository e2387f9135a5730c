// The decoders of the WHATWG Encoding Standard for Chinese, Japanese and Korean.
import type { Charset } from "../../../base/ports";
import { character, INCOMPLETE, REPLACEMENT } from "../../../base/text/charset";
import { BIG5, EUC_KR, GBK, JIS0208, JIS0212, type Table, Tables } from "./tables";

const MALFORMED_BYTE = character(REPLACEMENT, 1);
const NO_POINTER = -1;
const HALF_WIDTH_KATAKANA = 0xff61;
const EURO = 0x20ac;
const LAST_BMP_POINTER = 39419;
const FIRST_ASTRAL_POINTER = 189000;

function within(byte: number, low: number, high: number): boolean {
  return byte >= low && byte <= high;
}

/** A last byte that makes no character is read again if it is ASCII, so that a stray byte cannot swallow a `<`. */
function sequence(tables: Tables, table: Table, pointer: number, lastByte: number | undefined, length = 2): number {
  if (lastByte === undefined) return INCOMPLETE;
  const code = tables.lookUp(table, pointer);
  return character(code, code === REPLACEMENT && lastByte < 0x80 ? length - 1 : length);
}

function readShiftJis(tables: Tables, bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const trail = bytes[at + 1];
  if (within(lead, 0xa1, 0xdf)) return character(HALF_WIDTH_KATAKANA + lead - 0xa1, 1);
  if (!within(lead, 0x81, 0x9f) && !within(lead, 0xe0, 0xfc)) return MALFORMED_BYTE;
  const pointer = (lead - (lead < 0xa0 ? 0x81 : 0xc1)) * 188 + trail - (trail < 0x7f ? 0x40 : 0x41);
  return sequence(tables, JIS0208, within(trail, 0x40, 0xfc) && trail !== 0x7f ? pointer : NO_POINTER, trail);
}

function eucPointer(lead: number, trail: number): number {
  return within(lead, 0xa1, 0xfe) && within(trail, 0xa1, 0xfe) ? (lead - 0xa1) * 94 + trail - 0xa1 : NO_POINTER;
}

function readEucJp(tables: Tables, bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const trail = bytes[at + 1];
  if (lead === 0x8e && within(trail, 0xa1, 0xdf)) return character(HALF_WIDTH_KATAKANA + trail - 0xa1, 2);
  if (lead === 0x8f && within(trail, 0xa1, 0xfe)) {
    return sequence(tables, JIS0212, eucPointer(trail, bytes[at + 2]), bytes[at + 2], 3);
  }
  if (!within(lead, 0x8e, 0x8f) && !within(lead, 0xa1, 0xfe)) return MALFORMED_BYTE;
  return sequence(tables, JIS0208, eucPointer(lead, trail), trail);
}

function readGbk(tables: Tables, bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const trail = bytes[at + 1];
  if (lead === 0x80) return character(EURO, 1);
  if (lead === 0xff) return MALFORMED_BYTE;
  if (within(trail, 0x30, 0x39)) return readFourBytes(tables, bytes, at);
  const pointer = (lead - 0x81) * 190 + trail - (trail < 0x7f ? 0x40 : 0x41);
  return sequence(tables, GBK, within(trail, 0x40, 0xfe) && trail !== 0x7f ? pointer : NO_POINTER, trail);
}

function readFourBytes(tables: Tables, bytes: Uint8Array, at: number): number {
  if (at + 4 > bytes.length) return INCOMPLETE;
  if (!within(bytes[at + 2], 0x81, 0xfe) || !within(bytes[at + 3], 0x30, 0x39)) return MALFORMED_BYTE;
  const high = (bytes[at] - 0x81) * 10 + bytes[at + 1] - 0x30;
  const pointer = high * 1260 + (bytes[at + 2] - 0x81) * 10 + bytes[at + 3] - 0x30;
  if (pointer > LAST_BMP_POINTER) {
    const code = 0x10000 + pointer - FIRST_ASTRAL_POINTER;
    return character(within(code, 0x10000, 0x10ffff) ? code : REPLACEMENT, 4);
  }
  return character(tables.lookUpRange(pointer), 4);
}

function readBig5(tables: Tables, bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const trail = bytes[at + 1];
  if (!within(lead, 0x81, 0xfe)) return MALFORMED_BYTE;
  const pointer = (lead - 0x81) * 157 + trail - (trail < 0x7f ? 0x40 : 0x62);
  return sequence(tables, BIG5, within(trail, 0x40, 0x7e) || within(trail, 0xa1, 0xfe) ? pointer : NO_POINTER, trail);
}

function readEucKr(tables: Tables, bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const trail = bytes[at + 1];
  if (!within(lead, 0x81, 0xfe)) return MALFORMED_BYTE;
  return sequence(tables, EUC_KR, within(trail, 0x41, 0xfe) ? (lead - 0x81) * 190 + trail - 0x41 : NO_POINTER, trail);
}

const READERS: ReadonlyMap<string, typeof readGbk> = Object.freeze(
  new Map([
    ["shift_jis", readShiftJis],
    ["euc-jp", readEucJp],
    ["gbk", readGbk],
    ["big5", readBig5],
    ["euc-kr", readEucKr],
  ]),
);

/** `loadTables` gives the bytes of data/east-asian-charsets.bin. */
export function eastAsianCharset(name: string, loadTables: () => Uint8Array): Charset | undefined {
  const read = READERS.get(name);
  if (!read) return undefined;
  const tables = new Tables(loadTables());
  return { extendsAscii: true, read: (bytes, at) => read(tables, bytes, at) };
}
