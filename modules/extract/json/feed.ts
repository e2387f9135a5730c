import { Failure } from "../../capability/failure";
import { excerpt } from "../markup/characters";
import { PlainText } from "../markup/plain-text";
import { countChars, sliceChars } from "../measure";
import type { FeedListener, Resolve } from "../pages";
import type { Reader } from "../reader";
import { JsonParser } from "./parser";
import type { Contents, Visit } from "./visit";

/** The members that are read, with the most characters kept of each. */
const LIMITS: Readonly<Record<string, number>> = Object.freeze({
  title: 300,
  url: 2048,
  external_url: 2048,
  date_published: 64,
  date_modified: 64,
  summary: 500,
  content_text: 500,
  content_html: 500,
});

/** Gives `use` the start of a string as one line. A URL that would have to be cut is left out. */
function field(name: string, use: (text: string) => void): Visit {
  const limit = LIMITS[name];
  return (kind) => {
    if (kind !== "string") return undefined;
    if (name === "content_html") {
      const plain = new PlainText();
      plain.begin(limit, false);
      return { text: (piece) => plain.push(piece), end: () => use(plain.finish()) };
    }
    let text = "";
    const contents = {
      satisfied: false,
      text(piece: string): void {
        text += piece;
        contents.satisfied = countChars(text) > limit;
      },
      end(): void {
        if (!name.endsWith("url")) use(excerpt(sliceChars(text, 0, limit), limit));
        else if (!contents.satisfied) use(text.trim());
      },
    };
    return contents;
  };
}

/** Reads JSON Feed 1.0 and 1.1. */
export function jsonFeedReader(listener: FeedListener, resolve: Resolve): Reader {
  let isFull = false;
  let hasTitle = false;
  let hasItems = false;

  function item(): Contents {
    const found: Record<string, string | undefined> = {};
    return {
      child: (key) =>
        key && Object.keys(LIMITS).includes(key as string)
          ? field(key as string, (text) => (found[key] = text))
          : undefined,
      end() {
        const link = found.url || found.external_url;
        isFull = !listener.item({
          title: found.title ?? "",
          link: (link && resolve(link)) ?? "",
          published: found.date_published || found.date_modified || "",
          summary: found.summary || found.content_text || found.content_html || "",
        });
      },
    };
  }

  const items: Visit = (kind) => {
    hasItems ||= kind === "array";
    return kind === "array" ? { child: () => (kind) => (kind === "object" ? item() : undefined) } : undefined;
  };
  const feed: Contents = {
    child(key) {
      if (key !== "title" || hasTitle) return key === "items" ? items : undefined;
      hasTitle = true;
      return field(key, (text) => listener.title(text));
    },
    end() {
      if (hasItems) return;
      throw new Failure(
        "ExtractionFailed",
        "The body is JSON, but no JSON Feed: it has no items.",
        'Use mode "outline".',
      );
    },
  };
  return new JsonParser(
    () => feed,
    () => isFull,
  );
}
