import { test } from "uvu";
import * as assert from "uvu/assert";
import { MODES, read } from "./support";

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

test("a colour in a long style sheet is whole, wherever the window ends", () => {
  for (let length = 1000; length < 1024; length++) {
    const html = `<style>${"a".repeat(length)}{color:#041f4a}</style>`;
    assert.equal(read(MODES.summary, html), [["colors", "#041f4a"]], `after ${length} bytes`);
  }
});

test.run();
