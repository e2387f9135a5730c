import * as assert from "uvu/assert";
import * as pages from "../../../../modules/extract/pages";
import { formatUrl, parseUrl } from "../../../../modules/url/url";

export function resolve(reference, base = "https://example.com/docs/page") {
  try {
    return formatUrl(parseUrl(reference, parseUrl(base)));
  } catch {
    return undefined;
  }
}

/** Each mode as a function from `emit` to a reader. */
export const MODES = {
  markdown: (write) => pages.markdownReader({ write }, resolve),
  text: (write) => pages.textReader({ write }, resolve),
  article: (write) => pages.articleReader({ write }, resolve),
  selector: (write) => pages.selectorReader({ write }, pages.parseSelector("div > p, a[href], .x")),
  links: (emit) => pages.linksReader(emit, resolve),
  metadata: (emit) => pages.metadataReader(emit, resolve),
  summary: (emit) => pages.pageSummaryReader({ link() {}, done: emit }, resolve),
  feed: (emit) => pages.xmlFeedReader({ title: emit, item: emit }, resolve),
  sitemap: (emit) => pages.sitemapReader(emit),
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

export function emitted(mode, pieces) {
  const values = [];
  const reader = mode((value) => values.push(value) > 0);
  for (const piece of pieces) if (!reader.push(piece)) return values;
  reader.end();
  return values;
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
