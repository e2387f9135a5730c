import { replaceEach } from "../base/text/replace";
import { readLeniently } from "./lenient-path";

const ESCAPE = /%[0-9a-f]{2}/i;
const UNRESERVED = /[\w.~-]/;

/** The spelling that RFC 3986 calls equivalent. */
export function normalizePath(path: string): string {
  return replaceEach(path, ESCAPE, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return UNRESERVED.test(character) ? character : escape.toUpperCase();
  });
}

function startsWithSegments(path: string, prefix: string): boolean {
  return `${path}/`.startsWith(prefix.endsWith("/") ? prefix : `${prefix}/`);
}

/** True when no server could read `path` as outside `prefix`: `/v1/..%2Fadmin` is not surely under `/v1`. */
export function isSurelyUnder(path: string, prefix: string): boolean {
  if (!prefix) return true;
  // No character takes more than three to write, so the rest cannot bear on the prefix.
  const start = normalizePath(path.slice(0, 3 * (prefix.length + 1)));
  return startsWithSegments(start, prefix) && !readLeniently(path).mayLeadAnywhere;
}

/** True when some server could read `path` as inside `prefix`. */
export function isPerhapsUnder(path: string, prefix: string): boolean {
  const { text, mayLeadAnywhere } = readLeniently(path);
  return mayLeadAnywhere || text.startsWith(readLeniently(prefix).text);
}
