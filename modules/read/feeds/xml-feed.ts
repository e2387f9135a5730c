import type { Sink } from "../../base/stage";
import { attribute } from "../markup/attributes";
import { decodeEntities } from "../markup/entities";
import { LONG_URL, resolveWithin } from "../markup/references";
import { Tokenizer, TOKENIZER_BYTES } from "../markup/tokenizer";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { FRAGMENT_BYTES } from "../text/flat-text";
import { type FieldFormat, FieldText } from "./field-text";
import { type FeedListener, type FieldName, Item, ITEM_BYTES } from "./item";
import { XmlDocument } from "./xml";

const BASE_BYTES = 512;
export const XML_FEED_BYTES = TOKENIZER_BYTES + FRAGMENT_BYTES + ITEM_BYTES + 2 * BASE_BYTES;

/** The elements that can fill each field, the most trusted first. */
const SOURCES: Readonly<Record<FieldName, string>> = Object.freeze({
  title: " title dc:title media:title itunes:title ",
  link: " link guid dc:identifier ",
  published: " published pubdate dc:date issued dc:issued dc:created updated modified dc:modified ",
  summary:
    " summary description dc:description dc:abstract content content:encoded media:description itunes:summary itunes:subtitle ",
  author: " dc:creator name author itunes:author ",
  enclosure: " enclosure media:content ",
});
const FIELD_NAMES = Object.freeze(Object.keys(SOURCES) as FieldName[]);
const ROOTS = Object.freeze(["rss", "rdf", "feed"]);

const PLAYABLE = /^(audio|video)/;
const HTML_TYPE = /html/;
/** Atom content of any other media type is in base64. */
const SPELLED_OUT_TYPE = /^[^/]*?$|^text\/|[/+]xml$/;
const NOT_TEXT_TYPE = /^(image|audio|video)\/|\/(pdf|zip)$/;

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom. */
export function xmlFeedReader(listener: FeedListener, reading: Reading): Sink {
  return new Tokenizer(new Feed(listener, reading), "xml", reading.space.take(TOKENIZER_BYTES));
}

class Feed extends XmlDocument {
  private readonly item: Item;
  private readonly fragmentBuffer: Uint8Array;
  private readonly feedBase: TextBuffer;
  private readonly itemBase: TextBuffer;
  private isAtom = false;
  private hasTitle = false;
  /** Where the feed's own title can be. */
  private titleDepth = 1;
  /** 0 outside an item. */
  private itemDepth = 0;
  /** The children of the item's present child are read like its own. */
  private isInGroup = false;
  private field: FieldText | undefined = undefined;
  private fieldDepth = 0;
  /** The field is XHTML, whose entities are those of the markup that it is written in. */
  private isInline = false;

  constructor(
    private readonly listener: FeedListener,
    private readonly reading: Reading,
  ) {
    super("an RSS or Atom feed", ROOTS);
    this.item = new Item(reading);
    this.fragmentBuffer = reading.space.take(FRAGMENT_BYTES);
    this.feedBase = new TextBuffer(reading.space.take(BASE_BYTES));
    this.itemBase = new TextBuffer(reading.space.take(BASE_BYTES));
  }

  protected enter(name: string, source: string, depth: number): void {
    if (this.field) this.field.addTag(`<${localName(name)}>`);
    else if (this.itemDepth) {
      const isChild = depth === this.itemDepth + 1;
      if (isChild) this.isInGroup = name === "media:group" || (name === "author" && this.isAtom);
      if (isChild ? !this.isInGroup : this.isInGroup) this.enterField(name, source, depth);
    } else if (depth === 0) {
      this.isAtom = name === "feed";
      this.rebase(this.feedBase, source);
    } else if (name === "item" || name === "entry") {
      this.itemDepth = depth;
      this.rebase(this.itemBase, source);
    } else if ((name === "title" || name === "dc:title") && !this.hasTitle && depth === this.titleDepth) {
      this.enterField(name, source, depth);
    } else if (depth === 1 && !this.isAtom) this.titleDepth = name === "channel" ? 2 : 0;
  }

  protected leave(name: string, depth: number): void {
    if (this.field && depth > this.fieldDepth) this.field.addTag(`</${localName(name)}>`);
    else if (this.field) this.leaveField(this.field, name);
    else if (this.itemDepth && depth === this.itemDepth) {
      this.itemDepth = 0;
      this.done = !this.listener.item(this.item.take(this.itemBase.text() || undefined));
    }
  }

  text(text: string, isLiteral?: boolean): void {
    if (this.field && !this.field.isFull) this.field.add(isLiteral || this.isInline ? text : decodeEntities(text));
  }

  dropped(name: string): void {
    if (name === "href" || name === "url") this.reading.hint(LONG_URL);
  }

  private enterField(element: string, source: string, depth: number): void {
    const relation = element === "link" ? (attribute(source, "rel") ?? "alternate") : "alternate";
    if (relation === "enclosure") element = relation;
    else if (relation !== "alternate" || attribute(source, "ispermalink") === "false") return;
    const name = FIELD_NAMES.find((it) => SOURCES[it].includes(` ${element} `));
    if (!name) return;
    const field = this.item.fields[name];
    if (!field.offer(SOURCES[name].indexOf(` ${element} `))) return;

    const reference = name === "link" || name === "enclosure" ? referenceIn(element, source) : undefined;
    if (reference) field.add(reference);
    const format = reference || name === "enclosure" ? undefined : this.formatOf(name, source);
    if (!format) return;
    this.field = new FieldText(field, format, this.fragmentBuffer);
    this.fieldDepth = depth;
  }

  private leaveField(field: FieldText, element: string): void {
    field.end();
    this.field = undefined;
    const { link } = this.item.fields;
    if (!this.itemDepth) {
      this.hasTitle = true;
      this.listener.title(this.item.takeTitle());
    } else if ((element === "guid" || element === "dc:identifier") && !link.text().startsWith("http")) link.clear();
  }

  /** Undefined for content that is no text. */
  private formatOf(name: FieldName, source: string): FieldFormat | undefined {
    this.isInline = false;
    if (name !== "title" && name !== "summary") return { isHtml: false };
    const type = attribute(source, "type")?.toLowerCase() ?? (this.isAtom ? "text" : "html");
    if (NOT_TEXT_TYPE.test(type)) return undefined;
    const mode = attribute(source, "mode");
    const isBase64 = mode === "base64" || (this.isAtom && !SPELLED_OUT_TYPE.test(type));
    this.isInline = type.includes("xhtml") && mode !== "escaped";
    return { isHtml: HTML_TYPE.test(type), isTitle: name === "title", isBase64 };
  }

  private rebase(base: TextBuffer, source: string): void {
    const outer = this.feedBase.text();
    const reference = attribute(source, "xml:base");
    const url = (reference && resolveWithin(this.reading, reference, outer || undefined)) || outer;
    if (!base.set(url)) this.reading.hint("An xml:base was too long to keep, so relative links may be wrong.");
  }
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** The URL that an element gives as an attribute. The pictures of a news item are no enclosure. */
function referenceIn(element: string, source: string): string | undefined {
  if (element === "media:content" && !PLAYABLE.test(attribute(source, "type") ?? attribute(source, "medium") ?? "")) {
    return undefined;
  }
  return (attribute(source, "href") ?? attribute(source, "url"))?.trim();
}
