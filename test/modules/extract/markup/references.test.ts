// The core resolves ordinary references itself, and has to give what the URL parser gives.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseUrl } from "../../../../modules/base/url/url";
import { resolverFor } from "../../../../modules/read/references";
import { emitted, linksMode } from "./support";

const PAGES = [
  "https://example.com/docs/guide/page?q=1",
  "http://192.0.2.7:8123/",
  "https://example.com/.hidden//a/",
  `https://example.com/${"long/".repeat(60)}page`,
  `https://example.com/${"a/".repeat(110)}`,
];
const STARTS = [
  ...["", "", "/", "//", "./", "../", "../../../../", "?", "https://", "http://", "HTTP://", "https:", "http:/"],
  ...["https://example.com", "http://192.0.2.7:8123", "//a-1.test", "tel:", "a+b:", "x/".repeat(20)],
];
const PIECES = [
  ..."a Z 0 0x1f test .test - _ . .. / / // ./ ../ /. %2e %2E %zz ? ? # : :80 :443 @ [ ] \\ ' \" < ^ ` { | ~ ; = é 😀".split(
    " ",
  ),
  ...[" ", "\t", "\n", "\x01", "\x7f", "\xa0", "a".repeat(62)],
];

const anchor = (reference) => `<a href="${reference.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}">`;

test("a link is what the URL parser makes of its reference", () => {
  const pieces = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 });
  const reference = fc.tuple(fc.constantFrom(...STARTS), pieces).map(([start, rest]) => start + rest.join(""));
  const property = fc.property(fc.constantFrom(...PAGES), reference, (page, text) => {
    const trimmed = text.trim();
    const resolve = resolverFor(parseUrl(page));
    const url = trimmed && trimmed[0] !== "#" && resolve(trimmed);
    assert.equal(emitted(linksMode(resolve), [anchor(text)]), url ? [url] : []);
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});

test("ordinary references need no help from the parser", () => {
  const references = [
    "a/b.html?c=d&e#f",
    "../../é 1",
    "./a",
    "/wiki/A_(b)",
    "?page=2",
    "//cdn.a.test",
    "https://b.test/",
    "tel:1",
  ];
  const parsed = [];
  const resolve = resolverFor(parseUrl(PAGES[0]));
  const watched = (reference) => (reference && parsed.push(reference), resolve(reference));
  const links = emitted(linksMode(watched), references.map(anchor));
  assert.equal(
    links,
    references.slice(0, -1).map((reference) => resolve(reference)),
  );
  assert.equal(parsed, []);
});

test.run();
