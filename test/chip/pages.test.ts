// web_fetch's readers on a chip's heaps and stacks.
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { readShared, skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { assertRightReply, REPLY_CASES } from "../support/reply-checks";
import { BOARDS, C3 } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { measured } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

const HTML = { "Content-Type": "text/html; charset=utf-8" };
const UNHURRIED = { timeout_ms: 120_000 };
const SENTENCE = "The pump in the north greenhouse runs for twelve minutes at dawn, and again at dusk. ";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

/** Pages that are each at one of the readers' bounds. */
const EXTREME_PAGES = {
  "URLs that triple": times(
    4,
    (at) => `<a href="/${at}${" a".repeat(500)}"><img alt="${"😀".repeat(300)}" src="/${"日".repeat(220)}"></a>`,
  ),
  "URLs that triple past the limit": times(
    3,
    () => `<base href="/${"b".repeat(2000)}/"><a href="a${"<".repeat(2000)}">x</a>`,
  ),
  "URLs just within the limit": times(
    3,
    (at) =>
      `<base href="/${"b".repeat(1300)}/"><a href="${at}${"<".repeat(650)}">x</a><a href="/${at}${"c".repeat(2000)}">x</a>`,
  ),
  "deep custom elements": times(
    200,
    (at) => `<a-custom-element-with-a-long-name${at} class="${"a-".repeat(60)}"><ul><li><blockquote>x`,
  ),
  "a wide table": `<table>${times(4, () => `<tr>${times(60, () => '<td rowspan=2><a href="/a|b">日|本</a>')}`)}</table>`,
  "brackets and breaks": `<a href=/a>${"[\n]".repeat(900)}</a>${"<".repeat(1500)}${">".repeat(1500)}<pre>${"\r\n&amp;".repeat(600)}`,
  "a row that outgrows its room": `<div hidden>${SENTENCE}</div><table><tr><td>x<td><b>${SENTENCE.repeat(2)}</b><td><s>${"日".repeat(1020)}10<sup>5</sup>${SENTENCE.repeat(70)}</s></table>`,
  "a row that is the first of an article": `<title>T</title><div><p>${SENTENCE.repeat(45)}<table><tr><td>${SENTENCE.repeat(9)}<td>x<td><b>${"a".repeat(1015)}<sup>${"1 < ".repeat(20)}</sup></table>`,
  "hidden text": `<div hidden>${times(40, () => `<p><b><a href="/a">${SENTENCE}</a></b>${SENTENCE}`)}`,
  metadata: times(
    15,
    (at) =>
      `<meta property="og:${["title", "type", "locale"][at % 3]}" name=twitter:site content="${"😀 ".repeat(400)}">`,
  ),
};
const EXTREME_FEED = `<feed ${times(40, (at) => `xmlns:a-long-prefix${at}="http://purl.org/dc/" `)}>${times(
  3,
  () => `<entry><title>${"😀".repeat(400)}</title><link href="/${"a".repeat(2000)}"/><link rel="enclosure" href="/${"b".repeat(2000)}"/>
    <content type="html">${"&lt;b&gt;😀 &lt;sup&gt;1&lt;/sup&gt;".repeat(300)}</content></entry>`,
)}</feed>`;

test.after.each(switchOffAll);

for (const board of BOARDS) {
  /** With a secret stored, every body passes the mask, which is the deepest that the stack gets. */
  async function start(answer) {
    const device = await boot({
      board,
      flash: await provision(...trusting(), "--add-credential", "host=other.test secret=Zq7mK2x9Lp4Rtv8W"),
    });
    serve(device, answer);
    return device;
  }

  test(`on ${board.name}, the replies that are easy to get wrong are read right`, async () => {
    const device = await start(({ target }) => REPLY_CASES.find(({ path }) => path === target).wire);
    for (const it of REPLY_CASES) {
      const input = JSON.stringify({ ...it.input, url: http(it.path) });
      assertRightReply(it, await device.sendText(`"tool":"${it.tool}","input":${input}`));
    }
  });

  test(`on ${board.name}, documents at the readers' bounds are read in every mode, over https`, async () => {
    const send = (text) => reply(gzipSync(text), { ...HTML, "Content-Encoding": "gzip" });
    let body;
    const device = await start(({ target }) => (target === "/robots.txt" ? reply("", {}, 404) : send(body)));
    const modes = ["markdown", "article", "links", "metadata"].map((mode) => ({ mode }));
    const inputs = [...modes, { selector: "a" }, { traverse: { max_pages: 2 } }];
    const { meters } = await device.measure(async () => {
      for (const [name, page] of Object.entries(EXTREME_PAGES)) {
        body = page;
        for (const input of inputs) {
          const result = await device.call("web_fetch", { url: https(), ...UNHURRIED, ...input });
          assertHas(result, { status: 200, code: undefined }, `${name}, ${JSON.stringify(input)}`);
        }
      }
      body = `<p>${times(3, (at) => `<a href="${at}${"<".repeat(650)}">x</a><a href="/${at}${"c".repeat(2000)}">x</a>`)}`;
      for (const input of inputs) {
        const url = https(`/${"p".repeat(3900)}/`);
        assertHas(await device.call("web_fetch", { url, ...UNHURRIED, ...input }), { status: 200, code: undefined });
      }
      body = EXTREME_FEED;
      const feed = await device.call("web_fetch", { url: https(), mode: "feed", ...UNHURRIED });
      assert.is(feed.body?.items[0].title, `${"😀".repeat(299)}…`, feed.error);
    });
    console.log(`figure: web_fetch at its bounds, on ${board.name}: ${meters.xsStackSlots} slots of stack`);
  });

  if (!readShared("html/index.json")) skipped("reading a real page on the chip", "the reference data is absent");
  else {
    test(`on ${board.name}, a news page of 264 KB gives its article`, async () => {
      const device = await start(() => reply(readShared("html/bbc-1/source.html"), HTML));
      const input = { url: http(), mode: "article", ...UNHURRIED };
      assertHas(await measured(`article, on ${board.name}`, device, "web_fetch", input), {
        body: /President Barack Obama/,
      });
    });
  }
}

test("one packet of gzip that holds a megabyte of tags is read in turns, until the deadline", async () => {
  const device = await boot({ board: C3, flash: await provision(...trusting()) });
  const body = gzipSync("<b>".repeat(350_000));
  serve(device, () => reply(body, { ...HTML, "Content-Encoding": "gzip" }));
  const result = await device.call("web_fetch", { url: http(), mode: "text", timeout_ms: 3000 });
  assertHas(result, { code: "Timeout", error: /after 3000 ms/ });
});

test.run();
