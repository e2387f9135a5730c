import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readerBytes } from "../../../../modules/read/markup/reader";
import { emitted, MODES, split } from "./support";

/** A document whose middle is one short text, many times over. */
function* flood(start, unit, end) {
  yield start;
  const piece = unit.repeat(Math.ceil(1000 / unit.length));
  for (let i = 0; i < 8; i++) yield piece;
  yield end;
}

const after = '<p><a href="/x">after</a><span hidden>secret</span>';

test("what follows something huge is still understood", () => {
  for (const [start, unit, end] of [
    ['<div data-x="', "a > 😀", '">'],
    ["<div x=", "a", ">"],
    ["<div ", 'a="b>" ', ">"],
    ["<div", " \n", ">"],
    ["<x", "y", ">"],
    ["<script>", "a<b>c</", "</script>"],
    ["<!--", "<p>a-", "->"],
    ["<!", "a", ">"],
    ["", " \n\t", ""],
    ["", "<div>", ""],
    ["", "<span><div>", ""],
    ["", "</div></b>", ""],
    ["<div hidden>", "<span>secret", "</div>"],
    ["<table><tr>", "<td>", "</table>"],
  ]) {
    const text = emitted(MODES.markdown, flood(start, unit, end + after)).join("");
    assert.is(text, "[after](https://example.com/x)", start + unit);
  }
});

test("a hidden part stays hidden however deep it nests", () => {
  const html = `<div hidden>${"<div>".repeat(200)}${"</div>".repeat(200)}secret</div>shown`;
  assert.is(emitted(MODES.text, [html]).join(""), "shown");
});

test("attributes after a huge one still count", () => {
  assert.equal(emitted(MODES.links, flood('<a style="', "x", '" href="/kept">')), ["https://example.com/kept"]);
  assert.equal(emitted(MODES.links, flood('<a href="/', "x", '">')), []);
});

test("no reader outgrows the memory that the manual gives its mode", () => {
  const most = {
    markdown: 13349,
    text: 13349,
    article: 18213,
    summary: 7856,
    links: 9472,
    metadata: 12720,
    selector: 3328,
    feed: 13584,
    sitemap: 5632,
  };
  for (const [mode, bytes] of Object.entries(most)) assert.ok(readerBytes(mode) <= bytes, mode);
});

const FRAGMENTS = [
  ..."< > </ /> = \" ' & ; &amp; &#x1F600; <!-- --> <![CDATA[ ]]> 😀 é word Sentence. | \r \n \x01".split(" "),
  ..."p div b pre li ol table tr td h1 script title svg nav main item link url loc"
    .split(" ")
    .flatMap((name) => [`<${name}>`, `</${name}>`]),
  ...[" ", '<a href="', '<a href="/a">', "</a>", "<br>", "<p hidden>", "<img alt=a src=b>", "😀 long".repeat(90)],
];

test("no mode's answer depends on how the input is split", () => {
  const soup = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: "max" });
  const property = fc.property(soup, fc.integer({ min: 2, max: 90 }), (fragments, size) => {
    for (const [name, mode] of Object.entries(MODES)) {
      const document = ({ feed: "<rss><channel><item>", sitemap: "<urlset><url>" }[name] ?? "") + fragments.join("");
      const answer = (pieces) => emitted(mode, pieces).map((value) => (value.trim ? value : JSON.stringify(value)));
      assert.is(answer(split(document, size)).join(""), answer([document]).join(""), name);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 30 });
});

test.run();
