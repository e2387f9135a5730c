// web_fetch under `--engine moddable`: the SDK's XS and sockets, with a stock ESP32's heap.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../simulator/session";
import { reply, textOf } from "../support/bytes";
import { readShared, skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

const documents = new Map();
let server;
let session;

test.before(async () => {
  server = await loopbackServer(({ target }) => documents.get(target) ?? reply("", {}, 404));
  session = await Session.start({ folder: scratchFolder(), engine: "moddable", allow: "127.0.0.1" });
});

test.after(async () => {
  server.close();
  await session.close();
});

function fetch(document, type, input) {
  documents.set("/", reply(document, { "Content-Type": type }));
  return session.request({ tool: "web_fetch", input: { url: server.url(), timeout_ms: 120000, ...input } });
}

const jq = (value, filter, input = {}) => fetch(JSON.stringify(value), "application/json", { jq: filter, ...input });
const range = (length, make) => Array.from({ length }, (_, i) => make(i));
const wordsOf = (markdown) => markdown.replace(/\]\([^)]*\)|[^\p{L}\p{N}]/gu, "");

const index = readShared("html/index.json");
if (!index) skipped("real pages and API replies", "the reference data is absent");
else {
  for (const [name, { firstSentence }] of Object.entries(JSON.parse(textOf(index)))) {
    test(`article gives the opening sentence of ${name} within 4,096 bytes`, async () => {
      const page = readShared(`html/${name}/source.html`);
      const result = await fetch(page, "text/html; charset=utf-8", { mode: "article", max_body_bytes: 4096 });
      assert.ok(wordsOf(result.body ?? "").includes(wordsOf(firstSentence)), JSON.stringify(result));
    });
  }

  test("jq and outline answer from both API replies", async () => {
    const forecast = readShared("json/nws-gridpoint-forecast.json");
    const { temperature, windSpeed, updateTime } = JSON.parse(textOf(forecast)).properties;
    const filter = ".properties | {temperature, wind: .windSpeed.values[-1], updateTime}";
    const expected = { temperature, wind: windSpeed.values.at(-1), updateTime };
    assertHas(await fetch(forecast, "application/geo+json", { jq: filter }), { body: expected, truncated: false });
    const outline = await fetch(forecast, "application/geo+json", { mode: "outline" });
    assertHas(outline, { body: /^\.properties\.windSpeed\.values\[\]\.value: number/m, truncated: false });

    const meta = readShared("json/github-meta.json");
    const { hooks, actions } = JSON.parse(textOf(meta));
    const answer = await fetch(meta, "application/json", { jq: "{hooks, n: (.actions | length)}" });
    assertHas(answer, { body: { hooks, n: actions.length } });
  });
}

test("a multipart form of 64 parts is sent", async () => {
  const multipart = range(64, (i) => ({ name: `field${i}`, value: `value ${i}` }));
  assertHas(await fetch("ok", "text/plain", { method: "POST", multipart }), { body: "ok" });
  assert.is(textOf(server.requests.at(-1).body).match(/value \d+/g).length, 64);
});

test("answers of very many values come in pages that the heap can hold", async () => {
  const lists = [range(4000, () => 0), range(2000, () => [[]]), range(1500, (i) => ({ a: `${i}` }))];
  for (const list of [...lists, range(60, () => "😀\0".repeat(100))]) {
    const items = [];
    for (let offset = 0; offset !== undefined;) {
      const result = await jq(list, ".", { max_body_bytes: 65535, offset });
      assert.ok(result.body?.length, JSON.stringify(result));
      items.push(...result.body);
      offset = result.next_offset;
    }
    assert.equal(items, list);
  }
});

test("the deepest documents and filters fit the stack", async () => {
  const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
  assertHas(await jq(nested(24), "."), { body: nested(24) });
  assertHas(await jq(nested(64), ".a".repeat(64)), { body: 1 });
  assertHas(await jq(nested(64), "{b: .a, c: .a}"), { code: "ExtractionFailed" });
  assertHas(await fetch(JSON.stringify(nested(64)), "application/json", { mode: "outline" }), { truncated: false });
  assertHas(await jq({ a: 1, b: 2 }, "[.b, .a] | (length, (., .))"), { body: [2, [2, 1], [2, 1]] });
  assertHas(await jq([[[["x"]]]], ".[-1][-1][-1][-1]"), { body: "x" });
  assertHas(await jq(1, "{a: {b: {c: {d: .}}}}"), { body: { a: { b: { c: { d: 1 } } } } });
  const wide = range(32, (i) => `k${i}`);
  assertHas(await jq({ k31: 1 }, `{${wide}} | .k31`), { body: 1 });
});

test("a crawl of 25 full pages fits the heap", async () => {
  const page = (n) =>
    `<title>Page ${n}</title>` +
    range(30, (i) => `<h2 style="color:#${100 + i + n}">Part ${i}</h2><a href="/${i}">link</a>`).join("") +
    range(24, (i) => `<img src="/${"long/".repeat(40)}${n}-${i}.png">`).join("") +
    "文字 ".repeat(1400);
  for (let n = 0; n < 30; n++) documents.set(`/${n}`, reply(page(n), { "Content-Type": "text/html" }));
  documents.set("/robots.txt", reply(`User-agent: *\n${range(300, (i) => `Disallow: /private/${i}/x\n`).join("")}`));
  const { body, error } = await fetch(page(30), "text/html", { traverse: { max_pages: 25 }, max_body_bytes: 65535 });
  assert.is(body?.page_count, 25, error);
  assert.ok(body.pages.every((it) => it.title.startsWith("Page") && it.text));
});

test("an answer may have more field names than XS has room for, as none becomes a property name", async () => {
  const list = range(200, (i) => ({ [`a rather long field name ${i}`]: i }));
  assertHas(await jq(list, "."), { body: list, truncated: false, hint: undefined });
});

test.run();
