// What a page says with its layout or its controls, and plain text would lose.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MODES, read, written } from "./support";

const summaryText = (html) =>
  read(MODES.summary, html)
    .flatMap(([part, text]) => (part === "text" ? [text] : []))
    .join("");
const feedText = (html) =>
  read(MODES.feed, `<rss><channel><item><description><![CDATA[${html}]]></description></item></channel></rss>`).pop()
    .summary;

/** MathML from a shorthand: `mfrac{3 4}` is a fraction of two numbers. */
function math(shorthand, attributes = "") {
  const open = [];
  const markup = shorthand.replace(/(\w+)(?:@([^{]*))?\{|\}|[^\s{}]+/g, (token, name, more = "") => {
    if (name) return open.push(name) && `<${name} ${more}>`;
    if (token === "}") return `</${open.pop()}>`;
    const kind = /^\d/.test(token) ? "mn" : /^[a-zα-ω]/i.test(token) ? "mi" : "mo";
    return `<${kind}> ${token} </${kind}>`;
  });
  return `<math ${attributes}>${markup}</math>`;
}

const FORMULAS = {
  "fractions, powers, roots and subscripts keep their value": [
    ["mfrac{3 4}", "3/4"],
    ["msup{10 3}", "10^3"],
    ["msub{101 2}", "101_2"],
    ["msqrt{2}", "√2"],
    ["mroot{8 3}", "8^(1/3)"],
    ["msubsup{x 1 2}", "x_1^2"],
    ["munderover{∑ mrow{i = 1} n} i", "∑_(i=1)^n i"],
    ["mmultiscripts{C none{} 2 mprescripts{} 6 14}", "C^2 with prescripts _6^14"],
  ],
  "an operand of several terms has brackets, once": [
    ["mfrac{mrow{a + b} mrow{2 c}}", "(a+b)/(2c)"],
    ["msup{10 mrow{− 3}}", "10^(−3)"],
    ["msup{mrow{mrow{r}} mrow{2}}", "r^2"],
    ["msqrt{x + 1}", "√(x+1)"],
    ["msup{mrow{( x + 1 )} 2}", "(x+1)^2"],
    ["msup{mrow{( a ) + ( b )} 2}", "((a)+(b))^2"],
    ["mfrac{mfrac{1 2} msqrt{3}}", "(1/2)/(√3)"],
    [`mfrac{1 mrow{${"x + ".repeat(30)}1}}`, `1/(${"x+".repeat(30)}1)`],
    ["6 ÷ mfrac{3 4}", "6÷(3/4)"],
    ["log &#x2061; mfrac{p q}", "log (p/q)"],
  ],
  "neighbours in a formula do not run together": [
    ["2 mfrac{1 2}", "2 1/2"],
    ["msup{x 2} y + msqrt{2} 3", "x^2 y+√2 3"],
    ["mfrac{1 2} ( x )", "1/2 (x)"],
    ["2 sin x", "2 sin x"],
    ["2 &#x2062; 3 mspace{} 4", "2 3 4"],
  ],
  "matrices, fences and binomials keep their shape": [
    ["mtable{mtr{mtd{1} mtd{2}} mtr{mtd{3} mtd{4}}}", "[1, 2; 3, 4]"],
    ["mfenced@open=[{0 1} msup{mfenced@open=| close=|{x} 2}", "[0, 1) (|x|)^2"],
    ["( mfrac@linethickness=0pt{n k} ) mfrac@linethickness=0.5px{1 2}", "(n atop k) 1/2"],
  ],
  "what a formula does not show is left out": [
    ["semantics{x annotation{tex} annotation{y}} mphantom{9}", "x"],
    [`${"msqrt{".repeat(12)}2${"}".repeat(12)}`, `${"√(".repeat(9)}√…${")".repeat(9)}`],
  ],
};

for (const [behaviour, cases] of Object.entries(FORMULAS)) {
  test(behaviour, () => {
    for (const [shorthand, text] of cases) {
      const html = `<p>So ${math(shorthand)}.`;
      for (const mode of [MODES.markdown, MODES.text, MODES.article]) assert.is(written(mode, html), `So ${text}.`);
      assert.is(summaryText(html), `So ${text}.`);
      assert.is(feedText(html), `So ${text}.`);
    }
  });
}

const SQUARE = math("msup{r 2}");
const CASES = {
  "a formula is read wherever it stands": [
    [`2${math("mfrac{1 2}")}`, "2 1/2"],
    [`a${math("x", "display=block")}b`, "a x b"],
    [`<pre>a  ${SQUARE}</pre>`, "```\na  r^2\n```"],
    [`<table><tr><td>a<td>${SQUARE}</table>`, "| a | r^2 |\n| --- | --- |"],
    ["<m:math><m:mfrac><m:mn>3</m:mn><m:mn>4</m:mn></m:mfrac></m:math>", "3/4"],
    ["<math><apply><divide/><cn>3</cn><cn>4</cn></apply></math>", "(divide 3 4)"],
    ["<math><msqrt><mn>2</mn><h1>Left open</h1>", "√2\n\n# Left open"],
  ],
  "a formula that is given as hidden MathML and as a picture appears once": [
    [`a <span style="display: none">${SQUARE}</span><img aria-hidden="true" alt="r^{2}" src=f> b`, "a r^2 b"],
    [`a <div hidden>\n${SQUARE}\n</div>\n<img alt="r^{2}" src=f> b`, "a r^2 b"],
    [`a ${math("msup{r 2}", "hidden")}<img alt="r^{2}" src=f> b`, "a r^2 b"],
    [`a <img alt="r²" src=/f><span hidden>${SQUARE}</span> b`, "a ![r²](https://example.com/f) b"],
    [`a <span>${SQUARE}</span><span aria-hidden="true">r2</span> b`, "a r^2 b"],
    [`<i hidden>${SQUARE}</i> and <img alt=Plot src=/f>`, "r^2 and ![Plot](https://example.com/f)"],
  ],
  "nothing else that is hidden comes out with a formula": [
    [`a <span hidden>${SQUARE} answer</span> b`, "a r^2 b"],
    [`a <span hidden>answer ${SQUARE}</span> b`, "a b"],
    ["a <span hidden><math><mi>x</mi><p>answer</p><mi hidden>y</mi></math></span> b", "a x b"],
  ],
  "code that is styled like a pre keeps its lines": [
    ['Run:<code style="white-space: pre">cd /\n  <b>ls</b>\n</code>Then', "Run:\n\n```\ncd /\n  ls\n```\n\nThen"],
    ['<div style="white-space:pre"><div>if a:</div><div>  b</div></div>', "```\nif a:\n  b\n```"],
    ['<span style="font-family:monospace;white-space:pre-wrap">a\n b</span>', "```\na\n b\n```"],
    ['<table><tr><td>Run<td><code style="white-space:pre">a\nb</code></table>', "Run\n\n```\na\nb\n```"],
  ],
  "one line of such code stays in its sentence or cell": [
    ['Run <code style="white-space:pre">ls</code> now', "Run `ls` now"],
    ['<table><tr><td>Run<td><code style="white-space:pre">a|b</code></table>', "| Run | `a\\|b` |\n| --- | --- |"],
  ],
  "prose that keeps its line breaks is no code": [
    ['<p style="white-space:pre-wrap">a\n<a href=/b>b</a>\n\nc</p>d\ne', "a\n[b](https://example.com/b)\n\nc\n\nd e"],
    ['<p style="white-space:nowrap">a\nb', "a b"],
  ],
  "an element for each line of code gives one break": [
    ['<pre><span style="display:block"># a</span><span style="display: flex">b</span>c</pre>', "```\n# a\nb\nc\n```"],
    [
      '<pre><span class="line x">a</span>\n<span class=line></span>\n<span class=line>b</span></pre>',
      "```\na\n\nb\n```",
    ],
    ["<pre><span class=line>a\n</span><span class=line>b</span><div>c</div>d</pre>", "```\na\nb\nc\nd\n```"],
    ['<code><span style="display:block">a</span><span style="display:block">b</span></code>', "`a`\n`b`"],
    [`<pre>${"a = 1\n".repeat(100)}</pre>`, `\`\`\`\n${"a = 1\n".repeat(100)}\`\`\``],
  ],
  "a gutter's line numbers are left out": [
    ['<pre><code>a\nb = 7</code><ul class="pre-numbering"><li>1</li><li>2</li></ul></pre>', "```\na\nb = 7\n```"],
    ["<pre><span class=linenos> 9</span>a\n<span class=linenos>10</span>  b</pre>", "```\na\n  b\n```"],
    ['<pre><div><div style="user-select:none">1</div>a</div><div><i class=ln>2</i>b</div></pre>', "```\na\nb\n```"],
    [
      `<table><tr><td class=gutter><pre>${Array.from({ length: 600 }, (_, at) => at + 1).join("\n")}</pre><td><pre>a</pre></table>`,
      "```\na\n```",
    ],
  ],
  "numbers that are the code are kept": [
    ['<pre class="line-numbers"><code class="line-numbers">1\n2</code></pre>', "```\n1\n2\n```"],
    ['<pre><ol class=linenums><li>1<li>2</ol><span class="code-line line-number">3</span></pre>', "```\n1\n2\n3\n```"],
    ["<pre><div class=with-gutter>1\n2 + x</div><div class=gutter>4 8</div></pre>", "```\n1\n2 + x\n4 8\n```"],
  ],
  "a box that is ticked differs from one that is not": [
    ["<ul><li><input type=checkbox checked> Drain<li><input TYPE=Checkbox>Shut</ul>", "- [x] Drain\n- [ ] Shut"],
    ["<input type=radio>Tea<input type=radio checked>Milk<input type=text><input>", "( ) Tea (x) Milk"],
    ['<i role=checkbox aria-checked="true">On</i> <i role=switch aria-checked=false>Off</i>', "*[x] On* *[ ] Off*"],
    ["<table><tr><td>Paid<td><input type=checkbox checked></table>", "| Paid | [x] |\n| --- | --- |"],
    ["a <input type=checkbox hidden>b", "a b"],
  ],
};

for (const [behaviour, cases] of Object.entries(CASES)) {
  test(behaviour, () => {
    for (const [html, markdown] of cases) assert.is(written(MODES.markdown, html), markdown);
  });
}

test("the modes without pictures give a hidden formula and a box too", () => {
  const html = `a <img alt="r²" src=/f><span hidden>${SQUARE}</span> <input type=checkbox checked> b`;
  for (const text of [written(MODES.text, html), written(MODES.article, html), summaryText(html)])
    assert.is(text, "a r^2 [x] b");
});

test.run();
