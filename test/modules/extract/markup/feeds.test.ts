import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitted, hinted, MODES, read } from "./support";

const item = (fields) => ({ title: "", link: "", published: "", summary: "", ...fields });
const rss = (items) => `<?xml version="1.0"?><rss><channel>${items}</channel></rss>`;

test("RSS 2 gives its title and items, without markup", () => {
  const xml = rss(`<image><title>Logo</title></image><title>News &amp; views</title>
    <item><title><![CDATA[Vec<T> is <b>fast</b> & ]] > safe]]></title><link> /a?b=1&amp;c=2 </link>
      <pubDate>Mon, 01 Jan 2024 00:00:00 GMT</pubDate><content:encoded>Long</content:encoded>
      <description>&lt;p&gt;One&lt;/p&gt;&lt;style&gt;p{}&lt;/style&gt;Two &amp;amp; three</description>
      <source><title>Elsewhere</title></source></item>
    <item><guid>https://example.org/2</guid><description>a<br>b</description><title>After</title></item>
    <item><guid isPermaLink="false">https://example.org/3</guid></item><item><guid>4</guid></item>`);
  assert.equal(read(MODES.feed, xml), [
    "News & views",
    {
      title: "Vec<T> is fast & ]] > safe",
      link: "https://example.com/a?b=1&c=2",
      published: "Mon, 01 Jan 2024 00:00:00 GMT",
      summary: "One Two & three",
    },
    item({ title: "After", link: "https://example.org/2", summary: "a b" }),
    item({}),
    item({}),
  ]);
});

test("RSS 1 has its items beside the channel", () => {
  const xml = `<rdf:RDF><channel><title>Old</title><items><rdf:Seq><rdf:li/></rdf:Seq></items></channel>
    <item><title>A</title><dc:date>2024-01-01</dc:date></item></rdf:RDF>`;
  assert.equal(read(MODES.feed, xml), ["Old", item({ title: "A", published: "2024-01-01" })]);
});

test("Atom's text types, link relations and bases are honoured", () => {
  const xml = `<feed xml:base="https://example.org/blog/"><title type="html">A &lt;i&gt;b&lt;/i&gt;</title>
    <entry><title>The &lt;b&gt; tag</title><link rel="edit" href="/edit"/><link href="one"/><link href="two"/>
      <published>2023</published><updated>2024</updated>
      <content type="xhtml"><div><p>One</p><p>1 &lt; 2</p></div></content></entry>
    <entry><updated>2025</updated><media:group><media:description>Video</media:description></media:group></entry></feed>`;
  assert.equal(read(MODES.feed, xml), [
    "A b",
    { title: "The <b> tag", link: "https://example.org/blog/one", published: "2023", summary: "One 1 < 2" },
    item({ published: "2025", summary: "Video" }),
  ]);
  assert.equal(read(MODES.feed, "<a:feed><a:entry><a:title>T</a:title></a:entry></a:feed>"), [item({ title: "T" })]);
});

test("a namespace is known by its URI, whatever its prefix", () => {
  const xml = `<rss xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:dc="urn:other"><channel><d:title>T</d:title>
    <item><title xmlns="urn:other">No</title><dc:title>No</dc:title><d:title>A</d:title><d:creator>Ann</d:creator>
      <d:description>Text</d:description><d:identifier>https://example.org/a</d:identifier>
      <issued xmlns="http://purl.org/dc/terms/">2024</issued></item>
    <item><x:encoded xmlns:x="http://purl.org/rss/1.0/modules/content/">B</x:encoded><x:title>No</x:title></item>
    </channel></rss>`;
  assert.equal(read(MODES.feed, xml), [
    "T",
    { title: "A", link: "https://example.org/a", published: "2024", summary: "Text", author: "Ann" },
    item({ summary: "B" }),
  ]);
  const sitemap =
    '<urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><s:url><s:loc>a</s:loc></s:url></urlset>';
  assert.equal(read(MODES.sitemap, sitemap), [{ loc: "a" }]);
});

