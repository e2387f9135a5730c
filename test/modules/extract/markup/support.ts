import * as assert from "uvu/assert";
import { Budget, PLAIN_MEMORY } from "../../../../modules/base/memory/budget";
import { Pipe } from "../../../../modules/base/stage";
import { decodeUtf8, encodeUtf8 } from "../../../../modules/base/text/utf8";
import { parseUrl } from "../../../../modules/base/url/url";
import { FeedReader } from "../../../../modules/read/feeds/feed";
import { SitemapReader } from "../../../../modules/read/feeds/sitemap";
import { LinksReader } from "../../../../modules/read/markup/links";
import { MetadataReader } from "../../../../modules/read/markup/metadata";
import { readerBytes, TextReader } from "../../../../modules/read/markup/reader";
import { compileSelector } from "../../../../modules/read/markup/selector";
import { SummaryReader } from "../../../../modules/read/markup/summary";
import { TextPage } from "../../../../modules/read/pages/text-page";
import { resolverFor } from "../../../../modules/read/references";
import { Workspace } from "../../../../modules/read/store/workspace";

const RESOLVE = resolverFor(parseUrl("https://example.com/docs/page"));
/** So little that a reader often has to stop and go on. */
const FUEL = 2000;

/** A reader that takes text, on a lease of just the bytes that its mode declares. `onDone` is called when it is done. */
function open(mode, readerOf, { onDone, resolve = RESOLVE, language = "html" } = {}) {
  const hints = new Set();
  const space = new Workspace(new Budget({ ...PLAIN_MEMORY, bytes: readerBytes(mode) }).lease());
  const reader = readerOf({ space, language, resolve, hint: (sentence) => hints.add(sentence) });
  const input = new Pipe();
  function step(text) {
    input.bytes = text ? encodeUtf8(text) : undefined;
    let need;
    do need = reader.step(input, new Pipe(), { left: FUEL });
    while (need === "fuel");
    if (need === "input" && !input.isEnded) return true;
    onDone?.();
    return false;
  }
  return { push: step, end: () => ((input.isEnded = true), step()), hints };
}

/** Emits the first page of the answer, at its end. */
export function textMode(mode, selector, cap = 65535) {
  return (emit) => {
    const page = new TextPage({ lease: new Budget().lease(), cap, offset: 0 });
    const onDone = () => emit(page.result().body.buffer.text());
    return open(mode, (reading) => new TextReader(mode, reading, page, selector), { onDone });
  };
}

export function selectorMode(selector) {
  return textMode("selector", compileSelector(selector));
}

export function linksMode(resolve) {
  return (emit) => open("links", (reading) => new LinksReader(reading, emit), { resolve });
}

function metadataMode(emit) {
  const found = {};
  const take = (name, value) => void (found[name] = value);
  return open("metadata", (reading) => new MetadataReader(reading, take), { onDone: () => emit(found) });
}

const SUMMARY_PARTS = ["title", "description", "headings", "links", "images", "colors", "text"];

function summaryMode(emit) {
  const add = (part, bytes) => emit([SUMMARY_PARTS[part], decodeUtf8(bytes)]);
  return open("summary", (reading) => new SummaryReader(reading, { add, link() {} }));
}

/** Each mode as a function from `emit` to a reader. */
export const MODES = {
  markdown: textMode("markdown"),
  text: textMode("text"),
  article: textMode("article"),
  selector: selectorMode("div > p, a[href], .x"),
  links: linksMode(),
  metadata: metadataMode,
  summary: summaryMode,
  feed: (emit) => open("feed", (reading) => new FeedReader(reading, { title: emit, item: emit })),
  sitemap: (emit) => open("sitemap", (reading) => new SitemapReader(reading, emit)),
};

/** Pieces of `size` characters. */
export function* split(text, size) {
  let piece = "";
  let count = 0;
  for (const character of text) {
    piece += character;
    if (++count % size) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

function run(mode, pieces) {
  const values = [];
  const reader = mode((value) => values.push(value) > 0);
  let wantsMore = true;
  for (const piece of pieces) if (wantsMore) wantsMore = reader.push(piece);
  if (wantsMore) reader.end();
  return { values, hint: [...reader.hints].join(" ") };
}

export function emitted(mode, pieces) {
  return run(mode, pieces).values;
}

export function hinted(mode, document) {
  return run(mode, [document]).hint;
}

/** What a mode emits, having checked that small pieces give the same. */
export function read(mode, document) {
  const values = emitted(mode, [document]);
  const size = document.length < 400 ? 1 : 37;
  assert.equal(emitted(mode, split(document, size)), values, "the answer depends on how the input is split");
  return values;
}

export function written(mode, document) {
  const text = emitted(mode, [document]).join("");
  assert.is(emitted(mode, split(document, document.length < 400 ? 1 : 37)).join(""), text);
  return text;
}
