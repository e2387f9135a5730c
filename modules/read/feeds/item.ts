// The script's side of core/feed/feed-item.h.
import { native } from "../../base/core/native";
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

/** In the order of `Field`. */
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
const PLACE_BITS = 16;

const feedTakeField = native<(item: Uint8Array, field: number) => number>("core_feedTakeField");

/** Gives the text of a field of the core's `Item`, and empties the field. */
export function takeField(state: Uint8Array, name: FieldName): string {
  const place = feedTakeField(state, FIELDS.indexOf(name));
  const length = place >> PLACE_BITS;
  const at = place - (length << PLACE_BITS);
  return length ? decodeText(state.subarray(at, at + length)) : "";
}

/** Gives what the core's `Item` holds, and makes that ready for the next. */
export function takeItem(state: Uint8Array, reading: Reading, fuel: Fuel, base?: string): FeedItem {
  const item: FeedItem = { title: "", link: "", published: "", summary: "" };
  fuel.left -= ITEM_FUEL;
  for (const name of FIELDS) {
    let text: string | undefined = takeField(state, name);
    if (text && (name === "link" || name === "enclosure")) {
      fuel.left -= URL_FUEL + text.length * COST.read;
      text = resolveOrHint(reading, text, base);
    }
    if (text) item[name] = text;
  }
  return item;
}
