// An app's request body, read a piece at a time as the socket takes it.
import { Failure, invalidInput, messageOf, quote } from "../../base/failure";
import type { FileReader, Files } from "../../base/ports";
import { NOT_YET, type RequestBody } from "../http/request";
import { BINARY_TYPE, type ByteSource, bytesSource, fileSource, joined, jsonSource } from "../http/source";

/** Text, bytes, a stored file, or a value as its JSON. It has to stay as it is until it has been sent. */
export type BodyPiece =
  string | Uint8Array | ArrayBuffer | { readonly file: string } | { readonly json: unknown } | ByteSource;

/** One piece or an array goes with a `Content-Length`. Any other iterable goes in chunks, and only once. */
export type Body = BodyPiece | Iterable<BodyPiece> | AsyncIterable<BodyPiece>;

type Pieces = Iterator<BodyPiece> | AsyncIterator<BodyPiece>;

/** Throws `InvalidInput` for what is no `BodyPiece`. */
export function requireSource(piece: unknown, files: Files): ByteSource {
  if (typeof piece === "string") return joined(() => [piece]);
  if (piece instanceof ArrayBuffer) return bytesSource(new Uint8Array(piece));
  if (ArrayBuffer.isView(piece)) return bytesSource(new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength));
  const given = Object(piece);
  if ("file" in given) return fileSource(files, String(given.file));
  if ("json" in given) return jsonSource(given.json);
  if ("open" in given && "length" in given) return given;
  throw invalidInput("A body is text, bytes, {file}, {json}, or an iterable of those.", "Send a value as {json}.");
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
        const source = requireSource(done ? "" : value, this.files);
        // A chunk of no bytes would end the body.
        if (this.hasEnded || !(done || source.length)) return;
        this.chunk = joined(() => [`${source.length.toString(16)}\r\n`, source, "\r\n"]).open();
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
  return { type: BINARY_TYPE, open };
}

function typeOf(body: Body): string {
  if (typeof body === "string") return "text/plain; charset=utf-8";
  return "json" in body ? "application/json" : ((body as Partial<RequestBody>).type ?? BINARY_TYPE);
}

/** Throws `InvalidInput` for what is no body. */
export function toRequestBody(body: Body, files: Files): RequestBody {
  if (Array.isArray(body)) {
    const sources = body.map((it) => requireSource(it, files));
    return { ...joined(() => sources), type: BINARY_TYPE };
  }
  const iterable = typeof body === "string" || ArrayBuffer.isView(body) ? {} : Object(body);
  const pieces: Pieces | undefined = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator])?.call(iterable);
  if (pieces) return chunkedBody(pieces, files);
  const source = requireSource(body, files);
  return { length: source.length, type: typeOf(body), open: () => source.open() };
}
