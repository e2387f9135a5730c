import { compileSelector } from "../../../modules/read/markup/selector";
import { concat } from "../../support/bytes";
import { FEEDS, PAGES, SELECTORS } from "../samples";

// As `Mode` numbers them.
const HTML_MODES = [0, 1, 2, 3, 4, 5];
const [SELECTOR, FEED, SITEMAP] = [6, 7, 8];

const settings = (mode) => Uint8Array.of(mode, 0, 9, 0);
const repeated = (text) => concat(Uint8Array.of(0xff), text, Uint8Array.of(0xff));
const SENTENCE = "The pump runs at dawn, and again at dusk &amp; 日本 \u0092\r\n";

const LONG_PAGES = [
  concat(
    "<i hidden><math display=block><mn>2</mn><mfrac linethickness=0><mi>sin</mi><mo>÷</mo></mfrac>",
    repeated("<msqrt><mfenced close=⟩><mtable><mtr><msubsup><mtext>a b</mtext><mspace/>"),
    "</math></i><img alt=a src=b><m:math><apply><plus/><mmultiscripts><none/><mprescripts/><mroot><mphantom><p>",
  ),
  concat(
    "<table><tr><td class=gutter><a href=/a><code style=white-space:pre><b class=line><i class=ln>1</i>",
    repeated("1\n2 &amp; ``` and so on"),
    "</code><td style=white-space:pre-line>a\n<input type=checkbox checked><pre><ul class=linenos><li>1<li>2</ul>",
  ),
  concat(
    "<title>T</title><main><article><h1>A</h1><div class='post-meta sidebar'><ol start=9><li><blockquote>",
    repeated(`<p>${SENTENCE}.<a href=/a>${SENTENCE}</a> and so on.`),
    "</div><h1>B</h1><nav>a</nav><div class=entry-content><div id=comments hidden>",
  ),
  concat('<a class="', repeated(SENTENCE), '" href="../', repeated("é/"), '?a=b&copy#c" id=d>', repeated(SENTENCE)),
  concat(
    repeated("<x-y><div><b>"),
    "<script><!--<script>",
    repeated(SENTENCE),
    "</script>--></script><style>a{color:#fff}",
  ),
  concat("<title>T</title><table>", repeated("<td><a href=//c.test>1<sup>2"), "</table><pre>", repeated(SENTENCE)),
  concat('<base href=/a><meta http-equiv=refresh content="0;b"><meta name=og:url content="', repeated(SENTENCE), '">'),
];
const LONG_FEEDS = [
  concat("<rss xmlns:d='purl.org/dc/'><item><d:title><![CDATA[<b>", repeated(SENTENCE), "]]></d:title></item>"),
  concat("<feed xml:base=a><entry><content mode=base64 type=html>", repeated("PGI+w6k8L2I+"), "</content></entry>"),
  concat("<urlset><url><loc>", repeated(SENTENCE), "</loc><lastmod>1</lastmod></url>"),
];

export const maxLength = 2048;
export const samples = [
  ...[...PAGES, ...LONG_PAGES].flatMap((page) => [
    ...HTML_MODES.map((mode) => concat(settings(mode), page)),
    ...SELECTORS.map((selector) => concat(settings(SELECTOR), compileSelector(selector).subarray(0, -1), "\n", page)),
  ]),
  ...[...FEEDS, ...LONG_FEEDS].flatMap((feed) => [FEED, SITEMAP].map((mode) => concat(settings(mode), feed))),
];
