// An app's request body, read a piece at a time as the socket takes it.
import { Failure, invalidInput, messageOf, quote } from "../../base/failure";
import { JsonStream, writeValue } from "../../base/json/stream";
import type { FileReader, Files } from "../../base/ports";
import { encodeUtf8, sliceAt } from "../../base/text/utf8";
import { notJson } from "../../call/input";
import { scopePath } from "../../files/path";
import { bytesReader, NOT_YET, type RequestBody } from "../http/request";

/** Bytes whose count is known beforehand, and that can be read more than once. */
export interface ByteSource {
  readonly length: number;
  open(): FileReader;
}

/** Text, bytes, a stored file, or a value as its JSON. It has to stay as it is until it has been sent. */
export type BodyPiece =
  string | Uint8Array | ArrayBuffer | { readonly file: string } | { readonly json: unknown } | ByteSource;

/** One piece or an array goes with a `Content-Length`. Any other iterable goes in chunks, and only once. */
export type Body = BodyPiece | Iterable<BodyPiece> | AsyncIterable<BodyPiece>;

type Pieces = Iterator<BodyPiece> | AsyncIterator<BodyPiece>;

const BINARY = "application/octet-stream";
const ENCODED_CHARS = 512;

/** Reads one source after another, opening each when its turn comes. `sourceAt` gives undefined past the last. */
export function chain(sourceAt: (index: number) => Pick<ByteSource, "open"> | undefined): FileReader {
  let index = 0;
  let reader: FileReader | undefined;
  return {
    read(into) {
      while ((reader ??= sourceAt(index++)?.open())) {
        const count = reader.read(into);
        if (count) return count;
        reader.close();
        reader = undefined;
      }
      return 0;
    },
    close: () => reader?.close(),
  };
}

function bytesSource(bytes: Uint8Array): ByteSource {
  return { length: bytes.length, open: () => bytesReader(bytes) };
}

/** A slice at a time, so that the script heap never holds a long text twice. */
function textSource(text: string): ByteSource {
  let length = 0;
  for (let at = 0, slice; (slice = sliceAt(text, at, ENCODED_CHARS)); at += slice.length) {
    length += encodeUtf8(slice).length;
  }
  function open(): FileReader {
    let at = 0;
    return chain(() => {
      const slice = sliceAt(text, at, ENCODED_CHARS);
      at += slice.length;
      return slice ? bytesSource(encodeUtf8(slice)) : undefined;
    });
  }
  return { length, open };
}

/** A server waits for exactly the length that it was told, so a source that has changed must not go on. */
function exactly(length: number, what: string, reader: FileReader): FileReader {
  return {
    read(into) {
      const count = reader.read(into);
      length -= count;
      if (count ? length < 0 : length) throw invalidInput(`${what} changed while it was being sent.`, "Send it again.");
      return count;
    },
    close: () => reader.close(),
  };
}

function jsonSource(value: unknown): ByteSource {
  let length = 0;
  try {
    writeValue(value, { writeText: (text) => !!(length += encodeUtf8(text).length) });
  } catch (error) {
    throw notJson("The body", error);
  }
  return { length, open: () => exactly(length, "The body", new JsonStream(value)) };
}

/** A stored file as a body. `path` may be a model's. */
export function fileBody(files: Files, path: string): RequestBody & ByteSource {
  const scoped = scopePath(path);
  const found = files.stat(scoped);
  if (!found || found.isFolder) throw invalidInput(`There is no file ${quote(scoped)}.`, "Check the path.");
  return { length: found.size, type: BINARY, open: () => exactly(found.size, quote(scoped), files.open(scoped)) };
}

/** Undefined for what is no piece. */
function toSource(piece: unknown, files: Files): ByteSource | undefined {
  if (typeof piece === "string") return textSource(piece);
  if (piece instanceof ArrayBuffer) return bytesSource(new Uint8Array(piece));
  if (ArrayBuffer.isView(piece)) return bytesSource(new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength));
  if (typeof piece !== "object" || !piece) return undefined;
  if ("file" in piece) return fileBody(files, String(piece.file));
  if ("json" in piece) return jsonSource(piece.json);
  return "open" in piece && "length" in piece ? (piece as ByteSource) : undefined;
}

export function requireSource(piece: unknown, files: Files): ByteSource {
  const source = toSource(piece, files);
  if (source) return source;
  throw invalidInput("A body is text, bytes, {file}, {json}, or an iterable of those.", "Send a value as {json}.");
}

/** One source after another, as one. */
export function joinSources(sources: readonly ByteSource[]): ByteSource {
  return { length: sources.reduce((sum, it) => sum + it.length, 0), open: () => chain((index) => sources[index]) };
}

/** Each piece as a chunk. The next is asked for once the socket has taken the last, in a job of its own. */
class ChunkReader implements FileReader {
  private chunk?: FileReader;
  private failure?: Failure;
  private isAsking = false;
  private hasEnded = false;

  constructor(
    private readonly pieces: Pieces,
    private readonly files: Files,
    private onReady?: () => void,
  ) {}

  read(into: Uint8Array): number {
    if (this.failure) throw this.failure;
    const count = this.chunk?.read(into);
    if (count || this.hasEnded) return count ?? 0;
    this.chunk = undefined;
    if (!this.isAsking) this.ask();
    return NOT_YET;
  }

  close(): void {
    this.chunk?.close();
    this.onReady = undefined;
    if (this.hasEnded) return;
    this.hasEnded = true;
    Promise.resolve()
      .then((): unknown => this.pieces.return?.())
      .catch(() => {});
  }

  private ask(): void {
    this.isAsking = true;
    Promise.resolve()
      .then(() => this.pieces.next())
      .then(({ done, value }) => {
        const source = done ? textSource("") : requireSource(value, this.files);
        // A chunk of no bytes would end the body.
        if (this.hasEnded || !(done || source.length)) return;
        this.chunk = joinSources([textSource(`${source.length.toString(16)}\r\n`), source, textSource("\r\n")]).open();
        this.hasEnded = !!done;
      })
      .catch((error) => {
        const message = `The request's body broke off: ${quote(messageOf(error))}.`;
        this.failure = error instanceof Failure ? error : new Failure("RequestFailed", message, "Send it again.");
      })
      .then(() => {
        this.isAsking = false;
        this.onReady?.();
      });
  }
}

function chunkedBody(pieces: Pieces, files: Files): RequestBody {
  let wasOpened = false;
  function open(onReady?: () => void): FileReader {
    if (wasOpened) {
      const message = "The request has to be sent again, and its body was a stream.";
      throw new Failure("RequestFailed", message, "Use the URL that it redirects to, or give the pieces as an array.");
    }
    wasOpened = true;
    return new ChunkReader(pieces, files, onReady);
  }
  return { type: BINARY, open };
}

function typeOf(body: Body): string {
  if (typeof body === "string") return "text/plain; charset=utf-8";
  return "json" in body ? "application/json" : ((body as Partial<RequestBody>).type ?? BINARY);
}

/** Throws `InvalidInput` for what is no body. */
export function toRequestBody(body: Body, files: Files): RequestBody {
  if (Array.isArray(body)) return { ...joinSources(body.map((it) => requireSource(it, files))), type: BINARY };
  const iterable = typeof body === "string" || ArrayBuffer.isView(body) ? {} : Object(body);
  const pieces: Pieces | undefined = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator])?.call(iterable);
  if (pieces) return chunkedBody(pieces, files);
  const source = requireSource(body, files);
  return { length: source.length, type: typeOf(body), open: () => source.open() };
}
