// A form stays the JSON that the model wrote, and is encoded as it is sent.
import { invalidInput } from "../../base/failure";
import { readerOver } from "../../base/json/reader";
import { JsonSpan } from "../../base/json/span";
import { JsonBytes, type JsonText } from "../../base/json/values";
import type { ByteBuffer } from "../../base/memory/buffer";
import { replaceEach } from "../../base/text/replace";
import { charsetLabel } from "./media-type";
import { findHeader, type Header, readBody, type Request, type RequestBody } from "./request";
import { FORM_TYPE, formEncoded, joined, type Piece } from "./source";

/** A request's body, and the headers that go with it. */
export type Content = Pick<Request, "headers" | "body">;

export const MULTIPART_TYPE = "multipart/form-data";

/** A nested field repeats the names around it, so without this a short input could make a very long body. */
const MAX_NAME_CHARS = 256;
const BOUNDARY_CHARS = 33;
const ENDS_A_NAME = /["\r\n]/;
const IS_UTF8 = /^utf-?8$/;

/** An object or array whose members are being read. */
interface Parent {
  readonly name: string;
  /** How many items an array has had. An object has none. */
  items?: number;
}

/** The plain values of an object, under names such as `card[number]` and `rows[0][id]`. An array's repeat its name. */
function* fieldsOf(object: ByteBuffer): Generator<[name: string, value: JsonSpan]> {
  const reader = readerOver(object);
  const parents: Parent[] = [];
  let name = "";
  do {
    const token = reader.next();
    const parent = parents[parents.length - 1];
    const isNested = token === "object" || token === "array";
    if (token === "name") name = parents.length > 1 ? `${parent.name}[${reader.text()}]` : reader.text();
    else if (parent?.items !== undefined) {
      name = isNested ? `${parent.name}[${parent.items}]` : parent.name;
      parent.items++;
    }
    if (name.length > MAX_NAME_CHARS || (token === "name" && reader.isPartial)) {
      throw invalidInput(`A form field's name has over ${MAX_NAME_CHARS} characters.`);
    }
    if (isNested) parents.push({ name, items: token === "array" ? 0 : undefined });
    else if (token === "end") parents.pop();
    else if (token !== "name" && token !== "null") {
      const from = reader.tokenAt;
      reader.finishValue(token);
      yield [name, new JsonSpan(object, from, reader.position, token)];
    }
  } while (parents.length);
}

function* urlEncodedPieces(object: ByteBuffer): Generator<Piece> {
  let separator = "";
  for (const [name, value] of fieldsOf(object)) {
    yield separator;
    yield* formEncoded([name]);
    yield "=";
    yield* formEncoded(value.texts());
    separator = "&";
  }
}

/** A part's name or file name, as it stands between quotes. */
export function escapeName(name: string): string {
  return replaceEach(name, ENDS_A_NAME, encodeURIComponent);
}

/** What comes before a part's name. */
export function partOpening(boundary: string): string {
  return `--${boundary}\r\nContent-Disposition: form-data; name="`;
}

function* fieldParts(object: ByteBuffer, boundary: string): Generator<Piece> {
  for (const [name, value] of fieldsOf(object)) {
    yield `${partOpening(boundary)}${escapeName(name)}"\r\n\r\n`;
    yield* value.texts();
    yield "\r\n";
  }
  yield `--${boundary}--\r\n`;
}

/** The `Content-Type` among `headers`, in lower case and without parameters. */
export function labelOf(headers: readonly Header[]): string | undefined {
  return findHeader(headers, "content-type")?.split(";", 1)[0].trim().toLowerCase();
}

/** The boundary is ours, since the caller's may be missing or stand in the content. */
export function multipartContent(headers: readonly Header[], pieces: (boundary: string) => Iterable<Piece>): Content {
  let boundary = "porthole-";
  while (boundary.length < BOUNDARY_CHARS) boundary += Math.floor(Math.random() * 10);
  const body: RequestBody = { ...joined(() => pieces(boundary)), type: `${MULTIPART_TYPE}; boundary=${boundary}` };
  return { headers: headers.filter(([name]) => name.toLowerCase() !== "content-type"), body };
}

/** An object's members as a form: multipart if `headers` say so, and else URL-encoded. */
export function formContent(headers: readonly Header[], object: ByteBuffer): Content {
  if (!IS_UTF8.test(charsetLabel(findHeader(headers, "content-type")) ?? "utf-8")) {
    throw invalidInput("A form is encoded as UTF-8, not in that charset.", 'Give "body" as text that is encoded.');
  }
  if (labelOf(headers) === MULTIPART_TYPE) return multipartContent(headers, (boundary) => fieldParts(object, boundary));
  return { headers, body: { ...joined(() => urlEncodedPieces(object)), type: FORM_TYPE } };
}

/** A tool's `body` input, encoded as its `Content-Type` says. */
export function readContent(method: string, headers: readonly Header[], given?: JsonText | JsonBytes): Content {
  const body = readBody(given, method);
  const label = labelOf(headers);
  if (!body || !(given instanceof JsonBytes) || (label !== FORM_TYPE && label !== MULTIPART_TYPE)) {
    return { headers, body };
  }
  if (readerOver(given.buffer).next() === "object") return formContent(headers, given.buffer);
  throw invalidInput(`Under ${label}, "body" must be an object of fields, or text that is encoded.`);
}

// So that the linker leaves them in flash.
for (const generator of [fieldsOf, urlEncodedPieces, fieldParts]) Object.freeze(generator.prototype);
