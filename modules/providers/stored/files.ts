import type { FileReader, Files } from "../../base/ports";
import type { ByteSource } from "../../net/http/source";

const COPY_BYTES = 1024;

export type Write = (bytes: Uint8Array) => void;

/** The first `length` bytes of what `open` gives. */
export function opening(length: number, open: () => FileReader): ByteSource {
  function openStart(): FileReader {
    const reader = open();
    let left = length;
    function read(into: Uint8Array): number {
      const count = left && reader.read(into.subarray(0, left));
      left -= count;
      return count;
    }
    return { read, close: () => reader.close() };
  }
  return { length, open: openStart };
}

/** Reads up to `length` bytes, and gives them to `write` if there is one. */
export function copy(reader: FileReader, write?: Write, length = Infinity): void {
  const block = new Uint8Array(Math.min(length, COPY_BYTES));
  for (let count; length && (count = reader.read(block.subarray(0, Math.min(length, COPY_BYTES)))); length -= count) {
    write?.(block.subarray(0, count));
  }
}

/** Opens `source` for as long as `use` runs. */
export function reading<T>(source: Pick<ByteSource, "open">, use: (reader: FileReader) => T): T {
  const reader = source.open();
  try {
    return use(reader);
  } finally {
    reader.close();
  }
}

/** Puts what `fill` writes at `path` in one step. It is written at `draft`, where the next try replaces a cut one. */
export function replaceFile(files: Files, path: string, draft: string, fill: (write: Write) => void): void {
  const writer = files.create(draft);
  try {
    fill((bytes) => writer.write(bytes));
    writer.flush();
  } catch (error) {
    writer.close();
    files.remove(draft);
    throw error;
  }
  writer.close();
  files.rename(draft, path);
}
