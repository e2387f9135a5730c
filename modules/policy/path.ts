import { replaceEach } from "../text/replace";

const ESCAPE = /%[0-9a-f]{2}/i;
const ASCII_ESCAPE = /%[0-7][0-9a-f]/i;
const UNRESERVED = /[\w.~-]/;
const OTHER_SEPARATOR = /\\|;[^/\\]*?(?=[/\\]|$)/;
const EMPTY_SEGMENTS = /(?:\/\.?){1,16}(?=\/)/;
const CLIMBS = /\/\.\.[\0- ]*?([/?#]|$)/;

function unescape(escape: string): string {
  return String.fromCharCode(parseInt(escape.slice(1), 16));
}

/** The spelling that RFC 3986 calls equivalent. */
export function normalizePath(path: string): string {
  return replaceEach(path, ESCAPE, (escape) => {
    const character = unescape(escape);
    return UNRESERVED.test(character) ? character : escape.toUpperCase();
  });
}

/** The path as a lenient server may read it: decoded twice, any case, no `;parameters`, `\` and `//` as `/`. */
function loosen(path: string): string {
  const decoded = replaceEach(replaceEach(path, ASCII_ESCAPE, unescape), ASCII_ESCAPE, unescape);
  const slashed = replaceEach(decoded.toLowerCase(), OTHER_SEPARATOR, () => "/");
  return replaceEach(slashed, EMPTY_SEGMENTS, () => "");
}

function startsWithSegments(path: string, prefix: string): boolean {
  return `${path}/`.startsWith(prefix.endsWith("/") ? prefix : `${prefix}/`);
}

/** True when no server could read `path` as outside `prefix`: `/v1/..%2Fadmin` is not surely under `/v1`. */
export function isSurelyUnder(path: string, prefix: string): boolean {
  if (!prefix) return true;
  // No character takes more than three to write, so the rest cannot bear on the prefix.
  const start = normalizePath(path.slice(0, 3 * (prefix.length + 1)));
  return startsWithSegments(start, prefix) && !CLIMBS.test(loosen(path));
}

/** True when some server could read `path` as inside `prefix`. */
export function isPerhapsUnder(path: string, prefix: string): boolean {
  const loose = loosen(path);
  return startsWithSegments(loose, loosen(prefix)) || CLIMBS.test(loose);
}
