import { Failure, invalidInput, quote } from "../../base/failure";
import type { JsonBytes, JsonText, Pair } from "../../base/json/values";
import type { FileReader, Files } from "../../base/ports";
import { replaceEach } from "../../base/text/replace";
import { encodeUtf8 } from "../../base/text/utf8";
import { scopePath } from "../../files/path";
import { bytesReader, findHeader, type Header, readBody, type RequestBody } from "../../net/http/request";
import { byteLength } from "../../read/measure";

export const MAX_PARTS = 64;

export interface Part {
  readonly name: string;
  readonly value?: string;
  readonly path?: string;
  readonly filename?: string;
  readonly content_type?: string;
}

export interface BodyInput {
  readonly method: string;
  readonly body?: JsonText | JsonBytes;
  readonly form?: readonly Pair[];
  readonly multipart?: readonly Part[];
}

/** A stretch of a body: text, or a file with the size that it had when the body's length was told. */
type Piece = string | { readonly path: string; readonly size: number };

const TAKES_A_FORM = /^(POST|PUT|PATCH)$/;
const ENCODED_SPACE = /%20/;
const ENDS_A_NAME = /["\r\n]/;
const MEDIA_TYPE = /^[\w.+-]{1,64}\/[\w.+-]{1,128}( ?;[ -~]{1,128})?$/;

/** Reads pieces one after another, holding one at a time. */
class PiecesReader implements FileReader {
  private index = -1;
  private current: FileReader | undefined = undefined;
  private left = 0;

  constructor(
    private readonly pieces: readonly Piece[],
    private readonly files: Files,
  ) {}

  read(into: Uint8Array): number {
    while (!this.left) {
      this.close();
      if (++this.index >= this.pieces.length) return 0;
      const piece = this.pieces[this.index];
      if (typeof piece !== "string" && this.files.stat(piece.path)?.size !== piece.size) throw changed();
      this.current = typeof piece === "string" ? bytesReader(encodeUtf8(piece)) : this.files.open(piece.path);
      this.left = sizeOf(piece);
    }
    const count = (this.current as FileReader).read(into.subarray(0, this.left));
    if (!count) throw changed();
    this.left -= count;
    return count;
  }

  close(): void {
    this.current?.close();
    this.current = undefined;
  }
}

function changed(): Failure {
  return new Failure("StorageFailed", "A file changed while it was being sent.", "Send it again.", true);
}

function sizeOf(piece: Piece): number {
  return typeof piece === "string" ? byteLength(piece) : piece.size;
}

function bodyOf(pieces: readonly Piece[], type: string, files: Files): RequestBody {
  const length = pieces.reduce((sum: number, piece) => sum + sizeOf(piece), 0);
  return { length, type, open: () => new PiecesReader(pieces, files) };
}

function formEncode(text: string): string {
  return replaceEach(encodeURIComponent(text), ENCODED_SPACE, () => "+");
}

function quoted(name: string): string {
  return `"${replaceEach(name, ENDS_A_NAME, encodeURIComponent)}"`;
}

function partPieces({ name, value, path, filename, content_type }: Part, files: Files): Piece[] {
  const refuse = (why: string): Failure => invalidInput(`The part ${quote(name)} ${why}.`);
  const disposition = `Content-Disposition: form-data; name=${quoted(name)}`;
  if (!name) throw refuse("needs a name");
  if (value === undefined && path === undefined) throw refuse('needs a "value"');
  if (value !== undefined && path !== undefined) throw refuse('can have either "value" or "path"');
  if (path === undefined) {
    if (filename || content_type) throw refuse('can have "filename" and "content_type" only with "path"');
    return [`${disposition}\r\n\r\n`, value as string];
  }
  const type = content_type || "application/octet-stream";
  if (!MEDIA_TYPE.test(type)) throw refuse("has a content_type that is no media type");
  const scoped = scopePath(path);
  const found = files.stat(scoped);
  if (!found || found.isFolder) throw refuse(`names ${quote(scoped)}, which is no file`);
  const shownName = quoted(filename || scoped.slice(scoped.lastIndexOf("/") + 1));
  return [`${disposition}; filename=${shownName}\r\nContent-Type: ${type}\r\n\r\n`, { path: scoped, size: found.size }];
}

function multipartBody(parts: readonly Part[], files: Files): RequestBody {
  let boundary = "porthole-";
  while (boundary.length < 33) boundary += Math.floor(Math.random() * 36).toString(36);
  const pieces: Piece[] = [];
  const between = `\r\n--${boundary}\r\n`;
  for (const part of parts) pieces.push(pieces.length ? between : between.slice(2), ...partPieces(part, files));
  pieces.push(`\r\n--${boundary}--\r\n`);
  return bodyOf(pieces, `multipart/form-data; boundary=${boundary}`, files);
}

/** The request's body, from whichever of `body`, `form` and `multipart` is given. An empty one is not. */
export function readAnyBody(input: BodyInput, headers: readonly Header[], files: Files): RequestBody | undefined {
  const { method, body, form = [], multipart = [] } = input;
  if (!form.length && !multipart.length) return readBody(body, method);
  const field = form.length ? "form" : "multipart";
  if ((form.length && multipart.length) || body?.buffer.length) {
    throw invalidInput('Only one of "body", "form" and "multipart" can be given.');
  }
  if (!TAKES_A_FORM.test(method)) throw invalidInput(`"${field}" needs the method POST, PUT or PATCH.`);
  if (findHeader(headers, "content-type") !== undefined) {
    throw invalidInput(`"${field}" sets its own Content-Type.`, "Leave that header out.");
  }
  if (multipart.length) return multipartBody(multipart, files);
  const pieces = form.map(([name, value], index) => `${index ? "&" : ""}${formEncode(name)}=${formEncode(value)}`);
  return bodyOf(pieces, "application/x-www-form-urlencoded", files);
}
