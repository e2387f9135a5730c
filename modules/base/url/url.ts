import { Failure, quote } from "../failure";
import { replaceEach } from "../text/replace";
import { encodeUtf8 } from "../text/utf8";
import { type Host, parseHost, parsePort, splitPort } from "./host";

export type Scheme = "http" | "https";

/** An http(s) URL as the WHATWG standard reads it, less the fragment, which is never sent. */
export interface Url extends Host {
  readonly scheme: Scheme;
  readonly port: number;
  /** Percent-encoded, with no dot segments. */
  readonly path: string;
  /** Empty, or starting with `?`. */
  readonly query: string;
}

/** After percent-encoding. Holds a 4 KB `Location` and the origin that it is relative to. */
const MAX_URL_CHARS = 4608;
const MAX_PATH_SEGMENTS = 128;

const HINT = "Give a full URL, such as https://example.com/path.";
const SCHEME = /^[a-z][a-z0-9+.-]{0,31}:/i;
// Repeats are short or lazy: XS allocates for each character of a greedy one, and aborts if it cannot.
const TAB_OR_NEWLINE = /[\t\n\r]{1,16}/;
const CONTROLS_AT_AN_END = /^[\0- ]|[\0- ]$/;
const NOT_CONTROL = /[^\0- ]|$/;
const LAST_CONTROLS = /(?<![\0- ])[\0- ]*?$/;
const BACKSLASH = /\\/;
const NOT_SLASH = /[^/]|$/;
const DOT_SEGMENT = /^(\.|%2e)(\.|%2e)?$/i;
const MAY_HAVE_DOT_SEGMENT = /\/(\.|%2e)/i;
const ESCAPED_IN_PATH = /[^!-~]{1,16}|["<>^`{}]/u;
const ESCAPED_IN_QUERY = /[^!-~]{1,16}|["<>']/u;

function invalid(message: string, hint = HINT): Failure {
  return new Failure("InvalidUrl", message, hint);
}

function checkLength(chars: number): void {
  if (chars > MAX_URL_CHARS) throw invalid(`The URL is over ${MAX_URL_CHARS} characters.`, "Use a shorter URL.");
}

function percentEncode(text: string, escaped: RegExp): string {
  let { length } = text;
  return replaceEach(text, escaped, (match) => {
    let encoded;
    try {
      encoded = match === "'" ? "%27" : encodeURIComponent(match);
    } catch {
      throw invalid("The URL holds half of a Unicode character.");
    }
    checkLength((length += encoded.length - match.length));
    return encoded;
  });
}

function removeDotSegments(path: string): string {
  if (!MAY_HAVE_DOT_SEGMENT.test(path)) return path;
  const segments = path.split("/", MAX_PATH_SEGMENTS + 2).slice(1);
  if (segments.length > MAX_PATH_SEGMENTS) throw invalid(`The path has over ${MAX_PATH_SEGMENTS} segments.`);
  const kept: string[] = [];
  segments.forEach((segment, index) => {
    const dots = DOT_SEGMENT.exec(segment);
    if (dots?.[2]) kept.pop();
    if (!dots) kept.push(segment);
    else if (index === segments.length - 1) kept.push("");
  });
  return `/${kept.join("/")}`;
}

function before(text: string, mark: string): string {
  const at = text.indexOf(mark);
  return at < 0 ? text : text.slice(0, at);
}

export function defaultPort(scheme: Scheme): number {
  return scheme === "https" ? 443 : 80;
}

/** Gives the standard's answer or throws `InvalidUrl` or `InvalidPort`. With `base`, `text` may be relative. */
export function parseUrl(text: string, base?: Url): Url {
  checkLength(text.length);
  // Encoding only adds to the bytes, and a chip has no room for copies of more.
  if (text.length > MAX_URL_CHARS / 4) checkLength(encodeUtf8(text).length);
  if (CONTROLS_AT_AN_END.test(text)) text = text.slice(text.search(NOT_CONTROL), text.search(LAST_CONTROLS));
  let rest = replaceEach(before(text, "#"), TAB_OR_NEWLINE, () => "");
  // The same before it is cut up and encoded. Each byte outside ASCII will be three characters.
  if (rest.length > MAX_URL_CHARS / 12) checkLength(3 * encodeUtf8(rest).length - 2 * rest.length);

  const written = SCHEME.exec(rest)?.[0] ?? "";
  const scheme = written ? written.slice(0, -1).toLowerCase() : base?.scheme;
  if (scheme !== "http" && scheme !== "https") throw invalid(`${quote(text)} is not an http or https URL.`);
  rest = rest.slice(written.length);

  let path = before(rest, "?");
  rest = rest.slice(path.length);
  // In place of `rest`, so that a long URL is in the heap as few times as it can be.
  let query = (rest = percentEncode(rest, ESCAPED_IN_QUERY));
  path = replaceEach(path, BACKSLASH, () => "/");

  let host: Host;
  let port: number;
  if (base?.scheme === scheme && !path.startsWith("//")) {
    host = base;
    port = base.port;
    if (!path) query ||= base.query;
    if (!path.startsWith("/")) path = path ? base.path.slice(0, base.path.lastIndexOf("/") + 1) + path : base.path;
  } else {
    path = path.slice(path.search(NOT_SLASH));
    const authority = before(path, "/");
    if (authority.includes("@")) {
      throw invalid("The URL has a user name or password before its host.", "Send an Authorization header instead.");
    }
    const { host: hostText, port: portText } = splitPort(authority);
    host = parseHost(hostText);
    port = portText ? parsePort(portText) : defaultPort(scheme);
    path = path.slice(authority.length) || "/";
  }

  path = removeDotSegments(percentEncode(path, ESCAPED_IN_PATH));
  checkLength(host.host.length + path.length + query.length);
  return { scheme, host: host.host, name: host.name, address: host.address, port, path, query };
}

/** The value of the `Host` header. */
export function authorityOf(url: Url): string {
  return url.port === defaultPort(url.scheme) ? url.host : `${url.host}:${url.port}`;
}

export function originOf(url: Url): string {
  return `${url.scheme}://${authorityOf(url)}`;
}

export function formatUrl(url: Url): string {
  return originOf(url) + url.path + url.query;
}
