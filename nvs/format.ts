// The layout of an ESP-IDF NVS partition. A page is a header, two state bits for each entry, and the entries.
// An item is one entry, followed by more that hold its bytes if it is a string or a blob.

export const PAGE_BYTES = 4096;
export const ENTRY_BYTES = 32;
export const PAGE_ENTRIES = 126;
export const ERASED_BYTE = 0xff;

export const DEFAULT_IMAGE_BYTES = 0x6000;
/** ESP-IDF mounts a smaller partition read-only. */
export const MIN_IMAGE_BYTES = 0x3000;
/** The largest flash chip of the ESP32 family. */
export const MAX_IMAGE_BYTES = 128 * 1024 * 1024;

export const MAX_NAME_BYTES = 15;
export const MAX_NAMESPACES = 254;
/** An item stays on one page; only a version 2 blob is cut into chunks. */
export const MAX_ITEM_BYTES = (PAGE_ENTRIES - 1) * ENTRY_BYTES;
export const MAX_CHUNKS = 127;

/** Offsets in a page. */
export const PAGE = { state: 0, sequence: 4, version: 8, crc: 28, entryStates: 32, entries: 64 } as const;
/** Offsets in an item's first entry. From `data` on, their meaning depends on the type. */
export const ENTRY = {
  namespace: 0,
  type: 1,
  span: 2,
  chunk: 3,
  crc: 4,
  key: 8,
  data: 24,
  dataCrc: 28,
  chunkCount: 28,
  firstChunk: 29,
} as const;

export const PAGE_STATE = { active: 0xfffffffe, full: 0xfffffffc, freeing: 0xfffffff8 } as const;
export const ENTRY_STATE = { empty: 0b11, written: 0b10, erased: 0b00 } as const;
export const VERSION_BYTE = { 1: 0xff, 2: 0xfe } as const;
export type Version = keyof typeof VERSION_BYTE;

/** The items of this namespace give the others their names. */
export const NAMES_NAMESPACE = 0;

/** The types that fit in an entry. The low four bits of a code are the width in bytes. */
export const NUMBER_CODE = {
  u8: 0x01,
  i8: 0x11,
  u16: 0x02,
  i16: 0x12,
  u32: 0x04,
  i32: 0x14,
  u64: 0x08,
  i64: 0x18,
  float: 0x24,
  double: 0x28,
} as const;
export type NumberType = keyof typeof NUMBER_CODE;
export const TYPE_CODE = { string: 0x21, wholeBlob: 0x41, blobChunk: 0x42, blobIndex: 0x48 } as const;

export function widthOf(type: NumberType): number {
  return NUMBER_CODE[type] & 0x0f;
}

/** The entries that an item with this many bytes takes. */
export function spanOf(dataBytes: number): number {
  return 1 + Math.ceil(dataBytes / ENTRY_BYTES);
}

export function entryOffset(index: number): number {
  return PAGE.entries + index * ENTRY_BYTES;
}

export function entryState(page: Buffer, index: number): number {
  return (page[PAGE.entryStates + (index >> 2)] >> ((index & 3) * 2)) & 0b11;
}

export function setEntryState(page: Buffer, index: number, state: number): void {
  const at = PAGE.entryStates + (index >> 2);
  const shift = (index & 3) * 2;
  page[at] = (page[at] & ~(0b11 << shift)) | (state << shift);
}

/** CRC-32 with a register that starts at zero. (`zlib.crc32` is missing before Node 20.15.) */
export function crc32(bytes: Uint8Array): number {
  let register = 0;
  for (const byte of bytes) {
    register ^= byte;
    for (let bit = 0; bit < 8; bit++) register = (register >>> 1) ^ (register & 1 ? 0xedb88320 : 0);
  }
  return ~register >>> 0;
}

export function pageCrc(page: Buffer): number {
  return crc32(page.subarray(PAGE.sequence, PAGE.crc));
}

export function entryCrc(entry: Buffer): number {
  return crc32(Buffer.concat([entry.subarray(0, ENTRY.crc), entry.subarray(ENTRY.key, ENTRY_BYTES)]));
}

export function isBlank(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === ERASED_BYTE);
}

export function hex(number: number): string {
  return `0x${number.toString(16)}`;
}
