import { createHash } from "node:crypto";
import { quote } from "../modules/base/failure";
import { hex, MAX_IMAGE_BYTES, PAGE_BYTES } from "./format";

export const DEFAULT_TABLE_OFFSET = 0x8000;
export const TABLE_BYTES = 0xc00;

const ROW_BYTES = 32;
const ROW = { magic: 0, type: 2, subtype: 3, offset: 4, size: 8, label: 12, md5: 16, flags: 28 };
const MAGIC = { partition: 0x50aa, checksum: 0xebeb, end: 0xffff };
const APP_TYPE = 0;
const DATA_TYPE = 1;
const NVS_SUBTYPE = 2;
const ENCRYPTED_FLAG = 1;

export interface Region {
  readonly offset: number;
  readonly size: number;
}

interface Partition extends Region {
  readonly label: string;
  readonly isApp: boolean;
  readonly isNvs: boolean;
  readonly encrypted: boolean;
}

/** Where the NVS partition of this name is. Throws rather than give a region whose writing could harm another. */
export function findNvsPartition(table: Buffer, tableOffset: number, label: string): Region {
  const partitions = readPartitions(table);
  if (partitions.length === 0) {
    throw new Error(
      `The board has no partition table at ${hex(tableOffset)}: ` +
        "it has no firmware yet, its flash is encrypted, or the table is elsewhere (--table-offset).",
    );
  }
  const candidates = partitions.filter(({ isNvs }) => isNvs);
  const found = candidates.find((partition) => partition.label === label);
  if (!found) {
    const others = candidates.map((partition) => quote(partition.label)).join(", ");
    throw new Error(`The board has no NVS partition ${quote(label)}.${others && ` --partition can choose ${others}.`}`);
  }
  if (found.encrypted) throw new Error(`The partition ${quote(label)} is encrypted.`);
  const { offset, size } = found;
  const overlaps = partitions.some((p) => p !== found && p.offset < offset + size && offset < p.offset + p.size);
  const whole = size > 0 && size % PAGE_BYTES === 0 && offset % PAGE_BYTES === 0;
  if (overlaps || !whole || offset <= tableOffset || offset + size > MAX_IMAGE_BYTES) {
    throw new Error(`The partition table is damaged: it gives ${quote(label)} ${hex(size)} bytes at ${hex(offset)}.`);
  }
  return { offset, size };
}

export function readPartitions(table: Buffer): Partition[] {
  const partitions: Partition[] = [];
  for (let at = 0; at + ROW_BYTES <= table.length; at += ROW_BYTES) {
    const row = table.subarray(at, at + ROW_BYTES);
    const magic = row.readUInt16LE(ROW.magic);
    if (magic !== MAGIC.partition) {
      const md5 = createHash("md5").update(table.subarray(0, at)).digest();
      if (at === 0 || magic === MAGIC.end || (magic === MAGIC.checksum && md5.equals(row.subarray(ROW.md5)))) break;
      throw new Error("The partition table is damaged: it fails its checksum.");
    }
    partitions.push({
      label: row.toString("utf8", ROW.label, ROW.flags).split("\0")[0],
      offset: row.readUInt32LE(ROW.offset),
      size: row.readUInt32LE(ROW.size),
      isApp: row[ROW.type] === APP_TYPE,
      isNvs: row[ROW.type] === DATA_TYPE && row[ROW.subtype] === NVS_SUBTYPE,
      encrypted: (row.readUInt32LE(ROW.flags) & ENCRYPTED_FLAG) !== 0,
    });
  }
  return partitions;
}
