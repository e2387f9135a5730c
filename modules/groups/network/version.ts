// Tells whether a later response is the rest of the same file. When in doubt, it is not.
import { formatUrl, type Url } from "../../base/url/url";
import type { Response } from "../../net/http/client";
import { readContentRange } from "../../net/http/range";
import type { Request } from "../../net/http/request";

/** The response headers that this file reads. */
export const VERSION_HEADERS = Object.freeze(["etag", "last-modified", "date"]);

const STRONG_TAG = /^"[!#-~]{0,200}"$/;
const DATE = /^[\w ,:-]{1,40}$/;

/** One version of a file. A validator means something only at the URL that gave it. */
export interface Version {
  readonly url: Url;
  readonly header: "etag" | "last-modified";
  readonly validator: string;
  readonly length?: number;
}

/** A range counts encoded bytes, and the file holds decoded ones. */
function isEncoded({ head }: Response): boolean {
  return head.coding !== "identity";
}

/** Undefined when a transfer of this response could not be resumed safely. */
export function versionOf(response: Response): Version | undefined {
  const { url, head, length } = response;
  const [etag, modified = "", date] = VERSION_HEADERS.map((name) => head.header(name));
  if (isEncoded(response)) return undefined;
  if (etag !== undefined) return STRONG_TAG.test(etag) ? { url, header: "etag", validator: etag, length } : undefined;
  // A file that changed in the second of the response may change again under the same date.
  const isStrong = DATE.test(modified) && date && date !== modified;
  return isStrong ? { url, header: "last-modified", validator: modified, length } : undefined;
}

export function requestForRest({ url, validator }: Version, from: number): Request {
  return {
    url,
    method: "GET",
    headers: [
      ["Range", `bytes=${from}-`],
      ["If-Range", validator],
    ],
  };
}

/** The whole file's length, if this 206 goes on with `version` at `from`. Some servers ignore `If-Range`. */
export function lengthIfRest(response: Response, version: Version, from: number): number | undefined {
  const range = readContentRange(response.head.needed["content-range"]);
  if (!range || isEncoded(response) || formatUrl(response.url) !== formatUrl(version.url)) return undefined;
  // RFC 9110 has a 206 repeat the tag, but lets it leave out the date once `If-Range` has matched.
  const validator = response.head.header(version.header) ?? (version.header === "etag" ? undefined : version.validator);
  const length = range.total;
  const isRest = validator === version.validator && range.first === from && length === (version.length ?? length);
  return isRest ? length : undefined;
}
