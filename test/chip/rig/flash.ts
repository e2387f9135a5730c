import { readFileSync } from "node:fs";
import { DEFAULT_TABLE_OFFSET, findNvsPartition, TABLE_BYTES } from "../../../nvs/partition-table";

const FLASH_BYTES = 4 * 1024 * 1024;
const SECTOR_BYTES = 4096;
const ERASED = 0xff;
/** Where the fields are in a row of the partition table. */
const ROW = { offset: 4, size: 8, label: 12 };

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

  get nvs() {
    const table = this.image.subarray(DEFAULT_TABLE_OFFSET, DEFAULT_TABLE_OFFSET + TABLE_BYTES);
    const { offset, size } = findNvsPartition(table, DEFAULT_TABLE_OFFSET, "nvs");
    return this.image.subarray(offset, offset + size);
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
