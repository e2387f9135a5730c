import { Failure, messageOf, quote } from "../base/failure";
import type { Closable, Files, FileWriter, Ports } from "../base/ports";
import { discard, temporaryName } from "./temporary";

export function storageFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure("StorageFailed", `The file system failed: ${messageOf(error)}.`, "Tell the device's owner.");
}

/** How many of the folders on the way to a file exist. Throws if a file or folder is in the way. */
function countFolders(files: Files, names: string[]): number {
  for (let count = 0; count < names.length; count++) {
    const path = names.slice(0, count + 1).join("/");
    const found = files.stat(path);
    if (!found) return count;
    if (found.isFolder === (count === names.length - 1)) {
      const message = `${quote(path)} is a ${found.isFolder ? "folder" : "file"} already.`;
      throw new Failure("DestinationExists", message, "Choose another path.");
    }
  }
  return names.length - 1;
}

/** Whether a 2xx with no bytes stands for a file of none. 204, 202 and their like have no file to give. */
export function isEmptyFile(status: number | undefined): boolean {
  return status === 200 || status === 203;
}

/** A file that takes the place of `path` in one step at `commit`. Closed before that, it leaves no trace. */
export class PendingFile implements Closable {
  size = 0;
  /** Bytes past the limit were offered. */
  truncated = false;
  /** The size for which the flash had no room, until `close`. */
  protected overflowSize?: number;
  private writer?: FileWriter;
  private temporary?: string;

  /** `path` is from `scopePath`. Checks that a file can go there, and writes nothing yet. */
  constructor(
    private readonly storage: Pick<Ports, "files" | "instance">,
    readonly path: string,
    readonly limit = Infinity,
  ) {
    try {
      countFolders(storage.files, path.split("/"));
    } catch (error) {
      throw storageFailure(error);
    }
  }

  /** Starts the content, or starts it over. Fails early if `length` bytes cannot fit. */
  open(length = 0): void {
    this.close();
    this.size = 0;
    this.truncated = false;
    try {
      const needed = Math.min(length, this.limit);
      const free = needed ? (this.storage.files.freeBytes(needed) ?? Infinity) : 0;
      if (needed <= free) return;
      throw new Failure("NoSpace", `The file needs ${needed} bytes and ${free} are free.`, "Fetch something smaller.");
    } catch (error) {
      throw storageFailure(error);
    }
  }

  /** Returns false once the limit is passed. */
  write(bytes: Uint8Array): boolean {
    let { length } = bytes;
    if (this.size + length > this.limit) {
      length = this.limit - this.size;
      bytes = bytes.subarray(0, length);
      this.truncated = true;
    }
    try {
      if (length) (this.writer ??= this.create()).write(bytes);
    } catch (error) {
      throw this.failure(error, this.size + length);
    }
    this.size += length;
    return !this.truncated;
  }

  commit(): void {
    const { files } = this.storage;
    const names = this.path.split("/");
    try {
      this.writer ??= this.create();
      this.writer.flush();
      this.writer.close();
      // Missing folders are built around the file under a temporary name, so that they too appear in the one step.
      const existing = countFolders(files, names);
      while (names.length > existing + 1) this.wrapInFolder(names.pop() as string);
      files.rename(this.temporary as string, names.join("/"));
      this.temporary = undefined;
    } catch (error) {
      throw this.failure(error, this.size);
    }
  }

  close(): void {
    this.writer?.close();
    if (this.temporary) discard(this.storage.files, this.temporary);
    this.writer = this.temporary = this.overflowSize = undefined;
  }

  /** The first change to the flash. It waits for the first byte, so a reply without one erases nothing. */
  protected create(): FileWriter {
    this.temporary = temporaryName(this.storage);
    return this.storage.files.create(this.temporary);
  }

  private failure(error: unknown, size: number): Failure {
    const failure = storageFailure(error);
    if (failure.code === "NoSpace") this.overflowSize = size;
    return failure;
  }

  private wrapInFolder(name: string): void {
    const folder = temporaryName(this.storage);
    try {
      this.storage.files.makeFolder(folder);
      this.storage.files.rename(this.temporary as string, `${folder}/${name}`);
    } catch (error) {
      discard(this.storage.files, folder);
      throw error;
    }
    this.temporary = folder;
  }
}
