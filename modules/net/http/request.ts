import { invalidInput, quote } from "../../base/failure";
import { type JsonBytes, JsonText, type Pair } from "../../base/json/values";
import type { TextOutput } from "../../base/json/writer";
import type { FileReader } from "../../base/ports";
import { authorityOf, type Url } from "../../base/url/url";

export type Header = readonly [name: string, value: string];

/** What a body's `read` gives when its next bytes have yet to come. It calls `onReady` when they have. */
export const NOT_YET = -1;

/** Is opened again for a redirect or a retry. */
export interface RequestBody {
  /** Without a length, what is read has to be framed as chunks. */
  readonly length?: number;
  /** Sent unless the request has a `Content-Type` of its own. */
  readonly type: string;
  open(onReady?: () => void): FileReader;
}

export interface Request {
  readonly url: Url;
  readonly method: string;
  readonly headers: readonly Header[];
  readonly body?: RequestBody;
  /** The app says that it does no harm if it arrives twice. */
  readonly repeatable?: boolean;
}

export const METHODS = Object.freeze(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]);

const MAX_HEADERS = 32;
const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]|^$/;
const CONTROL = /[\0-\x08\x0a-\x1f\x7f]/;
const OURS =
  /^(host|content-length|transfer-encoding|connection|proxy-connection|keep-alive|upgrade|te|trailer|expect|accept-encoding)$/i;
const WRITING = /^(POST|PUT|PATCH|DELETE)$/;
const EMPTY_JSON = /^(\{\s*\}|\[\s*\])$/;
/** As much of a body as those look at. */
const OPENING_BYTES = 40;
const OPENS_AS_JSON = /^\s{0,16}(\{\s{0,16}["}]|\[\s{0,16}[-\d"{[\]])/;

export function isWriting(method: string): boolean {
  return WRITING.test(method);
}

export function findHeader(headers: readonly Header[], lowerCaseName: string): string | undefined {
  return headers.find((header) => header[0].toLowerCase() === lowerCaseName)?.[1];
}

export function isSafeToRepeat({ method, headers, repeatable }: Request): boolean {
  return !!repeatable || !isWriting(method) || !!findHeader(headers, "idempotency-key");
}

/** Checks a caller's headers, and leaves out those that are ours to set. */
export function readHeaders(given: readonly Pair[] = []): Header[] {
  const headers: Header[] = [];
  for (const [key, value] of given) {
    const name = key.trim();
    if (CONTROL.test(key) || NOT_TOKEN.test(name)) throw invalidInput(`${quote(key)} is not a valid header name.`);
    if (CONTROL.test(value)) throw invalidInput(`Header ${quote(name)} holds a line break or control character.`);
    if (findHeader(headers, name.toLowerCase()) !== undefined)
      throw invalidInput(`Header ${quote(name)} is given twice.`);
    if (!OURS.test(name)) headers.push([name, value.trim()]);
    if (headers.length > MAX_HEADERS) throw invalidInput(`There are over ${MAX_HEADERS} headers.`);
  }
  return headers;
}

/** Whether a tool's `body` is absent, `""`, `{}` or `[]`. The last two are sent only where they can be meant. */
export function isEmptyBody(value: JsonText | JsonBytes | undefined): boolean {
  if (!value?.buffer.length) return true;
  return !(value instanceof JsonText) && value.buffer.length <= OPENING_BYTES && EMPTY_JSON.test(value.buffer.text());
}

/** A tool's `body` input: text as it is, anything else as the JSON that the model wrote. */
export function readBody(value: JsonText | JsonBytes | undefined, method: string): RequestBody | undefined {
  if (!value?.buffer.length) return undefined;
  const { buffer } = value;
  const isText = value instanceof JsonText;
  const opening = buffer.text(0, Math.min(buffer.length, OPENING_BYTES));
  if (method === "GET" || method === "HEAD") {
    if (isEmptyBody(value)) return undefined;
    throw invalidInput(`A ${method} request cannot have a body.`, "Use POST, or put the values in the URL's query.");
  }
  const type = !isText || OPENS_AS_JSON.test(opening) ? "application/json" : "text/plain; charset=utf-8";
  return { length: buffer.length, type, open: () => buffer.open() };
}

/** Long parts are written alone, so that the script heap never holds a second copy. False if `output` is full. */
export function writeHead({ url, method, headers, body }: Request, output: TextOutput): boolean {
  const write = (...parts: string[]): boolean => parts.every((part) => output.writeText(part));
  if (!write(`${method} `, url.path, url.query, ` HTTP/1.1\r\nHost: ${authorityOf(url)}\r\n`)) return false;
  if (!headers.every(([name, value]) => write(name, ": ", value, "\r\n"))) return false;
  let ours = "";
  if (findHeader(headers, "user-agent") === undefined) ours += "User-Agent: Porthole\r\n";
  if (findHeader(headers, "accept") === undefined) ours += "Accept: */*\r\n";
  if (body && findHeader(headers, "content-type") === undefined) ours += `Content-Type: ${body.type}\r\n`;
  if (body && body.length === undefined) ours += "Transfer-Encoding: chunked\r\n";
  else if (body || (isWriting(method) && method !== "DELETE")) ours += `Content-Length: ${body?.length ?? 0}\r\n`;
  return write(`${ours}Accept-Encoding: identity\r\n\r\n`);
}
