import { native } from "../../base/core/native";
import { Failure } from "../../base/failure";
import { JsonError, JsonReader, type Token, WINDOW_BYTES } from "../../base/json/reader";
import { COST, type Fuel, type Need, type Pipe, type Stage } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
import type { Reading } from "../reading";
import { type FeedListener, type FieldName, FIELDS, ItemBuilder } from "./item";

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

/** Fuel for one token, and for a byte that goes into a field. */
const TOKEN_FUEL = 16 * COST.read;
const FIELD_COST = 8;
const PLACE_BITS = 16;

const feedItemBytes = native<() => number>("core_feedItemBytes");
const itemOpen = native<(item: Uint8Array, field: number, rank: number, isHtml: boolean) => number>("core_itemOpen");
const itemAdd = native<(item: Uint8Array, content: Uint8Array) => number>("core_itemAdd");
const feedCloseField = native<(item: Uint8Array) => number>("core_feedCloseField");
const feedTakeField = native<(item: Uint8Array, field: number) => number>("core_feedTakeField");

/** Reads JSON Feed 1.0 and 1.1. */
export class JsonFeedReader implements Stage {
  private readonly reader: JsonReader;
  /** The core's `Item`. */
  private readonly item: Uint8Array;
  private readonly builder: ItemBuilder;
  /** Once an item has ended, the next of its fields to give. */
  private nextField: number | undefined = undefined;
  /** The path of each open container, up to its `.` or `[`. Only those that lead to a source are entered. */
  private readonly containers: string[] = [];
  /** The path of the next value. */
  private path = "";
  private isInField = false;
  private isFieldFull = false;
  private isInToken = false;
  /** The reader has been fed the bytes that are in the pipe. */
  private isFed = false;
  private hasTitle = false;
  private hasItems = false;
  private isFull = false;

  constructor(
    reading: Reading,
    private readonly listener: FeedListener,
  ) {
    this.reader = new JsonReader({ window: reading.space.take(WINDOW_BYTES) });
    this.item = reading.space.take(feedItemBytes());
    this.builder = new ItemBuilder(reading, listener);
  }

  step(input: Pipe, _output: Pipe, fuel: Fuel): Need {
    for (; !this.isFull; fuel.left -= TOKEN_FUEL) {
      if (fuel.left <= 0) return "fuel";
      if (this.nextField !== undefined) {
        this.giveField(this.nextField, fuel);
        continue;
      }
      const token = this.next();
      if (token === "done") break;
      if (token !== "more") this.take(token, fuel);
      else if (!this.refill(input, fuel)) return "input";
    }
    if (this.hasItems) return "done";
    throw new Failure(
      "ExtractionFailed",
      "The body is JSON, but no JSON Feed: it has no items.",
      'Use mode "outline".',
    );
  }

  /** Returns false if the reader has to wait. */
  private refill(input: Pipe, fuel: Fuel): boolean {
    if (this.isFed) fuel.left -= (input.take()?.length ?? 0) * COST.scan;
    this.isFed = !!input.bytes;
    if (input.bytes) this.reader.feed(input.bytes);
    else if (input.isEnded) this.reader.finish();
    return this.isFed || input.isEnded;
  }

  private next(): Token {
    try {
      return this.reader.next();
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const hint = 'Read it with mode "raw" to see what it is.';
      throw new Failure("ExtractionFailed", `The body is not valid JSON: ${error.message}.`, hint);
    }
  }

  private take(token: Token, fuel: Fuel): void {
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
      if (containers.pop() === `${ITEM}.`) this.nextField = 0;
      this.path = `${containers[containers.length - 1]}]`;
    } else if (token === "string") this.takeString(fuel);
    this.isInToken = reader.isPartial;
  }

  private takeString(fuel: Fuel): void {
    const { reader, path, item } = this;
    if (!this.isInToken) {
      this.isInField = this.openField(path);
      this.isFieldFull = false;
    }
    if (!this.isInField) return;
    if (!this.isFieldFull) {
      const bytes = reader.bytes();
      fuel.left -= bytes.length * FIELD_COST;
      this.isFieldFull = !itemAdd(item, bytes);
    }
    if (reader.isPartial) return;
    feedCloseField(item);
    if (path !== FEED_TITLE) return;
    this.hasTitle = true;
    this.listener.title(decodeText(this.takeField(FIELDS.indexOf("title"))));
  }

  /** Gives a field of the item that has ended. After the last, it gives the item. */
  private giveField(field: number, fuel: Fuel): void {
    this.nextField = field < FIELDS.length ? field + 1 : undefined;
    if (field === FIELDS.length) return void (this.isFull = !this.builder.end(fuel));
    const bytes = this.takeField(field);
    fuel.left -= bytes.length * COST.read;
    if (bytes.length > 0) this.builder.add(field, bytes, fuel);
  }

  /** The field is then empty. */
  private takeField(field: number): Uint8Array {
    const place = feedTakeField(this.item, field);
    const length = place >> PLACE_BITS;
    const at = place - (length << PLACE_BITS);
    return this.item.subarray(at, at + length);
  }

  private openField(path: string): boolean {
    const rank = SOURCES.findIndex((source) => source[0] === path);
    if (rank < 0 || (path === FEED_TITLE && this.hasTitle)) return false;
    return itemOpen(this.item, FIELDS.indexOf(SOURCES[rank][1]), rank, path.endsWith("html")) !== 0;
  }
}
