import { Failure } from "../../base/failure";
import { JsonError, JsonReader, type Token, WINDOW_BYTES } from "../../base/json/reader";
import type { Sink } from "../../base/stage";
import type { Reading } from "../reading";
import { FRAGMENT_BYTES } from "../text/flat-text";
import { FieldText } from "./field-text";
import { type FeedListener, type FieldName, Item, ITEM_BYTES } from "./item";

export const JSON_FEED_BYTES = WINDOW_BYTES + FRAGMENT_BYTES + ITEM_BYTES;

const FEED_TITLE = ".title";
const IN_ITEMS = ".items[";
const ITEM = ".items[]";
/** The paths that fill each field, the most trusted first. */
const SOURCES: readonly (readonly [path: string, field: FieldName])[] = Object.freeze(
  (
    [
      [FEED_TITLE, "title"],
      [`${ITEM}.title`, "title"],
      [`${ITEM}.url`, "link"],
      [`${ITEM}.external_url`, "link"],
      [`${ITEM}.date_published`, "published"],
      [`${ITEM}.date_modified`, "published"],
      [`${ITEM}.summary`, "summary"],
      [`${ITEM}.content_text`, "summary"],
      [`${ITEM}.content_html`, "summary"],
      [`${ITEM}.authors[].name`, "author"],
      [`${ITEM}.author.name`, "author"],
      [`${ITEM}.attachments[].url`, "enclosure"],
    ] as const
  ).map((source) => Object.freeze(source)),
);
const MAX_NAME = 16;
const PLAIN_NAME = /^\w+?$/;

/** Reads JSON Feed 1.0 and 1.1. */
export class JsonFeed implements Sink {
  private readonly reader: JsonReader;
  private readonly item: Item;
  private readonly fragmentBuffer: Uint8Array;
  /** The path of each open container, up to its `.` or `[`. Only those that lead to a source are entered. */
  private readonly containers: string[] = [];
  /** The path of the next value. */
  private path = "";
  private field: FieldText | undefined = undefined;
  private isInToken = false;
  private hasTitle = false;
  private hasItems = false;
  private isFull = false;

  constructor(
    private readonly listener: FeedListener,
    reading: Reading,
  ) {
    this.reader = new JsonReader({ window: reading.space.take(WINDOW_BYTES) });
    this.item = new Item(reading);
    this.fragmentBuffer = reading.space.take(FRAGMENT_BYTES);
  }

  write(bytes: Uint8Array): boolean {
    this.reader.feed(bytes);
    this.read();
    return !this.isFull;
  }

  end(): void {
    this.reader.finish();
    this.read();
    if (this.hasItems) return;
    throw new Failure(
      "ExtractionFailed",
      "The body is JSON, but no JSON Feed: it has no items.",
      'Use mode "outline".',
    );
  }

  private read(): void {
    try {
      for (let token; !this.isFull && (token = this.reader.next()) !== "more" && token !== "done";) {
        this.take(token);
        this.isInToken = this.reader.isPartial;
      }
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const hint = 'Read it with mode "raw" to see what it is.';
      throw new Failure("ExtractionFailed", `The body is not valid JSON: ${error.message}.`, hint);
    }
  }

  private take(token: Token): void {
    const { reader, containers } = this;
    if (token === "name") {
      const name = this.isInToken || reader.end - reader.start > MAX_NAME ? "" : reader.text();
      this.path = containers[containers.length - 1] + (PLAIN_NAME.test(name) ? name : "?");
    } else if (token === "object" || token === "array") {
      const inside = this.path + (token === "array" ? "[" : ".");
      containers.push(inside);
      this.hasItems ||= inside === IN_ITEMS;
      if (!SOURCES.some(([path]) => path.startsWith(inside))) reader.skip();
      this.path = `${inside}]`;
    } else if (token === "end") {
      if (containers.pop() === `${ITEM}.`) this.isFull = !this.listener.item(this.item.take());
      this.path = `${containers[containers.length - 1]}]`;
    } else if (token === "string") this.takeString();
  }

  private takeString(): void {
    const { reader, path } = this;
    if (!this.isInToken) this.field = this.fieldAt(path);
    const { field } = this;
    if (!field) return;
    if (!field.isFull) field.add(reader.text());
    if (reader.isPartial) return;
    field.end();
    this.field = undefined;
    if (path !== FEED_TITLE) return;
    this.hasTitle = true;
    this.listener.title(this.item.takeTitle());
  }

  private fieldAt(path: string): FieldText | undefined {
    const rank = SOURCES.findIndex((source) => source[0] === path);
    if (rank < 0 || (path === FEED_TITLE && this.hasTitle)) return undefined;
    const field = this.item.fields[SOURCES[rank][1]];
    return field.offer(rank) ? new FieldText(field, { isHtml: path.endsWith("html") }, this.fragmentBuffer) : undefined;
  }
}
