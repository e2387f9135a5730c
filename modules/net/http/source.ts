// Where a request's body comes from. Text, JSON, forms and files are all read a short piece at a time, as the socket takes them.
import { Failure, invalidInput } from "../../base/failure";
import { JsonStream, writeValue } from "../../base/json/stream";
import type { FileReader, Files } from "../../base/ports";
import { encodeUtf8, slicesOf } from "../../base/text/utf8";
import { notJson } from "../../call/input";
import { requireFile, scopePath } from "../../files/path";

/** Bytes whose count is known beforehand, and that can be read more than once. */
export interface ByteSource {
  readonly length: number;
  open(): FileReader;
}

export type Piece = string | ByteSource;

export const BINARY_TYPE = "application/octet-stream";
export const FORM_TYPE = "application/x-www-form-urlencoded";

export function bytesSource(bytes: Uint8Array): ByteSource {
  function open(): FileReader {
    let at = 0;
    function read(into: Uint8Array): number {
      const piece = bytes.subarray(at, at + into.length);
      into.set(piece);
      at += piece.length;
      return piece.length;
    }
    return { read, close() {} };
  }
  return { length: bytes.length, open };
}

export function jsonSource(value: unknown): ByteSource {
  let length = 0;
  try {
    writeValue(value, { writeText: (text) => !!(length += encodeUtf8(text).length) });
  } catch (error) {
    throw notJson("The body", error);
  }
  const changed = (): Failure => invalidInput("The body changed while it was being sent.", "Send it again.");
  return { length, open: () => exactly(length, new JsonStream(value), changed) };
}

/** `path` may be a model's. */
export function fileSource(files: Files, path: string): ByteSource {
  const scoped = scopePath(path);
  const length = requireFile(files, scoped);
  function open(): FileReader {
    if (files.stat(scoped)?.size !== length) throw fileChanged();
    return exactly(length, files.open(scoped));
  }
  return { length, open };
}

/** One piece after another. `pieces` is called for the length and again for each reading, so that none has to be kept. */
export function joined(pieces: () => Iterable<Piece>): ByteSource {
  let length = 0;
  for (const source of sourcesOf(pieces())) length += source.length;
  return { length, open: () => exactly(length, chain(sourcesOf(pieces()))) };
}

/** A name or value of a URL-encoded form, in pieces. */
export function* formEncoded(texts: Iterable<string>): Generator<string> {
  for (const text of texts) for (const slice of slicesOf(text)) yield encodeURIComponent(slice).split("%20").join("+");
}

function* sourcesOf(pieces: Iterable<Piece>): Generator<ByteSource> {
  for (const piece of pieces) {
    if (typeof piece !== "string") yield piece;
    else for (const slice of slicesOf(piece)) yield bytesSource(encodeUtf8(slice));
  }
}

/** Opens each source when its turn comes. */
function chain(sources: Iterator<ByteSource, undefined>): FileReader {
  let reader: FileReader | undefined;
  function read(into: Uint8Array): number {
    while ((reader ??= sources.next().value?.open())) {
      const count = reader.read(into);
      if (count) return count;
      reader.close();
      reader = undefined;
    }
    return 0;
  }
  return { read, close: () => reader?.close() };
}

/** A server waits for exactly the length that it was told, so a source that has changed must not go on. */
function exactly(length: number, reader: FileReader, changed = fileChanged): FileReader {
  function read(into: Uint8Array): number {
    const count = reader.read(into);
    length -= count;
    if (count ? length < 0 : length) throw changed();
    return count;
  }
  return { read, close: () => reader.close() };
}

function fileChanged(): Failure {
  return new Failure("StorageFailed", "A file changed while it was being sent.", "Send it again.", true);
}

// So that the linker leaves them in flash.
Object.freeze(formEncoded.prototype);
Object.freeze(sourcesOf.prototype);
