import { encodeUtf8 } from "../../base/text/utf8";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { attribute } from "./attributes";

/** Once encoded. It is also the sitemap protocol's limit. */
export const MAX_URL_BYTES = 2048;
export const REFERENCES_BYTES = MAX_URL_BYTES;
export const LONG_URL = `A URL over ${MAX_URL_BYTES} bytes was left out.`;
/** A hint is a string in the heap until the call ends. */
const MAX_HINTED_URL = 256;

const ESCAPED = /[^!-~]|["'<>^`{}]/;
const ESCAPE_BYTES = "%20".length;

const REFRESH_TARGET = /^[\d.\s]{1,16}[;,]\s{0,8}(?:url\s{0,8}=\s{0,8})?["']?([^]+?)["']?\s*?$/i;

function outgrowsLimit(reference: string): boolean {
  const bytes = encodeUtf8(reference);
  if (ESCAPE_BYTES * bytes.length <= MAX_URL_BYTES) return false;
  const lengthOf = (byte: number): number => (ESCAPED.test(String.fromCharCode(byte)) ? ESCAPE_BYTES : 1);
  return bytes.reduce((sum, byte) => sum + lengthOf(byte), 0) > MAX_URL_BYTES;
}

/** The absolute form of a reference, or undefined for another scheme or a URL that is too long. */
export function resolveWithin(reading: Reading, reference: string, base?: string): string | undefined {
  // Parsing takes several copies in the heap, so what cannot fit is not parsed.
  const isTooLong = outgrowsLimit(reference) || (!!base && base.length + reference.length > MAX_URL_BYTES);
  const url = isTooLong ? undefined : reading.resolve(reference, base);
  if (!isTooLong && (url === undefined || url.length <= MAX_URL_BYTES)) return url;
  reading.hint(LONG_URL);
  return undefined;
}

/** Resolves a page's references, minding its `<base>`. */
export class References {
  /** Few pages have one, so it takes its memory only when it comes. */
  private base: TextBuffer | undefined = undefined;
  private hasRefresh = false;

  constructor(private readonly reading: Reading) {}

  /** Takes the source of a `<base>` tag. Only the first counts. */
  rebase(source: string): void {
    const reference = this.base ? undefined : attribute(source, "href");
    if (reference === undefined) return;
    const url = this.absolute(reference) ?? "";
    this.base = new TextBuffer(this.reading.space.take(url.length || 1));
    this.base.add(url);
  }

  /** Takes the source of a `<meta>` tag. If it is the first to send a browser elsewhere, hints at that URL and gives it. */
  refresh(source: string): string | undefined {
    if (this.hasRefresh || attribute(source, "http-equiv")?.toLowerCase() !== "refresh") return undefined;
    const url = this.absolute(REFRESH_TARGET.exec(attribute(source, "content") ?? "")?.[1]);
    if (!url || url === this.reading.resolve("")) return undefined;
    this.hasRefresh = true;
    const target = url.length <= MAX_HINTED_URL ? url : 'a long URL, which selector "meta[http-equiv]" shows';
    this.reading.hint(`The page sends a browser on to ${target} (a meta refresh, which was not followed).`);
    return url;
  }

  /** Undefined too for a reference to a place on the same page. */
  absolute(reference: string | undefined): string | undefined {
    reference = reference?.trim();
    if (!reference || reference[0] === "#") return undefined;
    // The parser would say the same of these, but by throwing, which is slow.
    if (reference.startsWith("javascript:") || reference.startsWith("mailto:") || reference.startsWith("data:")) {
      return undefined;
    }
    return resolveWithin(this.reading, reference, this.base?.text() || undefined);
  }

  /** Where an image comes from. Pages that load images late keep a placeholder in `src`. */
  ofImage(source: string): string | undefined {
    return this.absolute(attribute(source, "data-src") || attribute(source, "src"));
  }

  /** Takes the name of an attribute that the tokenizer could not keep. */
  dropped(name: string): void {
    if (name === "href") this.reading.hint(LONG_URL);
  }
}
