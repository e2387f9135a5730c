import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileSelector } from "../../../../modules/read/markup/selector";
import { emitted, hinted, selectorMode, written } from "./support";

const select = (selector, html) => written(selectorMode(selector), html);

test("each part of the subset picks what a browser would", () => {
  const [a, b, c] = ['<b id="one" class="x\ty">a</b>', "<b lang=en-GB data-k='p &amp; q'>b</b>", "<b class=xy>c</b>"];
  const html = `<div>${a}<p>${b}</p></div>${c}`;
  for (const [selector, ...matches] of [
    ["B", a, b, c],
    [".x", a],
    ["b.y.x#one", a],
    ["div b", a, b],
    ["div>b", a],
    [" div > * > b , .xy ", b, c],
    ["[lang]", b],
    ["[lang|=en]", b],
    ['[data-k="p & q"]', b],
    ["[data-k~='q']", b],
    ["[class^=x]", a, c],
    ["[ class $= xy ]", c],
    ["[lang*=n-G]", b],
    ["[lang^='']"],
    ["p div b"],
  ]) {
    assert.is(select(selector, html), matches.join("\n"), selector);
  }
});

test("a child step may match at any ancestor, not only the nearest", () => {
  assert.is(select("main > div i", "<main><div><p><div><i>a</i></div></div></main>"), "<i>a</i>");
});

test("a match is written once, with its end tags supplied and its text as sent", () => {
  assert.is(
    select("li", "<ul><li>a &amp; b<br><ul><li>c</ul><li>d</ul>"),
    "<li>a &amp; b<br><ul><li>c</li></ul></li>\n<li>d</li>",
  );
  assert.is(
    select("head script", '<head><script>{"a":"<b>"}</script><p><script>no</script>'),
    '<script>{"a":"<b>"}</script>',
  );
});

test("an attribute that is too long loses its middle, with a hint, and the others stay", () => {
  const html = `<img alt="x" src="data:${"A>".repeat(3000)}Z" class="a">`;
  assert.match(select(".a", html), /^<img alt="x" src="data:[A>]{1000,}…[A>]{100,}Z" class="a">$/);
  assert.match(hinted(selectorMode("img"), html), "too long");
});

test("an element is found by any part of an attribute that is too long", () => {
  const names = Array.from({ length: 900 }, (_, at) => `c${at}`);
  const html = `<p class="${names.join(" ")}" data-a='${"é".repeat(1200)}' id=b>x</p><p class=other>y</p>`;
  const found = (selector) => /^<p class="c0 [^>]*>x<\/p>$/.test(emitted(selectorMode(selector), [html])[0]);
  const tests = ["#b", "[data-a]", "[data-a^=éé]", "[class$=' c899']", "[class*='c500 c501']", ".c700.c400"];
  for (const selector of [...tests, ...names.filter((_, at) => at % 31 === 0).map((name) => `.${name}`)]) {
    assert.ok(found(selector), selector);
  }
  for (const selector of [".c", ".c900", ".c400.other", "[class*='c500 c502']"]) assert.is(select(selector, html), "");
});

test("a tag with too many attributes keeps the first, with a hint", () => {
  const html = `<p id=a ${"b=c ".repeat(900)} class=d>x`;
  assert.match(select("#a", html), /^<p id=a (b=c )+>x<\/p>$/);
  assert.match(hinted(selectorMode(".d"), html), "too long");
});

test("anything else is refused, with the subset in the hint", () => {
  const long = ["a".repeat(257), "a ".repeat(31)];
  for (const text of [
    "",
    " ",
    "a:hover",
    "a + b",
    "a ~ b",
    "> a",
    "a >",
    "a,,b",
    "a[b",
    "[b]a",
    "a*",
    ".",
    "a\\:b",
    ...long,
  ]) {
    assert.throws(
      () => compileSelector(text),
      (error) => error.code === "InvalidInput" && error.hint.includes("[attr=value]"),
      text,
    );
  }
});

test.run();
