import { COST, type Fuel } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
import { URL_FUEL } from "../markup/reader";
import { resolveOrHint } from "../markup/references";
import type { Reading } from "../reading";

/** Of the first four, a field that the feed does not give is empty. `published` is as the feed wrote it. */
export interface FeedItem {
  title: string;
  link: string;
  published: string;
  summary: string;
  author?: string;
  /** The URL of a podcast's audio, or of another attached file. */
  enclosure?: string;
}

export interface FeedListener {
  /** Called at most once. */
  title(text: string): void;
  /** Returns false when no more are wanted. */
  item(item: FeedItem): boolean;
}

export type FieldName = keyof FeedItem;

/** In the order of `Field` in core/feed/feed-item.h. */
export const FIELDS: readonly FieldName[] = Object.freeze([
  "title",
  "link",
  "published",
  "summary",
  "author",
  "enclosure",
]);

/** Fuel for making an item and adding it to a page. */
const ITEM_FUEL = 128 * COST.read;

/** Puts an item together a field at a time, so that a turn can end between two long ones. */
export class ItemBuilder {
  private item: FeedItem | undefined = undefined;

  constructor(
    private readonly reading: Reading,
    private readonly listener: FeedListener,
  ) {}

  add(field: number, bytes: Uint8Array, fuel: Fuel, base?: string): void {
    const name = FIELDS[field];
    let text: string | undefined = decodeText(bytes);
    if (name === "link" || name === "enclosure") {
      fuel.left -= URL_FUEL;
      text = resolveOrHint(this.reading, text, base);
    }
    if (text) (this.item ??= emptyItem())[name] = text;
  }

  /** Gives the item to the listener. Returns false when no more are wanted. */
  end(fuel: Fuel): boolean {
    const { item = emptyItem() } = this;
    this.item = undefined;
    fuel.left -= ITEM_FUEL;
    return this.listener.item(item);
  }
}

function emptyItem(): FeedItem {
  return { title: "", link: "", published: "", summary: "" };
}
