import { test } from "uvu";
import * as assert from "uvu/assert";
import { MODES, written } from "./support";

const prose = (topic) =>
  `The ${topic} is the subject of this sentence, which runs on for long enough to be taken for real prose.`;
const paragraphs = (count, topic) => `<p>${prose(topic)}</p>`.repeat(count);
const menu = (count) => `<ul>${'<li><a href="/section">Another section</a></li>'.repeat(count)}</ul>`;
const article = (html) => written(MODES.article, html);

test("the headline and the prose are kept, and what surrounds them is not", () => {
  const html =
    `<title>Site</title><body><div>Sign in</div>${menu(5)}<div class="cookie-notice">${paragraphs(1, "cookie")}</div>` +
    `<nav>${paragraphs(1, "menu")}</nav><div><h1>Headline</h1><div>By a writer</div><div>${paragraphs(1, "river")}` +
    `<p>Short.</p><aside>${paragraphs(1, "aside")}</aside><button>Share</button></div></div>${menu(3)}` +
    `<div id="comments"><article>${paragraphs(1, "comment")}</article></div><div role="contentinfo">Legal</div>`;
  assert.is(article(html), `# Headline\n\nBy a writer\n\n${prose("river")}\n\nShort.`);
});

test("the title stands in for a missing headline", () => {
  assert.is(article(`<title>Rivers</title>${paragraphs(1, "river")}`), `# Rivers\n\n${prose("river")}`);
});

test("a wrapper named like furniture does not hide the article in it", () => {
  for (const [start, end] of [
    ['<div class="page has-comments">', "</div>"],
    ['<div class="sidebar-right"><div class="entry-content">', "</div></div>"],
    ["<nav><main>", "</main>"],
  ]) {
    assert.is(article(`<body>${menu(2)}${start}${paragraphs(1, "river")}${end}`), prose("river"));
  }
});

test("a section whose id comes from its title is not furniture", () => {
  assert.match(article(`${paragraphs(1, "river")}<section id="cookies">${paragraphs(1, "jar")}</section>`), "jar");
});

test("links are words in the opening and links after it", () => {
  const link = (label) => `<p>${prose(`<a href="/${label}">${label}</a>`)}</p>`;
  const text = article(`<html><body><div>${link("early")}${paragraphs(5, "river")}${link("late")}${menu(1)}</div>`);
  assert.ok(text.startsWith(prose("early")));
  assert.match(text, prose("[late](https://example.com/late)"));
  assert.match(text, "- [Another section](https://example.com/section)");
});

test("short lines and short Chinese paragraphs count as prose", () => {
  assert.match(
    article(`${menu(2)}<p>${"one line of a poem<br>".repeat(12)}</p>${menu(2)}`),
    /^(one line of a poem\n?){12}$/,
  );
  const chinese = "这条河从山里流出来，经过许多村庄和田野，最后在很远的地方汇入大海。";
  assert.is(article(`${menu(2)}<p>${chinese}</p>${menu(2)}`), chinese);
});

test("reading stops at the end of the main content, but not after a teaser", () => {
  const push = (html) => MODES.article(() => true).push(html);
  assert.is(push(`<main>${paragraphs(6, "river")}</main>`), false);
  assert.is(push(`<div><article><h1>A</h1>${paragraphs(6, "river")}</article></div>`), false);
  assert.is(push(`<article><h1>A</h1>${paragraphs(1, "river")}</article>`), true);
  assert.is(push(`<article><h2>A</h2>${paragraphs(6, "river")}</article>`), true);
});

test("a page without an article gives its text", () => {
  assert.is(article("<nav>Home</nav><h1>Boiler</h1><p>21 °C</p>"), "Home\n\n# Boiler\n\n21 °C");
  assert.is(article("<title>App</title>"), "App");
  const readings = Array.from({ length: 300 }, (_, i) => `Sensor ${i}`);
  assert.is(article(readings.map((line) => `<p>${line}</p>`).join("")), readings.join("\n\n"));
});

test("a long page of links gives its start and says where the rest is", () => {
  const text = article(menu(200));
  assert.ok(text.startsWith("- Another section\n- Another section"));
  assert.match(text, /Mode "markdown" gives the whole page\.\]$/);
});

test.run();
