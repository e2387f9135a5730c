import type { Fuel } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
import { PartReader, URL_FUEL } from "../markup/reader";
import { resolveOrHint } from "../markup/references";
import type { Reading } from "../reading";
import { type FeedListener, ItemBuilder } from "./item";
import { refusal, REFUSED, XML_PARTS } from "./xml";

// As in core/feed/feed-entries.h.
const TITLE = XML_PARTS;
const BASE = XML_PARTS + 1;
const ITEM_BASE = XML_PARTS + 2;
const ITEM = XML_PARTS + 3;
const FIRST_FIELD = XML_PARTS + 4;

/** A base is a string in the heap while the feed is read. */
const MAX_BASE_BYTES = 512;

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom. */
export class XmlFeedReader extends PartReader {
  private readonly builder: ItemBuilder;
  private base: string | undefined = undefined;
  private itemBase: string | undefined = undefined;

  constructor(
    reading: Reading,
    private readonly listener: FeedListener,
  ) {
    super("feed", reading);
    this.builder = new ItemBuilder(reading, listener);
  }

  protected take(part: number, bytes: Uint8Array, fuel: Fuel): boolean {
    if (part === REFUSED) throw refusal("an RSS or Atom feed", bytes);
    if (part === TITLE) this.listener.title(decodeText(bytes));
    else if (part === BASE) this.base = this.itemBase = this.resolveBase(bytes, fuel);
    else if (part === ITEM_BASE) this.itemBase = this.resolveBase(bytes, fuel);
    else if (part >= FIRST_FIELD) this.builder.add(part - FIRST_FIELD, bytes, fuel, this.itemBase);
    if (part !== ITEM) return true;
    this.itemBase = this.base;
    return this.builder.end(fuel);
  }

  private resolveBase(reference: Uint8Array, fuel: Fuel): string | undefined {
    fuel.left -= URL_FUEL;
    const url = resolveOrHint(this.reading, decodeText(reference), this.base) ?? this.base;
    if (!url || url.length <= MAX_BASE_BYTES) return url;
    this.reading.hint("An xml:base was too long to keep, so relative links may be wrong.");
    return undefined;
  }
}
