import * as assert from "uvu/assert";
import { Budget, PLAIN_MEMORY } from "../../../../modules/base/memory/budget";
import { decodeUtf8, encodeUtf8 } from "../../../../modules/base/text/utf8";
import { formatUrl, parseUrl } from "../../../../modules/base/url/url";
import { ARTICLE_BYTES, articleReader } from "../../../../modules/read/article/article";
import { FEED_BYTES, feedReader } from "../../../../modules/read/feeds/feed";
import { SITEMAP_BYTES, sitemapReader } from "../../../../modules/read/feeds/sitemap";
import { LINKS_BYTES, linksReader } from "../../../../modules/read/markup/links";
import { SELECTOR_BYTES, selectorReader } from "../../../../modules/read/markup/matches";
import { METADATA_BYTES, metadataReader } from "../../../../modules/read/markup/metadata";
import { parseSelector } from "../../../../modules/read/markup/selector";
import { Workspace } from "../../../../modules/read/store/workspace";
import { markdownReader, PAGE_BYTES, textReader } from "../../../../modules/read/text/page";
import { SUMMARY_BYTES, summaryReader } from "../../../../modules/read/text/summary";

export function resolve(reference, base = "https://example.com/docs/page") {
  try {
    return formatUrl(parseUrl(reference, parseUrl(base)));
  } catch {
    return undefined;
  }
}

/** A reader that takes text, on a lease of just the bytes that its mode declares. */
function open(bytes, readerOf) {
  const hints = new Set();
  const space = new Workspace(new Budget({ ...PLAIN_MEMORY, bytes }).lease());
  const sink = readerOf({ space, resolve, hint: (sentence) => hints.add(sentence) });
  return { push: (text) => sink.write(encodeUtf8(text)), end: () => sink.end(), hints };
}

/** An answer that starts again emits RESTART. */
const RESTART = null;

export function textMode(bytes, readerOf) {
  return (emit) => {
    const output = { writeBytes: (written) => emit(decodeUtf8(written)), restart: () => emit(RESTART) };
    return open(bytes, (reading) => readerOf(output, reading));
  };
}

export function selectorMode(selector) {
  return textMode(SELECTOR_BYTES, (output, reading) => selectorReader(output, parseSelector(selector), reading));
}

function metadataMode(emit) {
  const found = {};
  const take = (name, value) => {
    found[name] = value;
    if (name === "twitter") emit(found);
  };
  return open(METADATA_BYTES, (reading) => metadataReader(take, reading));
}

/** Each mode as a function from `emit` to a reader. */
export const MODES = {
  markdown: textMode(PAGE_BYTES, markdownReader),
  text: textMode(PAGE_BYTES, textReader),
  article: textMode(ARTICLE_BYTES, articleReader),
  selector: selectorMode("div > p, a[href], .x"),
  links: (emit) => open(LINKS_BYTES, (reading) => linksReader(emit, reading)),
  metadata: metadataMode,
  summary: (emit) =>
    open(SUMMARY_BYTES, (reading) => summaryReader({ wants: () => true, add: (...part) => emit(part) }, reading)),
  feed: (emit) => open(FEED_BYTES, (reading) => feedReader({ title: emit, item: emit }, reading)),
  sitemap: (emit) => open(SITEMAP_BYTES, (reading) => sitemapReader(emit, reading)),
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
  let values = [];
  const reader = mode((value) => (value === RESTART ? (values = []) : values.push(value) > 0));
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
