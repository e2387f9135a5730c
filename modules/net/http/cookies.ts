import type { Url } from "../../base/url/url";
import { findHeader, type Request } from "./request";

/** Of one response's cookies, and of a call's. They are strings in the heap, like the headers that they become. */
export const MAX_COOKIE_CHARS = 2048;
export const MAX_COOKIES = 16;

const PAIR = /^([!#-+\-.0-9A-Z^-z|~]+?) {0,8}= {0,8}([ -:<-~]*?) {0,8}(;|$)/;
const REMOVES = /; {0,8}max-age {0,8}= {0,8}(0 {0,8}(;|$)|-)/i;

/** A cookie with no value is one that its server removes. */
export type Cookie = readonly [name: string, value: string];

export function parseSetCookie(header: string): Cookie | undefined {
  const match = PAIR.exec(header);
  return match ? [match[1], REMOVES.test(header) ? "" : match[2]] : undefined;
}

/**
 * The cookies that redirects have set during one call. Each goes back to the host that set it and to no other, whatever
 * its `Domain`; and only over https, if it came that way.
 */
export class CookieJar {
  private cookies: { readonly host: string; readonly isSecure: boolean; readonly cookie: Cookie }[] = [];

  /** The oldest make room. */
  add({ host, scheme }: Url, cookie: Cookie): void {
    const cookies = this.cookies.filter((it) => it.host !== host || it.cookie[0] !== cookie[0]);
    if (cookie[1]) cookies.push({ host, isSecure: scheme === "https", cookie });
    const chars = (): number => cookies.reduce((sum, it) => sum + it.cookie[0].length + it.cookie[1].length, 0);
    while (cookies.length > MAX_COOKIES || chars() > MAX_COOKIE_CHARS) cookies.shift();
    this.cookies = cookies;
  }

  /** `request` with its host's cookies, which replace the caller's own of the same names. */
  sendWith(request: Request): Request {
    const { url, headers } = request;
    const ours = this.cookies.filter((it) => it.host === url.host && (url.scheme === "https" || !it.isSecure));
    if (ours.length === 0) return request;
    let given = `; ${findHeader(headers, "cookie") ?? ""};`;
    for (const { cookie } of ours) {
      const at = given.indexOf(`; ${cookie[0]}=`);
      if (at >= 0) given = given.slice(0, at) + given.slice(given.indexOf(";", at + 1));
    }
    const pairs = ours.map(({ cookie }) => cookie.join("="));
    if (given.length > "; ;".length) pairs.unshift(given.slice("; ".length, -1));
    const others = headers.filter(([name]) => name.toLowerCase() !== "cookie");
    return { ...request, headers: [...others, ["Cookie", pairs.join("; ")]] };
  }
}
