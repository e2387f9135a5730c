import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { decodeImage } from "../../../nvs/decode";
import { encodeImage } from "../../../nvs/encode";
import type { NvsImage } from "../../../nvs/image";
import { DEFAULT_TABLE_OFFSET, findNvsPartition, TABLE_BYTES } from "../../../nvs/partition-table";

const FLASH_BYTES = 4 * 1024 * 1024;
const SECTOR_BYTES = 4096;
const ERASED = 0xff;
/** Where the fields are in a row of the partition table. */
const ROW = { type: 2, offset: 4, size: 8, label: 12, md5: 16, bytes: 32 };
const APP_OFFSET = 0x10000;

/** Where the releases had `storage`: 0.1.0 and the example agent of 0.2.0 in layout 1, the firmware of 0.2.0 in layout 2. */
export const STORAGE_OFFSETS = { 1: 0x280000, 2: 0x2d0000 };
export type Layout = keyof typeof STORAGE_OFFSETS;

/** The partition table of a release. */
export function releasedTable(layout: Layout) {
  const storage = STORAGE_OFFSETS[layout];
  const rows = [
    ["nvs", 1, 2, 0x9000, 0x6000],
    ["phy_init", 1, 1, 0xf000, 0x1000],
    ["factory", 0, 0, APP_OFFSET, storage - APP_OFFSET],
    ["storage", 1, 0x82, storage, FLASH_BYTES - storage],
  ] as const;
  const table = Buffer.concat(
    rows.map(([label, type, subtype, offset, size]) => {
      const row = Buffer.alloc(ROW.bytes);
      row.write("aa50", "hex");
      row.set([type, subtype], ROW.type);
      row.writeUInt32LE(offset, ROW.offset);
      row.writeUInt32LE(size, ROW.size);
      row.write(label, ROW.label);
      return row;
    }),
  );
  const checksum = Buffer.alloc(ROW.bytes, ERASED);
  checksum.write("ebeb", "hex");
  createHash("md5").update(table).digest().copy(checksum, ROW.md5);
  return Buffer.concat([table, checksum]);
}

/** Without `bytes`, the erase of a sector. */
interface Change {
  readonly address: number;
  readonly bytes?: Uint8Array;
}

/** The chip's flash, which outlives a boot. */
export class Flash {
  /** How often each sector has been erased. */
  readonly erases = new Uint32Array(FLASH_BYTES / SECTOR_BYTES);
  private changes?: Change[];

  constructor(readonly image: Buffer) {}

  /** A new chip, given the build's partition table and an NVS image. */
  static programmed(partitionTable: string, nvs: Buffer) {
    const flash = new Flash(Buffer.alloc(FLASH_BYTES, ERASED));
    readFileSync(partitionTable).copy(flash.image, DEFAULT_TABLE_OFFSET);
    nvs.copy(flash.nvs);
    return flash;
  }

  copy() {
    return new Flash(Buffer.from(this.image));
  }

  /** As esptool flashes an app: it replaces the table and the sectors that the image reaches. Noise stands for the image. */
  install(table: Buffer, imageBytes: number) {
    this.image.fill(ERASED, DEFAULT_TABLE_OFFSET, DEFAULT_TABLE_OFFSET + SECTOR_BYTES).set(table, DEFAULT_TABLE_OFFSET);
    this.image.fill(ERASED, APP_OFFSET, APP_OFFSET + Math.ceil(imageBytes / SECTOR_BYTES) * SECTOR_BYTES);
    this.image.set(createHash("shake128", { outputLength: imageBytes }).update(table).digest(), APP_OFFSET);
    return this;
  }

  get nvs() {
    const table = this.image.subarray(DEFAULT_TABLE_OFFSET, DEFAULT_TABLE_OFFSET + TABLE_BYTES);
    const { offset, size } = findNvsPartition(table, DEFAULT_TABLE_OFFSET, "nvs");
    return this.image.subarray(offset, offset + size);
  }

  /** Changes the keys as another tool might, with none of `nvs set`'s checks. */
  editKeys(edit: (image: NvsImage) => unknown) {
    const { image } = decodeImage(this.nvs);
    edit(image);
    encodeImage(image).copy(this.nvs);
    return this;
  }

  get storage() {
    const offset = this.storageRow.readUInt32LE(ROW.offset);
    return this.image.subarray(offset, offset + this.storageRow.readUInt32LE(ROW.size));
  }

  resizeStorage(size: number) {
    this.storageRow.writeUInt32LE(size, ROW.size);
  }

  private get storageRow() {
    return this.image.subarray(this.image.indexOf("storage\0", DEFAULT_TABLE_OFFSET) - ROW.label);
  }

  change(change: Change) {
    this.changes?.push(change);
    if (!change.bytes) this.erases[Math.floor(change.address / SECTOR_BYTES)]++;
    apply(this.image, change, 1);
  }

  /** Runs `work`, then gives each flash that a power cut in it could leave: before each change, and halfway through. */
  async powerCutsIn(work: () => Promise<unknown>) {
    const image = Buffer.from(this.image);
    const changes: Change[] = (this.changes = []);
    await work();
    this.changes = undefined;
    return (function* () {
      for (const [at, change] of changes.entries()) {
        const what = `${change.bytes ? "write" : "erase"} ${at + 1} of ${changes.length}`;
        yield { when: `before ${what}`, flash: new Flash(Buffer.from(image)) };
        apply(image, change, 0.5);
        yield { when: `during ${what}`, flash: new Flash(Buffer.from(image)) };
        apply(image, change, 1);
      }
    })();
  }
}

function apply(image: Buffer, { address, bytes }: Change, share: number) {
  if (!bytes) return void image.fill(ERASED, address, address + SECTOR_BYTES * share);
  for (let at = 0; at < bytes.length * share; at++) image[address + at] &= bytes[at];
}
