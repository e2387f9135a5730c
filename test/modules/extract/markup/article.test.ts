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

test("a wrapper named like boilerplate does not hide the article in it", () => {
  for (const [start, end] of [
    ['<div class="page has-comments">', "</div>"],
    ['<div class="sidebar-right"><div class="entry-content">', "</div></div>"],
    ["<nav><main>", "</main>"],
  ]) {
    assert.is(article(`<body>${menu(2)}${start}${paragraphs(1, "river")}${end}`), prose("river"));
  }
});

test("a word in a wrapper's class does not discard the main text", () => {
  const after = `<div><p>A note about the site, which is long enough to count as a paragraph of prose too.</p></div>`;
  for (const name of ["builder-widget", "layout-sidebar", "comments-open", "share-enabled", "related-layout"]) {
    const text = article(`<body><h1>A</h1><div class="${name}"><div>${paragraphs(3, "river")}</div></div>${after}`);
    assert.ok(text.startsWith(`# A${`\n\n${prose("river")}`.repeat(3)}`), name);
  }
  const widget = (i) => `<div class="widget"><div class="inner"><div>${paragraphs(1, `part${i}`)}</div></div></div>`;
  assert.match(article(`<body><div>${Array.from({ length: 12 }, (_, i) => widget(i)).join("")}</div>`), "part11");
});

test("an article in two elements is one", () => {
  const first = `<article><h1>A</h1>${paragraphs(12, "river")}</article>`;
  for (const html of [
    `${first}<div class="ad">${paragraphs(2, "offer")}</div><article><p>The end.</article>`,
    `<div>${first}</div><div><article><p>The end.</article></div>`,
    `<main>${first}<section>${paragraphs(2, "sea")}<p>The end.</section></main>${paragraphs(9, "site")}`,
  ]) {
    assert.match(article(`<body>${html}`), /(river|sea) is[^\n]*\n\nThe end\.$/);
    assert.not.match(article(`<body>${html}`), "offer");
  }
});

test("bylines, captions, teasers and distant notes are struck out", () => {
  const teaser = `<div><h3><a href="/other">Another story</a></h3>${paragraphs(2, "teaser").replace("</p><p>", "")}</div>`;
  const html = `<body><div><div><div><h1>A</h1><div class="postmeta"><div class="post-date">May 1</div></div>
    ${paragraphs(9, "river")}<figure><img src=a><div>A photo</div></figure><h2>Read on</h2></div>
    <div>${teaser.repeat(3)}</div></div><p>${"Menu ".repeat(9)}</p></div><div>${paragraphs(1, "site")}</div>`;
  assert.is(article(html), `# A${`\n\n${prose("river")}`.repeat(9)}`);
});

test("a notice before the headline gives way to the article, but not to a few words", () => {
  const notice = `<body><div>${paragraphs(2, "notice")}</div>`;
  assert.is(article(`${notice}<h1>A</h1>${paragraphs(3, "river")}`), `# A${`\n\n${prose("river")}`.repeat(3)}`);
  assert.match(article(`${notice}<h1>A</h1>${paragraphs(1, "river")}`), /notice[^]*river/);
});

test("class names in code and in tables are not taken for boilerplate", () => {
  const html = `<body><div>${paragraphs(6, "river")}<pre><div class="comment">// Why</div></pre>
    <table><tr><td class="date">May<td class="author">Ann</table><h2><a href="#b">B</a></h2><p>Short.</div>`;
  assert.ok(article(html).endsWith("```\n// Why\n```\n\n| May | Ann |\n| --- | --- |\n\n## B\n\nShort."));
});

test("a section whose id comes from its title is not boilerplate", () => {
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
  assert.is(push(`<div><div><article><h1>A</h1>${paragraphs(6, "river")}</article></div></div>`), false);
  assert.is(push(`<article><h1>A</h1>${paragraphs(1, "river")}</article>`), true);
  assert.is(push(`<article><h2>A</h2>${paragraphs(6, "river")}</article>`), true);
});

test("a block in which the draft fills up is kept whole or not at all", () => {
  const link = '<a href="/tag">tag</a> ';
  for (let lines = 0; lines < 12; lines++) {
    const waiting = `<div>${"<p>Read this as well:".repeat(190 + lines)}<p>${link.repeat(9)}</div>`;
    assert.match(article(`<div>${paragraphs(6, "river")}</div>${waiting}`), /(prose\.|as well:)$/);
  }
  const cloud = article(`<div>${paragraphs(6, "river")}</div><p>${link.repeat(300)}`);
  assert.ok(cloud.endsWith("[tag](https://example.com/tag) ".repeat(300).trim()));
});

test("a sentence with a card of links inside it is kept, and a list of links with a label is not", () => {
  const card = '<a href="/story">Another story about the same person</a> '.repeat(4);
  const page = (block) => `<article><h1>A</h1><div><p>${block}</p>${paragraphs(2, "river")}</div></article>`;
  const sentence = `The bridge will close, <span><a href="/ann">Ann</a> <span>${card}</span></span> said on Friday.`;
  assert.match(article(page(sentence)), /^# A\n\nThe bridge will close, Ann .* said on Friday\.\n\nThe river/);
  for (const links of [`See also: ${card}.`, `Filed in ${card} by Ann`, `See ${card} or ${card}`])
    assert.is(article(page(links)), `# A${`\n\n${prose("river")}`.repeat(2)}`);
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
