import { jsonFeedReader } from "./json/feed";
import { type FeedListener, type Resolve, xmlFeedReader } from "./pages";
import type { Reader } from "./reader";

/** Reads RSS, Atom or JSON Feed. The first character tells which, because servers label feeds every way. */
export function feedReader(listener: FeedListener, resolve: Resolve): Reader {
  let reader: Reader | undefined;
  return {
    push(text) {
      if (reader) return reader.push(text);
      const start = text.trimStart();
      if (!start) return true;
      reader = (start[0] === "{" ? jsonFeedReader : xmlFeedReader)(listener, resolve);
      return reader.push(start);
    },
    end: () => (reader ?? xmlFeedReader(listener, resolve)).end(),
  };
}
