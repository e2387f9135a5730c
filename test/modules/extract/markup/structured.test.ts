import { test } from "uvu";
import * as assert from "uvu/assert";
import { pageSummaryReader } from "../../../../modules/extract/pages";
import { emitted, MODES, read, resolve } from "./support";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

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
  assert.is(read(MODES.metadata, `<title>${"😀".repeat(900)}</title>`)[0].title, "😀".repeat(300));
});

test("a summary has each part of a page", () => {
  const html = `<title>T</title><meta name="description" content="D"><meta name="theme-color" content="#0AF">
    <style>#add { color: #112233 } a { color: rgb(1, 2, 3) }</style><h1>One <i>two</i></h1><p style="color:#fff">Text
    <img src="a.png"><div hidden><a href="/menu">Hidden</a></div><script>"#123456"</script>`;
  assert.equal(read(MODES.summary, html), [
    {
      title: "T",
      description: "D",
      headings: ["One two"],
      links: ["https://example.com/menu"],
      images: ["https://example.com/docs/a.png"],
      colors: ["#0af", "#112233", "rgb(1, 2, 3)", "#fff"],
      text: "One two Text",
    },
  ]);
});

test("a summary is bounded, but every link is reported", () => {
  const links = [];
  const pieces = times(
    40,
    (i) => `<h2 style="color:#${100 + i}">${i}</h2><a href="/${i}"><img src="/${i}"></a>${"x".repeat(200)}`,
  );
  const [summary] = emitted((done) => pageSummaryReader({ link: (url) => links.push(url), done }, resolve), pieces);
  const lengths = ["headings", "links", "images", "colors", "text"].map((part) => summary[part].length);
  assert.equal([...lengths, links.length], [16, 30, 24, 20, 4000, 40]);
});

test.run();
