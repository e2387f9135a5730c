import { native } from "../../base/core/native";
import { decodeText } from "../../base/text/decode-text";
import { encodeUtf8 } from "../../base/text/utf8";
import type { Reading } from "../reading";

/** Once encoded. It is also the sitemap protocol's limit. */
const MAX_URL_BYTES = 2048;
export const LONG_URL = `A URL over ${MAX_URL_BYTES} bytes was left out.`;
/** In place of a URL. */
export const TOO_LONG = null;
/** A hint is a string in the heap until the call ends. */
const MAX_HINTED_URL = 256;

const AFTER_PATH = /[?#]|$/;

const REFRESH_TARGET = /^[\d.\s]{1,16}[;,]\s{0,8}(?:url\s{0,8}=\s{0,8})?["']?([^]+?)["']?\s*?$/i;

/** Undefined for another scheme, or for no URL at all. */
export type Resolved = string | undefined | typeof TOO_LONG;

const urlTidy = native<(reference: Uint8Array, target: Uint8Array) => number>("core_urlTidy");

/** The parser takes long over each character that it has to change, so the core changes them first. */
function tidy(reference: string): string | typeof TOO_LONG {
  const bytes = encodeUtf8(reference);
  const length = urlTidy(bytes, new Uint8Array(0));
  if (length > MAX_URL_BYTES) return TOO_LONG;
  const target = new Uint8Array(length);
  urlTidy(bytes, target);
  return decodeText(target);
}

function resolveWithin(reading: Reading, reference: string, base?: string): Resolved {
  const text = tidy(reference);
  // Parsing takes several copies in the heap, so what cannot fit is not parsed.
  if (text === TOO_LONG || (base && base.length + text.length > MAX_URL_BYTES)) return TOO_LONG;
  const url = reading.resolve(text, base);
  return url && url.length > MAX_URL_BYTES ? TOO_LONG : url;
}

/** The absolute form of a reference. If that is too long, it gives a hint instead. */
export function resolveOrHint(reading: Reading, reference: string, base?: string): string | undefined {
  const url = resolveWithin(reading, reference, base);
  if (url === TOO_LONG) reading.hint(LONG_URL);
  return url ?? undefined;
}

/** Resolves those of a page's references that the core leaves to the URL parser, minding the page's `<base>`. */
export class References {
  private base: string | undefined = undefined;

  constructor(private readonly reading: Reading) {}

  /** What references are relative to, without its query. It is empty unless that is an absolute URL. */
  get baseUrl(): string {
    const url = this.base ?? this.reading.resolve("") ?? "";
    return url.includes(":") ? url.slice(0, url.search(AFTER_PATH)) : "";
  }

  /** Takes the `href` of a `<base>`. */
  rebase(reference: string): void {
    const url = this.absolute(reference);
    if (url === TOO_LONG) this.reading.hint(LONG_URL);
    this.base = url ?? undefined;
  }

  /** Undefined too for a reference to a place on the same page. */
  absolute(reference = ""): Resolved {
    reference = reference.trim();
    return reference && reference[0] !== "#" ? resolveWithin(this.reading, reference, this.base) : undefined;
  }

  /** Where the `content` of a meta refresh sends a browser, if that is another page. */
  refreshTarget(content: string): Resolved {
    const url = this.absolute(REFRESH_TARGET.exec(content)?.[1]);
    return url === this.reading.resolve("") ? undefined : url;
  }

  hintAtRefresh(url: string): void {
    const target = url.length <= MAX_HINTED_URL ? url : 'a long URL, which selector "meta[http-equiv]" shows';
    this.reading.hint(`The page sends a browser on to ${target} (a meta refresh, which was not followed).`);
  }
}
