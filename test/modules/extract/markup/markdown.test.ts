import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitted, MODES, textMode, written } from "./support";

const CASES = {
  "headings and paragraphs stand apart": [
    ["<h1>One</h1><p>Two\n   words</p><H3 ID=x>Three</H3>four", "# One\n\nTwo words\n\n### Three\n\nfour"],
    ["a<br>b<br/><br>c<hr>d", "a\nb\n\nc\n\nd"],
    ['<h2>Use<a href="#use">¶</a></h2>', "## Use"],
    ["<h1>One<h2>Two</h2>three", "# One\n\n## Two\n\nthree"],
    ["<h1>One<br>two</h2>a</p>b</br>c", "# One two\n\na\n\nb\nc"],
  ],
  "marks hug their words, and an empty span leaves none": [
    ["a<b> bold </b>c <i></i><em>d</em>e", "a **bold** c *d*e"],
    ["<b><strong>once</strong></b> <code>a <b>b</b></code>", "**once** `a b`"],
    ["<b>one<p>two</b> three", "**one**\n\n**two**\n\nthree"],
  ],
  "links and images are absolute": [
    ['<a href="../a?b=1&amp;c=2&copy=3">x</a>', "[x](https://example.com/a?b=1&c=2&copy=3)"],
    ["<A HREF = '/a>b'>x</A> <a href=/c/>y</a>", "[x](https://example.com/a%3Eb) [y](https://example.com/c/)"],
    ['<base href="//cdn.example/v1/"><base href="/no/"><a href="a">x</a>', "[x](https://cdn.example/v1/a)"],
    ['<a href="javascript:go()">x</a> <a href="#top">y</a> <a href="ftp://a/">z</a> <a>w</a>', "x y z w"],
    ['<a href="/A_(b)">[1]</a>', "[\\[1\\]](<https://example.com/A_(b)>)"],
    ['<a href="/"><img alt="Logo" src="/l.png"></a>', "[![Logo](https://example.com/l.png)](https://example.com/)"],
    ['<img src="/pixel.gif"><img alt="Chart" src="data:image/png;base64,AA">', "Chart"],
    [`<a title='see href="/no"' href="/yes">x</a>`, "[x](https://example.com/yes)"],
    ['<a href="/1">a<a href="/2">b', "[a](https://example.com/1)[b](https://example.com/2)"],
  ],
  "lists nest and count, with or without end tags": [
    ["<ul><li>a<ol start=9><li>b<li>c<br>d</ol><li>e</ul>f", "- a\n  9. b\n  10. c\n      d\n- e\n\nf"],
    ["<ul><li></li><li><p>a</p><p>b</p></li></ul>", "- a\n\n  b"],
    ["<dl><dt>Term<dd>Meaning</dl>", "Term\nMeaning"],
  ],
  "quotes nest": [
    ["a<blockquote><p>b</p><blockquote>c</blockquote>d</blockquote>e", "a\n\n> b\n>\n> > c\n>\n> d\n\ne"],
  ],
  "code keeps its white space and names its language": [
    [
      '<pre><code class="language-c x">\nif (a &lt; b)\n  <b>go</b>();\n</code></pre>',
      "```c\nif (a < b)\n  go();\n```",
    ],
    ["<pre>a\r\nb\rc<br>```</pre>", "~~~~\na\nb\nc\n```\n~~~~"],
    ["<ul><li>a<pre>b\nc</pre></ul>", "- a\n\n```\nb\nc\n```"],
    ["a <pre> </pre>b", "a\n\nb"],
  ],
  "data tables become tables and layout tables become paragraphs": [
    [
      "<table><thead><tr><th>A<th>B|C<tbody><tr><td><td><p>1<p>2<tr><td colspan=2>3</table>x",
      "| A | B\\|C |\n| --- | --- |\n|  | 1 2 |\n| 3 |  |\n\nx",
    ],
    ["<table><tr><td>Menu<td><h1>Title</h1>Text</table>", "Menu\n\n# Title\n\nText"],
    ["<table><tr><td>Alone</table>", "Alone"],
    ["<div><table><tr><td>a</div><td>b</table></div>", "| a | b |\n| --- | --- |"],
  ],
  "a cell that spans rows keeps later cells in their columns": [
    [
      "<table><tr><td rowspan=2>a<td>b<td rowspan=3>c<tr><td>d<tr><td>e<td>f<tr><td>g<td>h<td>i</table>",
      "| a | b | c |\n| --- | --- | --- |\n|  | d |  |\n| e | f |  |\n| g | h | i |",
    ],
    [
      "<table><tr><td rowspan=0 colspan=2>a<td>b<tr><td>c<tbody><tr><td>d<td>e<td>f</table>",
      "| a |  | b |\n| --- | --- | --- |\n|  |  | c |\n| d | e | f |",
    ],
  ],
  "raised, lowered and struck text keeps its meaning": [
    ["10<sup>5</sup> m<sup>−2</sup>, 2<sup><i>n</i> + 1</sup>.", "10^5 m^−2, 2^(n + 1)."],
    ['Acme<sup>®</sup> said<sup><a href="#n">[1]</a></sup> so<sup><a href="#n">2</a></sup>', "Acme® said[1] so^2"],
    ["<sup>14</sup>C H<sub>2</sub>O 101<sub>2</sub>", "^14C H2O 101_2"],
    ["$<sup>4</sup> <pre>x<sup>2</sup></pre>", "$^4\n\n```\nx^2\n```"],
    ['<s>$9</s><del> $8 </del><span style="text-decoration: line-through">$7</span> $5', "~~$9~~ ~~$8~~ ~~$7~~ $5"],
    ["<del><p>a<p>b</del><p>c", "~~a~~\n\n~~b~~\n\nc"],
  ],
  "an end tag is read as a browser reads it": [
    ["<script>x</script\n<!--a--><p>b", "b"],
    ['<style>x</style/>a<script>x</script a=">">b<title>x</title\t>c', "abc"],
    ['<div hidden>a</div class="x > y">b</ div>c</>d', "bcd"],
  ],
  "scripts, styles, comments and hidden parts are dropped": [
    ['a<script>if (a<b) x = "</div></scripts>"</SCRIPT >b<style>p>a{}</style>c', "abc"],
    ["a<script><!-- write('<script>x</script>'); y --></script>b", "ab"],
    ["<!DOCTYPE html><?xml v?>a<!-- <p>b</p> -- > -->c<!-->d", "acd"],
    ['a<div hidden><div>b</div>c</div><i aria-hidden="true">d</i><b STYLE="x:y; DISPLAY : none">e</b>f', "af"],
    ['<p style="visibility:hidden">a<p class="hidden-xs" aria-hidden="false" style="border:none">b', "b"],
    ["a<svg><title>b</title><path/></svg><template><p>c</template><noscript>d</noscript><dialog>e</dialog>f", "af"],
    ['<head><title>T</title><body style="display:none">a', "a"],
  ],
  "a page without text gives its title": [["<title>An &amp; app</title><div id=root></div>", "An & app"]],
  "entities are decoded once": [
    ["&lt;p&gt; &amp;amp; &eacute;&Omega;&hellip; a&nbsp;b", "<p> &amp; éΩ… a b"],
    ["&#65;&#x1F600;&#X42;&#146;&#010;x &#0;&#xD800;&#x110000;&#27;", "A😀B’ x \ufffd\ufffd\ufffd\ufffd"],
    ["&rightarrow;&Zscr;&fjlig;&CounterClockwiseContourIntegral;&lt b It\x92s", "→𝒵fj∳< b It’s"],
    ["&copy 2020 &#169 AT&T &nope; &; &#; &#x; &euro &", "© 2020 © AT&T &nope; &; &#; &#x; &euro &"],
  ],
  "only a legacy name needs no semicolon, and it may start a word": [
    [
      "4&pm &half &dot &die &copy2024 caf&eacutes a&nbspb &notin; &notit;",
      "4&pm &half &dot &die ©2024 cafés a b ∉ ¬it;",
    ],
    ["a.test/?b&region=1&copy=2", "a.test/?b&region=1&copy=2"],
  ],
  "a declarative shadow root is shown, and another template is not": [
    [
      '<a-card><template shadowrootmode="open"><style>p{}</style><p>a</p><template>b</template></template></a-card>',
      "a",
    ],
  ],
  "a long style still hides its element": [[`<p style="background:url(${"A".repeat(5000)});display:none">a<p>b`, "b"]],
  "a bracket that starts no tag is text": [["1 < 2 <3 <> a > b <", "1 < 2 <3 <> a > b <"]],
  "a page cannot write control characters": [["a\x01b\x02c\x02\x1b[2J\0d", "a b c [2J d"]],
};

