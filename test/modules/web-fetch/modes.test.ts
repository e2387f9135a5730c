import { test } from "uvu";
import * as assert from "uvu/assert";
import { bytesOf, CHUNKED_HEAD, chunk, concat, redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { allPages, HTML, JSON_TYPE, serving, webDevice } from "./support";

const PAGE =
  '<!doctype html><html lang="fr"><title>Café</title><script>x()</script><h1>Thé 😀</h1>' +
  '<p class="n">See <a href="../b?q=1#top">this</a> or <a href="mailto:x@a.test">mail</a>.</p>';
const RSS = "<rss><channel><title>News</title><item><title>One</title><link>/1</link></item></channel></rss>";
const JSON_FEED = JSON.stringify({
  items: [
    { id: 1, url: "/1", title: " One\n😀 ", date_modified: "2020", content_html: "<p>A &amp; <b>B</b></p>" },
    7,
    { summary: "x".repeat(600), content_text: "unused", title: null, url: `/${"u".repeat(2048)}` },
  ],
  title: "News",
});

test("each mode gives its kind of body, however the reply is split", async () => {
  const item = { title: "One", link: "http://a.test/1", published: "", summary: "" };
  const jsonItems = [
    { ...item, title: "One 😀", published: "2020", summary: "A & B" },
    { title: "", link: "", published: "", summary: `${"x".repeat(499)}…` },
  ];
  const cases = [
    [{}, PAGE, "# Thé 😀\n\nSee [this](http://a.test/b?q=1#top) or mail."],
    [{ mode: "TEXT" }, PAGE, "Thé 😀\n\nSee this or mail."],
    [{ mode: "raw" }, PAGE, PAGE],
    [{ mode: "links" }, PAGE, ["http://a.test/b?q=1#top"]],
    [{ mode: "metadata" }, PAGE, { title: "Café", language: "fr", og: {}, twitter: {} }],
    [{ selector: "h1" }, PAGE, "<h1>Thé 😀</h1>"],
    [{ jq: ".a" }, '{"a":{"__proto__":[1,"é"]}}', JSON.parse('{"__proto__":[1,"é"]}')],
    [{ mode: "jq", jq: ".a" }, '\ufeff{"a":"é\\u0000"}', "é\0"],
    [{ jq: ".a" }, '{"a":"\\ufeffb"}', "\ufeffb"],
    [{ jq: ".b" }, '{"a":1}', null],
    [{ jq: "." }, "1e999", Number.MAX_VALUE],
    [{ mode: "outline" }, '{"a":[1]}', ".a[]: number 1\n.a: array of 1\n"],
    [{ mode: "feed" }, RSS, { title: "News", items: [item] }],
    [{ mode: "feed" }, ` \n${JSON_FEED}`, { title: "News", items: jsonItems }],
    [{ mode: "sitemap" }, "<urlset><url><loc>http://a.test/x</loc></url></urlset>", [{ loc: "http://a.test/x" }]],
  ];
  for (const [input, document, body] of cases) {
    for (const size of [1, 4096]) {
      const device = serving(document, { "Content-Type": "text/html; charset=utf-8" }, { size });
      const result = await device.fetch({ url: "http://a.test/d/e?key=secret#f", ...input });
      assert.equal(result, { status: 200, url: "http://a.test/d/e", body, truncated: false });
      device.assertReleased();
    }
  }
});

test("text that is not HTML passes through, and HTML without a type is recognised", async () => {
  assertHas(await serving("<b>a</b>\n", { "Content-Type": "text/plain" }).fetch(), { body: "<b>a</b>\n" });
  assertHas(await serving('{"a":"<b>"}', JSON_TYPE).fetch({ mode: "article" }), { body: '{"a":"<b>"}' });
  assertHas(await serving("\n<!DOCTYPE html><b>a</b>", {}).fetch({ mode: "text" }), { body: "a" });
  assertHas(await serving("a <b> c", { "Content-Type": "application/octet-stream" }).fetch(), { body: "a <b> c" });
});

test("links are resolved against the URL that a redirect ends at", async () => {
  const serve = ({ target }) => (target === "/" ? redirect(302, "/deep/page?s=1") : reply('<a href="x">x</a>', HTML));
  const result = await webDevice({ serve }).fetch({ mode: "links" });
  assertHas(result, { url: "http://a.test/deep/page", body: ["http://a.test/deep/x"] });
});

test("the charset is the byte-order mark's, then the header's, then the document's", async () => {
  const latin = Uint8Array.of(0xe9, 0x80);
  const typed = (charset) => ({ "Content-Type": `text/html; charset=${charset}` });
  const cases = [
    [latin, typed("ISO-8859-1"), "é€"],
    [concat('<meta charset="windows-1252">', latin), HTML, "é€"],
    [concat('<meta http-equiv=content-type content="text/html; charset=latin1">', latin), HTML, "é€"],
    [concat("<?xml version='1.0' encoding='iso-8859-1'?>", latin), HTML, "é€"],
    ['<meta charset="latin1">é€', typed("utf-8"), "é€"],
    ['<meta charset="utf-16">é€', HTML, "é€"],
    ["\ufeffé€", typed("latin1"), "é€"],
    [Uint8Array.of(0x61, 0xe0, 0x80, 0x62, 0xf0, 0x9f, 0x98), typed("utf-8"), "a\ufffd\ufffdb\ufffd"],
  ];
  for (const [document, headers, body] of cases) {
    for (const size of [1, 4096]) {
      assertHas(await serving(document, headers, { size }).fetch({ mode: "text" }), { body, charset: undefined });
    }
  }
  const foreign = await serving(concat("<meta charset=GBK>a", Uint8Array.of(0xd6, 0xd0)), HTML).fetch();
  assertHas(foreign, { body: "a\ufffd\ufffd", charset: "gbk", hint: /only ASCII/ });
});

test("what cannot be read in the mode is a failure that says why", async () => {
  const cases = [
    [{}, "x", { "Content-Type": "application/pdf" }, /"application\/pdf", which is not text/],
    [{ mode: "raw" }, Uint8Array.of(0x50, 0x4b, 3, 4), {}, /binary/],
    [{}, Uint8Array.of(0xff, 0xfe, 0, 0, 0x61, 0, 0, 0), HTML, /charset utf-32/],
    [{ jq: "." }, "<html>", HTML, /not valid JSON: unexpected "<" at byte 0/],
    [{ jq: "." }, "", JSON_TYPE, /it is empty/],
    [{ jq: ".[0]" }, "{}", JSON_TYPE, /does not apply to an object/],
    [{ mode: "feed" }, "{}", JSON_TYPE, /no JSON Feed/],
    [{ mode: "feed" }, "", HTML, /feed/],
  ];
  for (const [input, document, headers, error] of cases) {
    const device = serving(document, headers);
    assertHas(await device.fetch(input), { code: "ExtractionFailed", error, status: 200, retryable: false });
    device.assertReleased();
  }
});

test("a reply that cannot have a body gives an empty one", async () => {
  assertHas(await webDevice({ serve: () => reply("", {}, 204) }).fetch({ jq: "." }), { status: 204, body: "" });
  const device = webDevice({ serve: () => reply("", { "Content-Type": "image/png", "Content-Length": 9 }) });
  assertHas(await device.fetch({ method: "HEAD" }), { status: 200, body: "", truncated: false });
});

test("the connection closes as soon as the answer is known or the page is full", async () => {
  const cases = [
    // A key may come again, or another document follow, so the first 8 KB are read in any case.
    [{ jq: ".a" }, `{"a":1,\n${" ".repeat(8192)}`, { body: 1, truncated: false }],
    [{ jq: ".", max_body_bytes: 6 }, "[1,2,3,", { body: [1, 2], truncated: true, next_offset: 2 }],
    [{ mode: "raw", max_body_bytes: 2 }, "x".repeat(1024), { body: "xx", truncated: true, next_offset: 2 }],
  ];
  for (const [input, start, expected] of cases) {
    const device = webDevice({ serve: () => concat(CHUNKED_HEAD, chunk(start)) });
    assertHas(await device.fetch(input), expected);
    assert.equal([device.sockets[0].closed, device.clock.time], [true, 0]);
  }
});

test("a body that ends early is a failure, not a short answer", async () => {
  const serve = (_request, peer) => (peer.send(concat(CHUNKED_HEAD, chunk("[1,2]"))), peer.end());
  assertHas(await webDevice({ serve }).fetch({ jq: "length" }), { code: "RequestFailed" });
});

test("pages of text join exactly, and none is over the cap", async () => {
  const words = "é😀 word ".repeat(8);
  for (const [input, document] of [
    [{}, PAGE],
    [{ jq: ".a" }, JSON.stringify({ a: words })],
  ]) {
    const device = serving(document);
    const { body } = await device.fetch(input);
    const pages = await allPages(device, { ...input, max_body_bytes: 7 });
    assert.is(pages.join(""), body);
    assert.ok(pages.length > 5 && pages.every((page) => bytesOf(page).length <= 7));
  }
});

test("arrays, objects and feeds are cut between items, within the cap", async () => {
  const list = Array.from({ length: 12 }, (_, i) => ({ id: i, name: "é".repeat(i) }));
  const within = (pages, cap) => pages.length > 2 && pages.every((it) => bytesOf(JSON.stringify(it)).length <= cap);

  const arrays = await allPages(serving(JSON.stringify(list)), { jq: ".[]", max_body_bytes: 90 });
  assert.equal([arrays.flat(), within(arrays, 90)], [list, true]);

  const record = Object.fromEntries(list.map((it) => [`k${it.id}`, it]));
  const objects = await allPages(serving(JSON.stringify(record)), { jq: ".", max_body_bytes: 90 });
  assert.equal([Object.assign({}, ...objects), within(objects, 90)], [record, true]);

  const feed = JSON.stringify({ title: "A long title", items: list.map((it) => ({ title: it.name })) });
  const feeds = await allPages(serving(feed), { mode: "feed", max_body_bytes: 200 });
  const titles = feeds.flatMap((it) => it.items.map((item) => item.title));
  assert.equal([titles, within(feeds, 200), feeds[1].title], [list.map((it) => it.name), true, "A long title"]);
});

test("an answer that fits exactly is not cut", async () => {
  assertHas(await serving("[1,2]").fetch({ jq: ".", max_body_bytes: 5 }), { body: [1, 2], truncated: false });
  assertHas(await serving("[1,2]").fetch({ jq: ".", max_body_bytes: 4 }), { body: [1], next_offset: 1 });
  assertHas(await serving("abc").fetch({ mode: "raw", max_body_bytes: 3 }), { body: "abc", truncated: false });
});

test("an item that is larger than the cap is named, and can be skipped", async () => {
  const device = serving(JSON.stringify({ a: 1, big: "x".repeat(99), z: 2 }));
  const at = (offset) => device.fetch({ jq: ".", max_body_bytes: 50, offset });
  assertHas(await at(0), { body: { a: 1 }, next_offset: 1, hint: undefined });
  assertHas(await at(1), { body: {}, truncated: true, hint: /"big" alone is too large.*offset 2/ });
  assertHas(await at(2), { body: { z: 2 }, truncated: false });
});

test("a small heap, a low limit or few slots make pages shorter, and lose nothing", async () => {
  const list = Array.from({ length: 120 }, (_, i) => `item number ${i}`);
  const hosts = [
    { ports: { bodyCeiling: () => 1000 } },
    { limits: { bodyBytes: 512 } },
    { limits: { inputValues: 8 } },
  ];
  for (const host of hosts) {
    const pages = await allPages(serving(JSON.stringify(list), JSON_TYPE, host), { jq: "." });
    assert.equal([pages.flat(), pages.length > 2], [list, true]);
  }
  const text = await serving("x".repeat(2000), HTML, hosts[0]).fetch({ mode: "raw" });
  assertHas(text, { body: "x".repeat(1000), next_offset: 1000 });
});

test("a heap that fills up during the call gives Busy, not a crash", async () => {
  const ceilings = [1000, 10];
  const device = serving("[1,2,3]", JSON_TYPE, { ports: { bodyCeiling: () => ceilings.shift() } });
  assertHas(await device.fetch({ jq: "." }), { code: "Busy", retryable: true });
});

test.run();
