// Finds the intact items of a partition, and tells the traces of a power cut from damage.
import { isUtf8 } from "node:buffer";
import { quote } from "../modules/base/failure";
import * as nvs from "./format";
import { ENTRY, ENTRY_BYTES, ENTRY_STATE, PAGE, PAGE_BYTES, PAGE_ENTRIES, TYPE_CODE } from "./format";

export interface RawItem {
  readonly key: string;
  readonly entry: Buffer;
  /** The bytes of a string, blob or chunk; empty for the other types. */
  readonly data: Buffer;
}

export interface Scan {
  /** Oldest first. */
  readonly items: RawItem[];
  readonly version: nvs.Version;
  /** What an interrupted write left behind. The device drops it too, and no finished write is lost. */
  readonly leftovers: string[];
  /** What cannot be read, and may have been a key. */
  readonly damage: string[];
}

const PAGE_STATES: number[] = Object.values(nvs.PAGE_STATE);
const TYPES_WITH_DATA: number[] = [TYPE_CODE.string, TYPE_CODE.wholeBlob, TYPE_CODE.blobChunk];

/** Throws when the bytes as a whole are not plain NVS. */
export function scanImage(bytes: Buffer): Scan {
  if (bytes.length === 0 || bytes.length % PAGE_BYTES !== 0) {
    throw new Error(`It is not an NVS image, or is cut short: ${bytes.length} bytes do not make 4096-byte pages.`);
  }
  const pages: { page: Buffer; number: number }[] = [];
  const leftovers: string[] = [];
  const damage: string[] = [];
  for (let number = 0; number * PAGE_BYTES < bytes.length; number++) {
    const page = bytes.subarray(number * PAGE_BYTES, (number + 1) * PAGE_BYTES);
    if (hasHeader(page)) pages.push({ page, number });
    else if (isHalfStarted(page)) leftovers.push(`the header of page ${number} is half-written`);
    else if (!nvs.isBlank(page)) damage.push(`page ${number} has no valid header`);
  }
  if (pages.length === 0 && damage.length > 0) {
    throw new Error("It is not an NVS image, or is damaged throughout: no page has a valid header.");
  }
  const versions = pages.map(({ page }) => page[PAGE.version]);
  if (versions.some((byte) => byte < nvs.VERSION_BYTE[2])) throw new Error("Its NVS format is newer than version 2.");
  const version = pages.length > 0 && !versions.includes(nvs.VERSION_BYTE[2]) ? 1 : 2;

  const scan: Scan = { items: [], version, leftovers, damage };
  const headerFaults = damage.length;
  pages.sort((a, b) => a.page.readUInt32LE(PAGE.sequence) - b.page.readUInt32LE(PAGE.sequence));
  for (const { page, number } of pages) scanPage(page, number, scan);
  // NVS encryption covers the entries and leaves the rest of a page readable.
  if (scan.items.length === 0 && damage.length > headerFaults) {
    throw new Error("It is encrypted, or damaged throughout: its pages are NVS, but no entry can be read.");
  }
  return scan;
}

function hasHeader(page: Buffer): boolean {
  return PAGE_STATES.includes(page.readUInt32LE(PAGE.state)) && page.readUInt32LE(PAGE.crc) === nvs.pageCrc(page);
}

function isHalfStarted(page: Buffer): boolean {
  return page.readUInt32LE(PAGE.state) === nvs.PAGE_STATE.active && nvs.isBlank(page.subarray(PAGE.entryStates));
}

function scanPage(page: Buffer, number: number, { items, leftovers, damage }: Scan): void {
  const states = Array.from({ length: PAGE_ENTRIES }, (_, index) => nvs.entryState(page, index));
  // Entries are filled in order, so only the last write to a page can have been cut off.
  const isLastWrite = (end: number): boolean => states.slice(end).every((state) => state === ENTRY_STATE.empty);

  for (let index = 0, span; index < PAGE_ENTRIES; index += span) {
    span = 1;
    const where = `page ${number}, entry ${index}`;
    const entry = page.subarray(nvs.entryOffset(index), nvs.entryOffset(index) + ENTRY_BYTES);
    if (states[index] === ENTRY_STATE.erased) continue;
    if (states[index] === ENTRY_STATE.empty) {
      if (nvs.isBlank(entry)) continue;
      if (isLastWrite(index)) return void leftovers.push(`${where} is half-written`);
    }
    const head = states[index] === ENTRY_STATE.written ? readHead(entry, PAGE_ENTRIES - index) : undefined;
    if (!head) {
      damage.push(`${where} cannot be read`);
      continue;
    }

    span = entry[ENTRY.span];
    const what = `${quote(head.key)} (${where})`;
    const dataStates = states.slice(index + 1, index + span);
    const data = page.subarray(nvs.entryOffset(index + 1), nvs.entryOffset(index + 1) + head.dataBytes);
    if (dataStates.includes(ENTRY_STATE.empty) && isLastWrite(index + span)) {
      return void leftovers.push(`${what} is half-written`);
    }
    // An item is erased from its last entry backwards.
    if (dataStates.at(-1) === ENTRY_STATE.erased) leftovers.push(`${what} is half-erased`);
    else if (dataStates.some((state) => state !== ENTRY_STATE.written)) damage.push(`${what} has lost an entry`);
    else if (span > 1 && nvs.crc32(data) !== entry.readUInt32LE(ENTRY.dataCrc)) damage.push(`${what} fails its CRC`);
    else items.push({ key: head.key, entry, data });
  }
}

function readHead(entry: Buffer, entriesLeft: number): { key: string; dataBytes: number } | undefined {
  if (entry.readUInt32LE(ENTRY.crc) !== nvs.entryCrc(entry)) return undefined;
  const dataBytes = TYPES_WITH_DATA.includes(entry[ENTRY.type]) ? entry.readUInt16LE(ENTRY.data) : 0;
  if (entry[ENTRY.span] !== nvs.spanOf(dataBytes) || entry[ENTRY.span] > entriesLeft) return undefined;
  const field = entry.subarray(ENTRY.key, ENTRY.data);
  const key = field.subarray(0, Math.max(0, field.indexOf(0)));
  return key.length > 0 && isUtf8(key) ? { key: key.toString(), dataBytes } : undefined;
}
