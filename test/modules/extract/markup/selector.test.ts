import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileSelector } from "../../../../modules/read/markup/selector";
import { selectorMode, written } from "./support";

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

test("an attribute that is too long is left out and the others stay", () => {
  assert.is(select(".a", `<img alt="x" src="${"A>".repeat(3000)}" class="a">`), '<img alt="x" class="a">');
  assert.is(select("img", `<img src="${"A".repeat(3000)}">`), "<img>");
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
