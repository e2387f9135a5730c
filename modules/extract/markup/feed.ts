import type { Reader } from "../reader";
import { attribute } from "./attributes";
import { exceeds } from "./characters";
import { decodeEntities } from "./entities";
import { PlainText } from "./plain-text";
import type { Resolve } from "./references";
import { Tokenizer } from "./tokenizer";
import { XmlDocument } from "./xml";

/** A field that the feed does not give is empty. `published` is as the feed wrote it. */
export interface FeedItem {
  title: string;
  link: string;
  published: string;
  summary: string;
}

export interface FeedListener {
  /** Called at most once. */
  title(text: string): void;
  /** Returns false when no more are wanted. */
  item(item: FeedItem): boolean;
}

type Field = keyof FeedItem;

const LIMITS = Object.freeze({ title: 300, link: 2048, published: 64, summary: 500 });

/** The elements that can fill each field, the most trusted first. */
const SOURCES = Object.freeze({
  title: " title dc:title media:title ",
  link: " link atom:link guid ",
  published: " published pubdate dc:date issued updated atom:updated modified ",
  summary: " summary description content content:encoded media:description itunes:summary ",
});

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom. */
export function xmlFeedReader(listener: FeedListener, resolve: Resolve): Reader {
  return new Tokenizer(new Feed(listener, resolve), true);
}

class Feed extends XmlDocument {
  private readonly plain = new PlainText();
  private atom = false;
  private titled = false;
  private titleDepth = 1;
  private feedBase: string | undefined;
  private itemBase: string | undefined;
  private item: FeedItem | undefined;
  private itemDepth = 0;
  private inGroup = false;
  /** Where in SOURCES each of the item's values came from. */
  private ranks: Partial<Record<Field, number>> = {};
  private field: Field | undefined;
  private fieldDepth = 0;
  private fieldRank = 0;
  /** The field's text is HTML, escaped once more to travel in XML. */
  private escaped = false;

  constructor(
    private readonly listener: FeedListener,
    private readonly resolve: Resolve,
  ) {
    super("an RSS or Atom feed", "rss rdf feed");
  }

  protected enter(name: string, source: string, depth: number): void {
    if (this.field) this.plain.push(`<${name}>`);
    else if (this.item) {
      if (depth === this.itemDepth + 1) this.inGroup = name === "media:group";
      if (depth === this.itemDepth + 1 || this.inGroup) this.enterField(name, source, depth);
    } else if (depth === 0) {
      this.atom = name === "feed";
      this.feedBase = this.baseOf(source);
    } else if (name === "item" || name === "entry") {
      this.item = { title: "", link: "", published: "", summary: "" };
      this.ranks = {};
      this.itemDepth = depth;
      this.itemBase = this.baseOf(source);
    } else if (name === "title" && !this.titled && depth === this.titleDepth) this.enterField(name, source, depth);
    else if (depth === 1 && !this.atom) this.titleDepth = name === "channel" ? 2 : 0;
  }

  protected leave(name: string, depth: number): void {
    const { item, field } = this;
    if (field && depth > this.fieldDepth) this.plain.push(`</${name}>`);
    else if (field) {
      this.field = undefined;
      const value = this.plain.finish();
      if (item) return this.fill(field, value);
      this.titled = true;
      this.listener.title(value);
    } else if (item && depth === this.itemDepth) {
      this.item = undefined;
      item.link &&= this.resolve(item.link, this.itemBase) ?? "";
      this.done = !this.listener.item(item);
    }
  }

  text(text: string): void {
    if (this.field) this.plain.push(this.escaped ? decodeEntities(text) : text.replaceAll("<", "&lt;"));
  }

  private enterField(name: string, source: string, depth: number): void {
    const field = (Object.keys(SOURCES) as Field[]).find((key) => SOURCES[key].includes(` ${name} `));
    if (!field) return;
    this.fieldRank = SOURCES[field].indexOf(` ${name} `);
    if (this.item && this.fieldRank >= (this.ranks[field] ?? Infinity)) return;
    if (field === "link") {
      if (attribute(source, "ispermalink") === "false") return;
      const reference = attribute(source, "href");
      if (reference && (attribute(source, "rel") ?? "alternate") === "alternate") this.fill(field, reference.trim());
      if (reference) return;
    }
    const isProse = field === "title" || field === "summary";
    const type = attribute(source, "type") ?? (this.atom ? "text" : "html");
    this.escaped = isProse && (type === "html" || type === "text/html");
    this.field = field;
    this.fieldDepth = depth;
    // One more for a link, to tell a long one from a cut one.
    this.plain.begin(LIMITS[field] + (field === "link" ? 1 : 0), field === "title");
  }

  private fill(field: Field, value: string): void {
    if (!this.item || !value || exceeds(value, LIMITS[field])) return;
    const isGuid = field === "link" && this.fieldRank === SOURCES.link.indexOf(" guid ");
    if (isGuid && !value.startsWith("http")) return;
    this.item[field] = value;
    this.ranks[field] = this.fieldRank;
  }

  private baseOf(source: string): string | undefined {
    const reference = attribute(source, "xml:base");
    return reference ? this.resolve(reference, this.feedBase) : this.feedBase;
  }
}
