import { test } from "uvu";
import * as assert from "uvu/assert";
import { hinted, MODES, read } from "./support";

test("links are absolute, in order and without repeats or other schemes", () => {
  const html = `<a href="a">1</a><a href=" /docs/a ">2</a><a href="#b"></a><a href="mailto:a@example.com"></a>
    <script>"<a href='/no'>"</script><!-- <a href="/no"> --><nav hidden><area href="//example.org"></nav>`;
  assert.equal(read(MODES.links, html), ["https://example.com/docs/a", "https://example.org/"]);
});

test("links stop when no more are wanted", () => {
  const urls = [];
  assert.is(MODES.links((url) => urls.push(url) < 1).push('<a href="/1"><a href="/2">'), false);
  assert.is(urls.length, 1);
});

test("metadata comes from the head", () => {
  const html = `<html lang="en-GB"><head><title> A &amp;\n <b> </title><META NAME="Description" content="About">
    <link rel="canonical" href="/page"><meta property="og:title" content="First"><meta property="og:title" content="No">
    <meta name="twitter:card" content="summary"><meta property="og:__proto__" content="x"></head>`;
  assert.equal(read(MODES.metadata, html), [
    {
      title: "A & <b>",
      description: "About",
      canonical: "https://example.com/page",
      language: "en-GB",
      og: { title: "First" },
      twitter: { card: "summary" },
    },
  ]);
  assert.is(MODES.metadata(() => {}).push(html), false);
});

test("a head without a title does not end the search, and a drawing's title is not the page's", () => {
  const html = "<head></head><body><svg><title>Icon</title></svg><p>Text<title>Late</title>";
  assert.equal(read(MODES.metadata, html), [{ title: "Late", og: {}, twitter: {} }]);
});

test("a long field is cut at the same character on every engine", () => {
  assert.is(read(MODES.metadata, `<title>${"😀".repeat(900)}</title>`)[0].title, `${"😀".repeat(299)}…`);
});

test("a description is there however long it is, and ends in an ellipsis after a whole word", () => {
  for (const count of [100, 400, 4000]) {
    const html = `<meta content="${"a word ".repeat(count)}" name=description>`;
    const expected = `${"a word ".repeat(71)}a…`;
    assert.is(read(MODES.metadata, html)[0].description, expected);
    assert.equal(read(MODES.summary, html), [["description", expected]]);
  }
});

test("a URL that has lost its middle is left out, with a hint", () => {
  const url = `/${"a".repeat(1500)}`;
  for (const [mode, html] of [
    [MODES.links, `<a href="${url}" title="${"b".repeat(1000)}">`],
    [MODES.links, `<base href="${url}${url}">`],
    [MODES.metadata, `<meta property="og:image" content="${url}${url}">`],
    [MODES.feed, `<feed><entry><link href="${url}" title="${"b".repeat(1000)}"/></entry></feed>`],
  ]) {
    assert.not.match(JSON.stringify(read(mode, html)), "aaa");
    assert.match(hinted(mode, html), /left out|more metadata/);
  }
  assert.is(hinted(MODES.markdown, `<img alt=a src="data:${url}${url}">`), "");
});

test("in a URL, only a legacy name that stands alone needs no semicolon", () => {
  const query = "?stop=4&pm&copy=1&region&notes&times2&divide";
  assert.equal(read(MODES.links, `<a href="/${query}">`), [
    `https://example.com/${query.replace("&divide", "%C3%B7")}`,
  ]);
  const url = `https://a.test/${query}`;
  assert.equal(read(MODES.sitemap, `<urlset><url><loc>${url}</loc></url></urlset>`), [{ loc: url }]);
});

test("a colour in a long style sheet is whole, wherever the window ends", () => {
  for (let length = 1000; length < 1024; length++) {
    const html = `<style>${"a".repeat(length)}{color:#041f4a}</style>`;
    assert.equal(read(MODES.summary, html), [["colors", "#041f4a"]], `after ${length} bytes`);
  }
});

test.run();