for (const [behaviour, cases] of Object.entries(CASES)) {
  test(behaviour, () => {
    for (const [html, markdown] of cases) assert.is(written(MODES.markdown, html), markdown);
  });
}

test("text keeps the lines and leaves out the marks", () => {
  const html = '<h1>A</h1><ul><li><a href="/">b</a><li><b>c</b></ul><table><tr><td>d<td>e</table><pre> f\n g</pre>';
  assert.is(written(MODES.text, html), "A\n\nb\nc\n\nd\te\n\n f\n g");
});

test("a paragraph longer than any buffer comes out whole", () => {
  assert.is(written(MODES.markdown, `<p>${"é😀 &amp; b\n".repeat(400)}`), "é😀 & b ".repeat(400).trim());
});

test("short references that resolve to long URLs are written whole", () => {
  const base = `https://example.com/${"a".repeat(1000)}/`;
  const html = `<base href="${base}">${"<a href=b>c</a><img alt=d src=e>".repeat(30)}`;
  assert.is(emitted(MODES.markdown, [html]).join(""), `[c](${base}b)![d](${base}e)`.repeat(30));
});

test("reading stops when the page is full", () => {
  let text;
  const reader = textMode("markdown", undefined, 7)((page) => (text = page));
  assert.is(reader.push("<p>one<p>two<p>three<p>four<p>"), false);
  assert.is(text, "one\n\ntw");
});

test.run();
