// `web_fetch`'s three kinds of body. `multipart` stays the JSON that the model wrote, and is encoded as it is sent.
import { type Failure, invalidInput, quote } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import type { JsonBytes, JsonText } from "../../base/json/values";
import type { Files } from "../../base/ports";
import { typeOfFile } from "../../files/file-type";
import { scopePath } from "../../files/path";
import { type Content, escapeName, formContent, labelOf, multipartContent } from "../../net/http/form";
import { MULTIPART_TYPE, partOpening, readContent } from "../../net/http/form";
import { type Header, isEmptyBody } from "../../net/http/request";
import { BINARY_TYPE, fileSource, FORM_TYPE, type Piece } from "../../net/http/source";

export const MAX_PARTS = 64;

export interface BodyInput {
  readonly method: string;
  readonly body?: JsonText | JsonBytes;
  readonly form?: JsonBytes;
  readonly multipart?: JsonBytes;
}

const TAKES_A_FORM = /^(POST|PUT|PATCH)$/;
const MEDIA_TYPE = /^[\w.+-]{1,64}\/[\w.+-]{1,128}( ?;[ -~]{1,128})?$/;

function* escapedName(texts: Iterable<string>): Generator<Piece> {
  for (const text of texts) yield escapeName(text);
}

function* partPieces(part: JsonSpan, boundary: string, files: Files): Generator<Piece> {
  const [name, value, path, filename, type] = part.pick("name", "value", "path", "filename", "content_type");
  const refuse = (why: string): Failure => invalidInput(`The part ${quote(name?.short() ?? "")} ${why}.`);
  if (!name || name.isEmpty) throw refuse("needs a name");
  const isFile = path?.isEmpty === false;
  if (isFile && value?.isEmpty === false) throw refuse('can have either "value" or "path"');
  if (!isFile && !value) throw refuse('needs a "value"');
  yield partOpening(boundary);
  yield* escapedName(name.texts());
  if (value && !isFile) {
    if (filename?.short() || type?.short()) throw refuse('can have "filename" and "content_type" only with "path"');
    yield '"\r\n\r\n';
    return yield* value.texts();
  }
  const scoped = scopePath(path?.short() ?? "");
  const mediaType = type?.short() || (typeOfFile(filename?.short() ?? "") ?? typeOfFile(scoped) ?? BINARY_TYPE);
  if (!MEDIA_TYPE.test(mediaType)) throw refuse("has a content_type that is no media type");
  yield '"; filename="';
  yield* escapedName(filename?.isEmpty === false ? filename.texts() : [scoped.slice(scoped.lastIndexOf("/") + 1)]);
  yield `"\r\nContent-Type: ${mediaType}\r\n\r\n`;
  yield fileSource(files, scoped);
}

function* multipartPieces(parts: JsonSpan, boundary: string, files: Files): Generator<Piece> {
  for (const part of parts.contents()) {
    yield* partPieces(part, boundary, files);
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
export function readAnyBody(input: BodyInput, headers: readonly Header[], files: Files): Content {
  const { method, body } = input;
  const form = spanOf(input.form);
  const parts = spanOf(input.multipart);
  if (!form && !parts) return readContent(method, headers, body);
  const field = form ? "form" : "multipart";
  if ((form && parts) || !isEmptyBody(body)) {
    throw invalidInput('Only one of "body", "form" and "multipart" can be given.');
  }
  if (!TAKES_A_FORM.test(method)) throw invalidInput(`"${field}" needs the method POST, PUT or PATCH.`);
  const label = labelOf(headers);
  const agrees = label === undefined || label === MULTIPART_TYPE || (form && label === FORM_TYPE);
  if (!agrees) {
    throw invalidInput(`"${field}" sets its own Content-Type.`, "Leave that header out.");
  }
  if (!parts) return formContent(headers, (form as JsonSpan).buffer);
  return multipartContent(headers, (boundary) => multipartPieces(parts, boundary, files));
}

// So that the linker leaves them in flash.
for (const generator of [escapedName, partPieces, multipartPieces]) Object.freeze(generator.prototype);
