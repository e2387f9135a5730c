import type { Sink } from "../../base/stage";
import type { Reading } from "../reading";
import type { FeedListener } from "./item";
import { JSON_FEED_BYTES, JsonFeed } from "./json-feed";
import { XML_FEED_BYTES, xmlFeedReader } from "./xml-feed";

export const FEED_BYTES = Math.max(XML_FEED_BYTES, JSON_FEED_BYTES);

const SPACE = 32;
const OPENING_BRACE = 123;

/** Reads RSS, Atom or JSON Feed. The first character tells which, because servers label feeds every way. */
export function feedReader(listener: FeedListener, reading: Reading): Sink {
  let reader: Sink | undefined;
  return {
    write(bytes) {
      if (reader) return reader.write(bytes);
      const start = bytes.findIndex((byte) => byte > SPACE);
      if (start < 0) return true;
      reader = bytes[start] === OPENING_BRACE ? new JsonFeed(listener, reading) : xmlFeedReader(listener, reading);
      return reader.write(bytes.subarray(start));
    },
    end: () => (reader ?? xmlFeedReader(listener, reading)).end?.(),
  };
}