test("an enclosure and an author are given where the item has them", () => {
  const expected = [item({ author: "Ann", enclosure: "https://example.com/1.mp3" })];
  for (const feed of [
    rss('<item><author>Ann</author><enclosure url="/1.mp3"/><enclosure url="/2.mp3"/></item>'),
    rss(
      '<item><dc:creator>Ann</dc:creator><media:content url="/a.jpg"/><media:content url="/1.mp3" medium="audio"/></item>',
    ),
    '<feed><entry><author><uri>/no</uri><name>Ann</name></author><link rel="enclosure" href="/1.mp3"/></entry></feed>',
    '{"items":[{"authors":[{"name":"Ann","url":"/no"}],"attachments":[{"title":"No","url":"/1.mp3"},{"url":"/2"}]}]}',
  ]) {
    assert.equal(read(MODES.feed, feed), expected);
  }
});

test("Atom text in base64 is decoded, and a picture is not", () => {
  const xml = `<feed><entry><title mode="base64">Q2Fm\nw6k=</title>
    <content type="text/html" mode="base64">PGI+QTwvYj4gJmFtcDsgQg==</content></entry>
    <entry><content type="application/octet-stream">SGk=</content></entry>
    <entry><content type="image/png">iVBORw0K</content></entry></feed>`;
  assert.equal(read(MODES.feed, xml), [item({ title: "Café", summary: "A & B" }), item({ summary: "Hi" }), item({})]);
});

test("a feed's text keeps its meaning", () => {
  const xml = rss("<item><title>It\x92s &Ouml;l &rarr; 10&lt;sup&gt;5&lt;/sup&gt; &lt;s&gt;9&lt;/s&gt;</title></item>");
  assert.equal(read(MODES.feed, xml), [item({ title: "It’s Öl → 10^5 ~~9~~" })]);
});

test("a summary is cut after its markup is stripped, and a link is never cut", () => {
  const description = `<![CDATA[<img src="${"A".repeat(5000)}">${"😀]".repeat(2000)}]]>`;
  const xml = rss(`<item><description>${description}</description><link>/${"a".repeat(2100)}</link></item>`);
  assert.equal(read(MODES.feed, xml), [item({ summary: `${"😀]".repeat(249)}😀…` })]);
});

test("a field that is cut ends in an ellipsis, and not in half a word", () => {
  const text = (length) => `${"x".repeat(length - 6)} is NOT open`;
  const cut = (length) => `${"x".repeat(length - 6)} is…`;
  const expected = [item({ title: cut(300), summary: cut(500), author: cut(100), published: cut(64) })];
  const [title, summary, name, date] = [300, 500, 100, 64].map(text);
  const fields = `<title>${title}</title><description>${summary}</description><author>${name}</author><pubDate>${date}</pubDate>`;
  assert.equal(read(MODES.feed, rss(`<item>${fields}</item>`)), expected);
  const json = JSON.stringify({ items: [{ title, summary, author: { name }, date_published: date }] });
  assert.equal(read(MODES.feed, json), expected);
  assert.equal(read(MODES.feed, rss(`<title>${"x".repeat(300)} </title>`)), ["x".repeat(300)]);
});

test("a bracket that is a part of the words takes none of them away", () => {
  const escaped = (text) => text.replaceAll("<", "&lt;");
  for (const [text, expected = text] of [
    ["On when inside<outside by five"],
    ["If a<b and c>d, stop"],
    ["Why <script> and <?php are slow"],
    ["Styling a <table> for e-paper"],
    ["<b>On</b> when inside<outside by five", "On when inside<outside by five"],
    ["<i>If</i> a<b and c>d, stop", "If a<b and c>d, stop"],
    ['<b>More</b> at <a href="/cut', "More at"],
  ]) {
    const xml = rss(`<item><title>${escaped(text)}</title><description><![CDATA[${text}]]></description></item>`);
    assert.equal(read(MODES.feed, xml), [item({ title: expected, summary: expected })]);
  }
});

