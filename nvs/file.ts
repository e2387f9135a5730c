import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { MAX_IMAGE_BYTES } from "./format";

/** Images hold passwords. */
const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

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

/** Replaces the file, or the one that it links to, in one step. */
export function replaceFile(path: string, bytes: Buffer): void {
  replaceFiles(new Map([[fileExists(path) ? fs.realpathSync(path) : path, bytes]]));
}

/** Writes every file aside before it replaces the first, so a full disk changes none. Links are not followed. */
export function replaceFiles(files: Map<string, Buffer>): void {
  const staged = new Map<string, string>();
  try {
    for (const [path, bytes] of files) {
      fs.mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
      const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
      staged.set(temporary, path);
      writeNewFile(temporary, bytes);
    }
    for (const [temporary, path] of staged) fs.renameSync(temporary, path);
  } finally {
    for (const temporary of staged.keys()) fs.rmSync(temporary, { force: true });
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
