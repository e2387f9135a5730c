import type { Reader } from "../reader";
import { Excerpt } from "./characters";
import { decodeEntities } from "./entities";
import { Tokenizer } from "./tokenizer";
import { XmlDocument } from "./xml";

export interface SitemapEntry {
  loc: string;
  /** Left out when the sitemap gives none. */
  lastmod?: string;
}

/** The sitemap protocol's own limit. An entry with a longer one is left out. */
const MAX_LOCATION = 2048;
const MAX_DATE = 64;

/** Reads a sitemap or an index of sitemaps. `emit` returns false when it wants no more. */
export function sitemapReader(emit: (entry: SitemapEntry) => boolean): Reader {
  return new Tokenizer(new Sitemap(emit), true);
}

class Sitemap extends XmlDocument {
  private location: Excerpt | undefined;
  private date: Excerpt | undefined;
  private field: Excerpt | undefined;

  constructor(private readonly emit: (entry: SitemapEntry) => boolean) {
    super("a sitemap", "urlset sitemapindex");
  }

  protected enter(name: string, _source: string, depth: number): void {
    if (depth === 1) this.location = this.date = undefined;
    else if (depth === 2 && name === "loc") this.field = this.location = new Excerpt(MAX_LOCATION);
    else if (depth === 2 && name === "lastmod") this.field = this.date = new Excerpt(MAX_DATE);
  }

  protected leave(_name: string, depth: number): void {
    const { location, date } = this;
    this.field = undefined;
    if (depth !== 1 || !location?.text || location.full) return;
    this.done = !this.emit(date?.text ? { loc: location.text, lastmod: date.text } : { loc: location.text });
  }

  text(text: string): void {
    this.field?.add(decodeEntities(text));
  }
}