test("an XHTML body is a summary, under any prefix", () => {
  const namespace = '"http://www.w3.org/1999/xhtml"';
  for (const body of [
    `<body xmlns=${namespace}><p>1 &lt; 2</p><p>&amp;amp;</p></body>`,
    `<h:body xmlns:h=${namespace}><h:p>1 &lt; 2</h:p>&amp;amp;</h:body>`,
    "<xhtml:body><xhtml:p>1 &lt; 2</xhtml:p>&amp;amp;</xhtml:body>",
  ]) {
    assert.equal(read(MODES.feed, rss(`<item>${body}</item>`)), [item({ summary: "1 < 2 &amp;" })]);
  }
});

test("a feed or sitemap that breaks off gives its whole entries, and says so", () => {
  const feed = "<rss><channel><item><title>A</title></item><item><title>B</title></item></channel></rss>";
  for (const end of [44, 56, 60]) {
    assert.equal(read(MODES.feed, feed.slice(0, end)), [item({ title: "A" })]);
    assert.match(hinted(MODES.feed, feed.slice(0, end)), "breaks off");
  }
  assert.is(hinted(MODES.feed, feed), "");
  assert.match(hinted(MODES.sitemap, "<urlset><url><loc>a</loc></url>"), "breaks off");
});

test("a sitemap's entry may be its URL alone, and one with no URL gets a hint", () => {
  const entries = `<url> https://a.test/1 </url><url><lastmod>2024</lastmod>https://a.test/2</url>
    <url>https://a.test/no<loc>https://a.test/3</loc>no</url>`;
  const expected = [
    { loc: "https://a.test/1" },
    { loc: "https://a.test/2", lastmod: "2024" },
    { loc: "https://a.test/3" },
  ];
  assert.equal(read(MODES.sitemap, `<urlset>${entries}</urlset>`), expected);
  assert.is(hinted(MODES.sitemap, `<urlset>${entries}</urlset>`), "");
  assert.match(hinted(MODES.sitemap, "<urlset><url>soon<lastmod>2024</lastmod></url></urlset>"), "names no URL");
});

test("declared entities are not expanded", () => {
  const xml = `<!DOCTYPE rss [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><rss><channel><title>&c;</title></channel></rss>`;
  assert.equal(read(MODES.feed, xml), ["&c;"]);
});

test("sitemaps and their indexes give locations and dates", () => {
  const xml = `<urlset><url><lastmod>2024-01-01</lastmod><loc>\n https://example.com/?a=1&amp;b=2 </loc>
    <image:image><image:loc>no</image:loc></image:image></url><url/><url><loc><![CDATA[https://example.com/&amp;]]></loc></url>
    <url><loc>${"a".repeat(2049)}</loc></url></urlset>`;
  assert.equal(read(MODES.sitemap, xml), [
    { loc: "https://example.com/?a=1&b=2", lastmod: "2024-01-01" },
    { loc: "https://example.com/&amp;" },
  ]);
  assert.equal(read(MODES.sitemap, "<sitemapindex><sitemap><loc>a</loc></sitemap></sitemapindex>"), [{ loc: "a" }]);
});

test("reading stops at the first item that is not wanted", () => {
  let items = 0;
  assert.is(MODES.feed(() => ++items < 1).push("<rss><channel><item/><item/>"), false);
  assert.is(MODES.sitemap(() => ++items < 1).push(`<urlset>${"<url><loc>a</loc></url>".repeat(2)}`), false);
  assert.is(items, 2);
});

test("another kind of document is a failure that says what it was", () => {
  for (const mode of [MODES.feed, MODES.sitemap]) {
    for (const [text, cause] of [
      ["<!doctype html><html>", "<html>"],
      ["Not found", "no XML"],
    ]) {
      assert.throws(
        () => emitted(mode, [text]),
        (error) => error.code === "ExtractionFailed" && error.message.includes(cause),
      );
    }
  }
});

test.run();
