import { formatUrl, originOf, parseUrl, type Url } from "../base/url/url";
import type { Resolve } from "./reading";

const PLAIN_FRAGMENT = /#[\w.~%:/?@!$&*+,;=-]{1,128}$/;
const PLAIN_REFERENCE = /^[\w.~%/?=&#+-]{1,256}$/;

/** Makes a page's references absolute, with the parser that the policy uses. A file has no URL, so its relative ones stay. */
export function resolverFor(page?: Url): Resolve {
  return (reference, base) => {
    try {
      const url = formatUrl(parseUrl(reference, base ? parseUrl(base) : page));
      return reference.includes("#") ? url + (PLAIN_FRAGMENT.exec(reference)?.[0] ?? "") : url;
    } catch {
      // Another scheme, or no URL at all.
      return !page && PLAIN_REFERENCE.test(reference) ? reference : undefined;
    }
  };
}

/** A query can hold a secret. */
export function withoutQuery(url: Url): string {
  return originOf(url) + url.path;
}
