import type { Sink } from "../../base/stage";
import { decodeEntities } from "../markup/entities";
import { LONG_URL, MAX_URL_BYTES } from "../markup/references";
import { Tokenizer, TOKENIZER_BYTES } from "../markup/tokenizer";
import type { Reading } from "../reading";
import { CHARACTER_BYTES, FlatText } from "../text/flat-text";
import { Field } from "./item";
import { XmlDocument } from "./xml";

export interface SitemapEntry {
  loc: string;
  /** Left out when the sitemap gives none. */
  lastmod?: string;
}

const MAX_DATE = 64;
export const SITEMAP_BYTES = TOKENIZER_BYTES + MAX_URL_BYTES + MAX_DATE * CHARACTER_BYTES;
const ROOTS = Object.freeze(["urlset", "sitemapindex"]);

/** Reads a sitemap or an index of sitemaps. `emit` returns false when it wants no more. */
export function sitemapReader(emit: (entry: SitemapEntry) => boolean, reading: Reading): Sink {
  return new Tokenizer(new Sitemap(emit, reading), "xml", reading.space.take(TOKENIZER_BYTES));
}

class Sitemap extends XmlDocument {
  private readonly location: Field;
  private readonly date: Field;
  private field: FlatText | undefined = undefined;

  constructor(
    private readonly emit: (entry: SitemapEntry) => boolean,
    private readonly reading: Reading,
  ) {
    super("a sitemap", ROOTS);
    this.location = new Field(Infinity, reading.space.take(MAX_URL_BYTES));
    this.date = new Field(MAX_DATE, reading.space.take(MAX_DATE * CHARACTER_BYTES));
  }

  protected enter(name: string, _source: string, depth: number): void {
    const field = name === "loc" ? this.location : name === "lastmod" ? this.date : undefined;
    if (depth === 2 && field?.offer(0)) this.field = new FlatText(field, field.limit);
  }

  protected leave(_name: string, depth: number): void {
    this.field = undefined;
    if (depth !== 1) return;
    if (this.location.isTooLong) this.reading.hint(LONG_URL);
    const loc = this.location.text();
    const lastmod = this.date.text();
    this.location.clear();
    this.date.clear();
    if (loc) this.done = !this.emit(lastmod ? { loc, lastmod } : { loc });
  }

  text(text: string, isLiteral?: boolean): void {
    this.field?.line.addDecoded(isLiteral ? text : decodeEntities(text));
  }
}
