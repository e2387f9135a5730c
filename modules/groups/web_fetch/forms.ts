// `form` and `multipart` stay the JSON that the model wrote, and are encoded as they are sent.
import { type Failure, invalidInput, quote } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import type { JsonBytes, JsonText } from "../../base/json/values";
import type { Files } from "../../base/ports";
import { replaceEach } from "../../base/text/replace";
import { scopePath } from "../../files/path";
import { findHeader, type Header, readBody, type RequestBody } from "../../net/http/request";
import { BINARY_TYPE, fileSource, FORM_TYPE, formEncoded, joined, type Piece } from "../../net/http/source";

export const MAX_PARTS = 64;

export interface BodyInput {
  readonly method: string;
  readonly body?: JsonText | JsonBytes;
  readonly form?: JsonBytes;
  readonly multipart?: JsonBytes;
}

const TAKES_A_FORM = /^(POST|PUT|PATCH)$/;
const ENDS_A_NAME = /["\r\n]/;
const MEDIA_TYPE = /^[\w.+-]{1,64}\/[\w.+-]{1,128}( ?;[ -~]{1,128})?$/;

function* formPieces(form: JsonSpan): Generator<Piece> {
  let separator = "";
  let name = form;
  for (const span of form.contents()) {
    if (span.kind === "name") name = span;
    if (span.kind === "name" || span.kind === "null") continue;
    yield separator;
    yield* formEncoded(name.texts());
    yield "=";
    yield* formEncoded(span.texts());
    separator = "&";
  }
}

function* escapedName(texts: Iterable<string>): Generator<Piece> {
  for (const text of texts) yield replaceEach(text, ENDS_A_NAME, encodeURIComponent);
}

function* partPieces(part: JsonSpan, files: Files): Generator<Piece> {
  const [name, value, path, filename, type] = part.pick("name", "value", "path", "filename", "content_type");
  const refuse = (why: string): Failure => invalidInput(`The part ${quote(name?.short() ?? "")} ${why}.`);
  if (!name || name.isEmpty) throw refuse("needs a name");
  if (!value === !path) throw refuse(value ? 'can have either "value" or "path"' : 'needs a "value"');
  yield 'Content-Disposition: form-data; name="';
  yield* escapedName(name.texts());
  if (value) {
    if (filename?.short() || type?.short()) throw refuse('can have "filename" and "content_type" only with "path"');
    yield '"\r\n\r\n';
    return yield* value.texts();
  }
  const mediaType = type?.short() || BINARY_TYPE;
  if (!MEDIA_TYPE.test(mediaType)) throw refuse("has a content_type that is no media type");
  const scoped = scopePath(path?.short() ?? "");
  yield '"; filename="';
  yield* escapedName(filename?.isEmpty === false ? filename.texts() : [scoped.slice(scoped.lastIndexOf("/") + 1)]);
  yield `"\r\nContent-Type: ${mediaType}\r\n\r\n`;
  yield fileSource(files, scoped);
}

function* multipartPieces(parts: JsonSpan, boundary: string, files: Files): Generator<Piece> {
  for (const part of parts.contents()) {
    yield `--${boundary}\r\n`;
    yield* partPieces(part, files);
    yield "\r\n";
  }
  yield `--${boundary}--\r\n`;
}

/** Undefined for one that is absent or empty. */
function spanOf(given?: JsonBytes): JsonSpan | undefined {
  const span = given && JsonSpan.of(given.buffer);
  for (const { kind } of span?.contents() ?? []) if (kind !== "name" && kind !== "null") return span;
  return undefined;
}

/** The request's body, from whichever of `body`, `form` and `multipart` is given. */
export function readAnyBody(input: BodyInput, headers: readonly Header[], files: Files): RequestBody | undefined {
  const { method, body } = input;
  const form = spanOf(input.form);
  const parts = spanOf(input.multipart);
  if (!form && !parts) return readBody(body, method);
  const field = form ? "form" : "multipart";
  if ((form && parts) || body?.buffer.length) {
    throw invalidInput('Only one of "body", "form" and "multipart" can be given.');
  }
  if (!TAKES_A_FORM.test(method)) throw invalidInput(`"${field}" needs the method POST, PUT or PATCH.`);
  if (findHeader(headers, "content-type") !== undefined) {
    throw invalidInput(`"${field}" sets its own Content-Type.`, "Leave that header out.");
  }
  if (!parts) return { ...joined(() => formPieces(form as JsonSpan)), type: FORM_TYPE };
  let boundary = "porthole-";
  while (boundary.length < 33) boundary += Math.floor(Math.random() * 10);
  const type = `multipart/form-data; boundary=${boundary}`;
  return { ...joined(() => multipartPieces(parts, boundary, files)), type };
}

// So that the linker leaves them in flash.
for (const generator of [formPieces, escapedName, partPieces, multipartPieces]) Object.freeze(generator.prototype);
