import { MAX_URL_BYTES, resolveWithin } from "../markup/references";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { CHARACTER_BYTES } from "../text/flat-text";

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

const MAX_TITLE = 300;
const MAX_DATE = 64;
const MAX_SUMMARY = 500;
const MAX_AUTHOR = 100;
export const ITEM_BYTES = (MAX_TITLE + MAX_DATE + MAX_SUMMARY + MAX_AUTHOR) * CHARACTER_BYTES + 2 * MAX_URL_BYTES;

/** A field that several elements can fill. The one with the lowest rank wins, unless it is empty. */
export class Field {
  /** A URL is never cut. */
  isTooLong = false;
  private rank = Infinity;
  private offeredRank = Infinity;
  private readonly value: TextBuffer;

  /** `limit` counts characters. */
  constructor(
    readonly limit: number,
    buffer: Uint8Array,
  ) {
    this.value = new TextBuffer(buffer);
  }

  /** Whether what is added next will be kept. */
  offer(rank: number): boolean {
    this.offeredRank = rank;
    return rank < this.rank;
  }

  add(text: string): void {
    if (this.offeredRank < this.rank) {
      this.clear();
      this.rank = this.offeredRank;
    }
    this.isTooLong ||= !this.value.add(text);
  }

  text(): string {
    return this.isTooLong ? "" : this.value.text();
  }

  clear(): void {
    this.value.length = 0;
    this.isTooLong = false;
    this.rank = Infinity;
  }
}

/** The item that is being read. */
export class Item {
  readonly fields: Readonly<Record<FieldName, Field>>;

  constructor(private readonly reading: Reading) {
    const text = (limit: number): Field => new Field(limit, reading.space.take(limit * CHARACTER_BYTES));
    const url = (): Field => new Field(Infinity, reading.space.take(MAX_URL_BYTES));
    this.fields = {
      title: text(MAX_TITLE),
      link: url(),
      published: text(MAX_DATE),
      summary: text(MAX_SUMMARY),
      author: text(MAX_AUTHOR),
      enclosure: url(),
    };
  }

  /** Gives the item, and makes ready for the next. */
  take(base?: string): FeedItem {
    const { title, link, published, summary, author, enclosure } = this.fields;
    const item: FeedItem = {
      title: title.text(),
      link: this.urlOf(link, base),
      published: published.text(),
      summary: summary.text(),
    };
    const attached = this.urlOf(enclosure, base);
    if (author.text()) item.author = author.text();
    if (attached) item.enclosure = attached;
    for (const field of Object.values(this.fields)) field.clear();
    return item;
  }

  /** Gives the title field, which the feed's own title borrows between items. */
  takeTitle(): string {
    const text = this.fields.title.text();
    this.fields.title.clear();
    return text;
  }

  private urlOf(field: Field, base: string | undefined): string {
    const reference = field.text();
    return (reference && resolveWithin(this.reading, reference, base)) ?? "";
  }
}
