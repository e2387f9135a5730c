import { decodeText } from "../../base/text/decode-text";
import { PartReader } from "../markup/reader";
import type { Reading } from "../reading";
import { refusal, REFUSED, XML_PARTS } from "./xml";

export interface SitemapEntry {
  loc: string;
  /** Left out when the sitemap gives none. */
  lastmod?: string;
}

/** As in core/feed/feed-sitemap.h. */
const DATE = XML_PARTS;

/** Reads a sitemap or an index of sitemaps. */
export class SitemapReader extends PartReader {
  private lastmod = "";

  /** `emit` returns false when it wants no more. */
  constructor(
    reading: Reading,
    private readonly emit: (entry: SitemapEntry) => boolean,
  ) {
    super("sitemap", reading);
  }

  protected take(part: number, bytes: Uint8Array): boolean {
    if (part === REFUSED) throw refusal("a sitemap", bytes);
    const { lastmod } = this;
    const text = decodeText(bytes);
    this.lastmod = part === DATE ? text : "";
    return part === DATE || this.emit(lastmod ? { loc: text, lastmod } : { loc: text });
  }
}
