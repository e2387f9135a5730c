// Which credentials a request gets, and how they are put in.
import { replaceEach } from "../base/text/replace";
import type { Url } from "../base/url/url";
import type { Request } from "../net/http/request";
import { allows, covers } from "../policy/match";
import type { Binding, Credential } from "./credential";

const ASCII_ESCAPE = /%(25)?[0-7][0-9a-f]/i;
const PLAIN_IN_PATH = /%(2F|3A|3D|40)/;
const PUNCTUATION = /[^a-z0-9]/;
const NEXT_PARAMETER = /[&;]|$/;
const END_OF_NAME = /[=[]|$/;
/** No spelling of a name of 64 characters is longer. */
const MAX_NAME_CHARS = 320;

/** A name as a lenient server may read it: decoded, in any case, with `-`, `_` and `.` alike, and `[]` left off. */
function looseName(text: string): string {
  const unescape = (escape: string): string => String.fromCharCode(parseInt(escape.slice(-2), 16));
  const decoded = replaceEach(
    text.slice(0, Math.min(text.search(END_OF_NAME), MAX_NAME_CHARS)),
    ASCII_ESCAPE,
    unescape,
  );
  return replaceEach(decoded.slice(0, decoded.search(END_OF_NAME)).toLowerCase(), PUNCTUATION, () => "");
}

/** `{NAME}` as it is spelled in `path`. A URL's braces may have been percent-encoded. */
function placeholderIn(path: string, name: string): string | undefined {
  return [`%7B${name}%7D`, `%7b${name}%7d`, `{${name}}`].find((spelling) => path.includes(spelling));
}

/** Telegram's tokens have a colon, and a webhook's secret may be several segments. */
function inPath(secret: string): string {
  return replaceEach(encodeURIComponent(secret), PLAIN_IN_PATH, decodeURIComponent);
}

/** `location` with the credential's name in place of its secret. */
export function withPlaceholder(location: string, { path, secret = "" }: Credential): string {
  const spelling = [inPath(secret), encodeURIComponent(secret)].find((it) => location.includes(it));
  return spelling ? location.replace(spelling, () => `{${path}}`) : location;
}

/** Equal for two credentials that would fill the same header or parameter. */
export function placeOf({ header = "Authorization", query, path }: Binding): string {
  if (path) return `{${path}}`;
  return query ? `?${looseName(query)}` : looseName(header);
}

function outranks(a: Credential, b: Credential): boolean {
  return a.app === b.app ? covers(b.pattern, a.pattern) && !covers(a.pattern, b.pattern) : !!a.app;
}

export function isFor(credential: Credential, url: Url, app: string | undefined): boolean {
  if (credential.app && credential.app !== app) return false;
  if ((url.scheme !== "https" && !credential.http) || !allows(credential.pattern, url)) return false;
  return !credential.path || !!placeholderIn(url.path, credential.path);
}

/** Of those that a request is for, one for each place: the app's own before another, then the narrower host, then the earlier key. */
export function chooseCredentials(all: readonly Credential[]): Credential[] {
  const chosen: Credential[] = [];
  for (const credential of all) {
    const rival = chosen.findIndex((it) => placeOf(it) === placeOf(credential));
    if (rival < 0) chosen.push(credential);
    else if (outranks(credential, chosen[rival])) chosen[rival] = credential;
  }
  return chosen;
}

/** `query` with `name` at its end, and nowhere else. */
function withParameter(query: string, name: string, value: string): string {
  const taken = looseName(name);
  let kept = "";
  while (query.length > 1) {
    const end = query.slice(1).search(NEXT_PARAMETER) + 1;
    if (looseName(query.slice(1, end)) !== taken) kept += query.slice(0, end);
    query = query.slice(end);
  }
  return `?${kept && `${kept.slice(1)}&`}${name}=${encodeURIComponent(value)}`;
}

/** A copy of `request` in which the credential takes the place of whatever the caller put there. */
export function withCredential(request: Request, { header, query, path, secret = "" }: Credential): Request {
  const { url } = request;
  // Only the first, so that a URL cannot grow by more than one secret.
  if (path)
    return {
      ...request,
      url: { ...url, path: url.path.replace(placeholderIn(url.path, path) as string, () => inPath(secret)) },
    };
  if (query) return { ...request, url: { ...url, query: withParameter(url.query, query, secret) } };
  const name = header ?? "Authorization";
  const taken = looseName(name);
  const others = request.headers.filter((it) => looseName(it[0]) !== taken);
  return { ...request, headers: [...others, [name, header ? secret : `Bearer ${secret}`]] };
}
