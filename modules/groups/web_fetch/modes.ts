import { invalidInput } from "../../capability/schema";
import { feedReader } from "../../extract/feed";
import { JQ_SUBSET, parseFilter } from "../../extract/json/filter";
import { jqReader } from "../../extract/json/jq";
import { outlineReader } from "../../extract/json/outline";
import { show } from "../../extract/json/visit";
import { byteLength } from "../../extract/measure";
import { articleReader, linksReader, markdownReader, metadataReader, parseSelector } from "../../extract/pages";
import { type Resolve, selectorReader, sitemapReader, textReader } from "../../extract/pages";
import type { Reader } from "../../extract/reader";
import { type PageResult, TextPage, type Window } from "./text-page";
import { ValuePage } from "./value-page";

export const MODES = Object.freeze([
  "markdown",
  "text",
  "article",
  "links",
  "metadata",
  "selector",
  "jq",
  "outline",
  "feed",
  "sitemap",
  "raw",
] as const);
export type Mode = (typeof MODES)[number];

export interface ModeInput {
  readonly mode?: Mode;
  readonly selector?: string;
  readonly jq?: string;
}

/** One response being read in one mode. */
export interface Extraction {
  readonly isJson?: boolean;
  reader(isHtml: boolean): Reader;
  result(): PageResult;
}

export type Extractor = (window: Window, resolve: Resolve) => Extraction;

const FEED_ENVELOPE = '{"title":"","items":}';

function text(read: (page: TextPage, resolve: Resolve, isHtml: boolean) => Reader, isJson = false): Extractor {
  return (window, resolve) => {
    const page = new TextPage(window);
    return { isJson, reader: (isHtml) => read(page, resolve, isHtml), result: () => page.result() };
  };
}

function value(read: (page: ValuePage, resolve: Resolve) => Reader, isJson = false): Extractor {
  return (window, resolve) => {
    const page = new ValuePage(window);
    return { isJson, reader: () => read(page, resolve), result: () => page.result() };
  };
}

function unchanged(page: TextPage): Reader {
  return { push: (piece) => page.write(piece), end() {} };
}

function feed(window: Window, resolve: Resolve): Extraction {
  const page = new ValuePage(window);
  const item = page.list();
  let title = "";
  page.reserve(FEED_ENVELOPE.length);
  const keepTitle = (given: string): void => {
    if (page.reserve(byteLength(JSON.stringify(given)) - 2)) title = given;
  };
  return {
    reader: () => feedReader({ title: keepTitle, item }, resolve),
    result() {
      const result = page.result();
      return { ...result, body: { title, items: result.body } };
    },
  };
}

/** A `jq` or `selector` without a mode can only mean its own. */
function modeOf(input: ModeInput): Mode {
  const mode = input.mode ?? (input.jq ? "jq" : input.selector ? "selector" : "markdown");
  for (const field of ["jq", "selector"] as const) {
    if (input[field] && mode !== field) throw invalidInput(`"${field}" does not go with mode "${mode}".`);
    if (!input[field] && mode === field) {
      throw invalidInput(`Mode "${mode}" needs "${field}".`, field === "jq" ? `This jq has ${JQ_SUBSET}.` : undefined);
    }
  }
  return mode;
}

/** Checks the mode and its filter or selector, so that a bad one is refused before the request. */
export function chooseExtractor(input: ModeInput): Extractor {
  const mode = modeOf(input);
  switch (mode) {
    case "markdown":
    case "text":
    case "article": {
      const read = mode === "markdown" ? markdownReader : mode === "text" ? textReader : articleReader;
      return text((page, resolve, isHtml) => (isHtml ? read(page, resolve) : unchanged(page)));
    }
    case "selector": {
      const selector = parseSelector(input.selector as string);
      return text((page) => selectorReader(page, selector));
    }
    case "jq": {
      const filter = parseFilter(input.jq as string);
      return value((page) => jqReader(filter, page), true);
    }
    case "links":
      return value((page, resolve) => linksReader(page.list(), resolve));
    case "metadata":
      return value((page, resolve) => metadataReader((found) => show(found, (kind) => page.take(kind)), resolve));
    case "sitemap":
      return value((page) => sitemapReader(page.list()));
    case "outline":
      return text(outlineReader, true);
    case "feed":
      return feed;
    case "raw":
      return text(unchanged);
  }
}
