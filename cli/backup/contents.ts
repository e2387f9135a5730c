import { createHash } from "node:crypto";
import type { NvsImage } from "../../nvs/image";

/** A backup is held in memory. This is four times the largest flash of any ESP32. */
export const MAX_BACKUP_BYTES = 512 * 1024 * 1024;
/** More files and folders than such a flash has blocks. */
export const MAX_ENTRIES = 100_000;

/** All that a device stores. Paths are as on a board, and a folder comes before those inside it. */
export interface Contents {
  readonly keys: NvsImage;
  readonly folders: readonly string[];
  readonly files: ReadonlyMap<string, Buffer>;
}

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function sum(sizes: Iterable<number>): number {
  return [...sizes].reduce((total, size) => total + size, 0);
}

export function sizeOf({ files }: Contents): number {
  return sum([...files.values()].map((bytes) => bytes.length));
}
