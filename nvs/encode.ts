import { Failure, quote } from "../modules/base/failure";
import * as nvs from "./format";
import { ENTRY, ENTRY_BYTES, PAGE, PAGE_BYTES, PAGE_ENTRIES, TYPE_CODE } from "./format";
import { NvsImage } from "./image";
import { integerValue, Value } from "./value";

/**
 * Lays the image out as Espressif's generator does. Nothing erased is carried along, so neither is an old password.
 * Throws `NoSpace` when it does not fit.
 */
export function encodeImage(image: NvsImage): Buffer {
  checkImageSize(image.size);
  // ESP-IDF keeps one page free for its garbage collection.
  const fits = (pages: Buffer[]): boolean => (pages.length + 1) * PAGE_BYTES <= image.size;
  // The generator never ends a string on a page's last entry. A device does, so what it stored may need that room.
  let pages = layOut(image, PAGE_ENTRIES - 1);
  if (!fits(pages)) pages = layOut(image, PAGE_ENTRIES);
  if (!fits(pages)) {
    const needed = nvs.hex((pages.length + 1) * PAGE_BYTES);
    throw noSpace(`The NVS partition is too small: it has ${nvs.hex(image.size)} bytes and its keys need ${needed}.`);
  }
  return Buffer.concat([...pages, Buffer.alloc(image.size - pages.length * PAGE_BYTES, nvs.ERASED_BYTE)]);
}

/** The size of the smallest partition that holds these keys, in this order. */
export function smallestSize(image: NvsImage): number {
  return (layOut(image, PAGE_ENTRIES).length + 1) * PAGE_BYTES;
}

export function checkImageSize(size: number): void {
  if (size < nvs.MIN_IMAGE_BYTES) {
    throw new Error(`${nvs.hex(size)} bytes is too small: a writable NVS partition has at least 0x3000.`);
  }
  if (size > nvs.MAX_IMAGE_BYTES) throw new Error(`${nvs.hex(size)} bytes is more than any ESP32's flash.`);
  if (size % PAGE_BYTES !== 0) throw new Error(`${nvs.hex(size)} bytes is not a whole number of 0x1000-byte pages.`);
}

function noSpace(message: string): Failure {
  return new Failure("NoSpace", message, "Only the device's owner can make room in NVS.");
}

function layOut(image: NvsImage, stringLimit: number): Buffer[] {
  const names = image.namespaces();
  if (names.length > nvs.MAX_NAMESPACES) throw noSpace(`NVS holds at most ${nvs.MAX_NAMESPACES} namespaces.`);
  const writer = new PageWriter(image.version, stringLimit);
  for (const record of image.records()) {
    const index = names.indexOf(record.namespace) + 1;
    if ("key" in record) writer.add(index, record.key, record.value);
    else writer.add(nvs.NAMES_NAMESPACE, record.namespace, integerValue("u8", BigInt(index)));
  }
  return writer.pages;
}

class PageWriter {
  readonly pages: Buffer[] = [];
  private used = 0;

  constructor(
    private readonly version: nvs.Version,
    private readonly stringLimit: number,
  ) {
    this.startPage();
  }

  add(namespace: number, key: string, { type, bytes }: Value): void {
    if (this.used === PAGE_ENTRIES) this.startPage();
    if (type === "blob" && this.version === 2) return this.addChunks(namespace, key, bytes);
    if (type !== "blob" && type !== "string") {
      const entry = newEntry(namespace, nvs.NUMBER_CODE[type], key);
      bytes.copy(entry, ENTRY.data);
      return this.append(entry);
    }
    const data = type === "string" ? Buffer.concat([bytes, Buffer.of(0)]) : bytes;
    if (data.length > nvs.MAX_ITEM_BYTES) throw noSpace(`${quote(key)} is too long for NVS format 1.`);
    if (this.used > 0 && this.used + nvs.spanOf(data.length) > this.stringLimit) this.startPage();
    this.append(newEntry(namespace, type === "string" ? TYPE_CODE.string : TYPE_CODE.wholeBlob, key), data);
  }

  private addChunks(namespace: number, key: string, bytes: Buffer): void {
    let count = 0;
    let rest = bytes;
    do {
      if (count === nvs.MAX_CHUNKS) throw noSpace(`${quote(key)} is too long for an NVS blob.`);
      const room = (PAGE_ENTRIES - this.used - 1) * ENTRY_BYTES;
      const chunk = newEntry(namespace, TYPE_CODE.blobChunk, key);
      chunk[ENTRY.chunk] = count++;
      this.append(chunk, rest.subarray(0, room));
      rest = rest.subarray(room);
      if (this.used === PAGE_ENTRIES) this.startPage();
    } while (rest.length > 0);

    const index = newEntry(namespace, TYPE_CODE.blobIndex, key);
    index.writeUInt32LE(bytes.length, ENTRY.data);
    index[ENTRY.chunkCount] = count;
    index[ENTRY.firstChunk] = 0;
    this.append(index);
  }

  private append(entry: Buffer, data?: Buffer): void {
    const page = this.pages[this.pages.length - 1];
    const span = nvs.spanOf(data?.length ?? 0);
    if (data) {
      entry.writeUInt16LE(data.length, ENTRY.data);
      entry.writeUInt32LE(nvs.crc32(data), ENTRY.dataCrc);
      data.copy(page, nvs.entryOffset(this.used + 1));
    }
    entry[ENTRY.span] = span;
    entry.writeUInt32LE(nvs.entryCrc(entry), ENTRY.crc);
    entry.copy(page, nvs.entryOffset(this.used));
    for (let i = 0; i < span; i++) nvs.setEntryState(page, this.used++, nvs.ENTRY_STATE.written);
  }

  private startPage(): void {
    this.pages.at(-1)?.writeUInt32LE(nvs.PAGE_STATE.full, PAGE.state);
    const page = Buffer.alloc(PAGE_BYTES, nvs.ERASED_BYTE);
    page.writeUInt32LE(nvs.PAGE_STATE.active, PAGE.state);
    page.writeUInt32LE(this.pages.length, PAGE.sequence);
    page[PAGE.version] = nvs.VERSION_BYTE[this.version];
    page.writeUInt32LE(nvs.pageCrc(page), PAGE.crc);
    this.pages.push(page);
    this.used = 0;
  }
}

function newEntry(namespace: number, type: number, key: string): Buffer {
  const entry = Buffer.alloc(ENTRY_BYTES, nvs.ERASED_BYTE);
  entry[ENTRY.namespace] = namespace;
  entry[ENTRY.type] = type;
  entry.fill(0, ENTRY.key, ENTRY.data).write(key, ENTRY.key);
  return entry;
}
