import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeImage } from "./decode";
import { MAX_IMAGE_BYTES } from "./format";
import { isStale, withLockSync } from "./lock";

/** Images hold passwords. */
const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
const OLD_COPY = /^\.[\da-f-]{36}\.tmp$/;

/** False if nothing is there. Throws for a folder, a pipe or a device. */
export function fileExists(path: string): boolean {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${path} is not a file.`);
  return stats !== undefined;
}

export function readBytes(path: string): Buffer {
  if (!fileExists(path)) throw new Error(`There is no file ${path}.`);
  if (fs.statSync(path).size > MAX_IMAGE_BYTES) throw new Error(`${path} is larger than any ESP32's flash.`);
  return fs.readFileSync(path);
}

/**
 * Replaces the file, or the one that it links to, in one step, with what `change` makes of its bytes.
 * No other writer comes in between. If `change` gives nothing, the file stays.
 */
export function updateFile(path: string, change: (old?: Buffer) => Buffer | undefined): void {
  const target = fileExists(path) ? fs.realpathSync(path) : path;
  replaceInFolder(dirname(target), () => {
    const bytes = change(fileExists(target) ? readBytes(target) : undefined);
    return new Map(bytes && [[basename(target), bytes]]);
  });
}

/**
 * Writes every file aside before it replaces the first, so a full disk changes none. Links are not followed.
 * write-file-atomic does neither, and puts a file in place even if the disk took only part of it.
 */
export function replaceInFolder(folder: string, makeFiles: () => Map<string, Buffer>): void {
  fs.mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  withLockSync(folder, (staging) => {
    removeOldCopies(folder);
    const files = makeFiles();
    for (const [name, bytes] of files) writeNewFile(join(staging, name), bytes);
    for (const name of files.keys()) fs.renameSync(join(staging, name), join(folder, name));
  });
}

/** Release 0.1.0 staged an image beside its target, and left it there if it was killed. */
function removeOldCopies(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((it) => OLD_COPY.test(it))) {
    const path = join(folder, name);
    try {
      if (isStale(path) && decodeImage(readBytes(path)).image.items().length > 0) fs.rmSync(path);
    } catch {
      // Not an image, so not ours.
    }
  }
}

/** Fails if the file exists. The bytes are on the disk when this returns. */
export function writeNewFile(path: string, bytes: Buffer): void {
  const file = fs.openSync(path, "wx", PRIVATE_FILE);
  try {
    fs.writeFileSync(file, bytes);
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}
