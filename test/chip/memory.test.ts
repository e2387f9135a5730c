// Inputs and replies that are hard on a chip's heaps and stacks.
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../fuzz/mutate";
import { reply, textOf } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { BOARDS } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

const LEAST_FREE_BYTES = 16 * 1024;
const HTML = { "Content-Type": "text/html; charset=utf-8" };
const JSON_TYPE = { "Content-Type": "application/json" };

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const keysFrom = (prefix, count) => Object.fromEntries(times(count, (at) => [`${prefix}_${at}`, at]));

/** Text that compresses about as well as prose, with matches that reach far back. */
function prose(length) {
  const random = new Random(3);
  const words = times(2000, () => random.below(36 ** 5).toString(36));
  return times(length, () => random.pick(words))
    .join(" ")
    .slice(0, length);
}

test.after.each(switchOffAll);

for (const board of BOARDS) {
  /** Whatever a test does, the system heap has to keep its reserve, and the budget has to come back. */
  function scenario(title, answer, run) {
    test(`on ${board.name}, ${title}`, async () => {
      const device = await boot({ board, flash: await provision(...trusting()) });
      const requests = serve(device, answer);
      const { memory: idle } = await device.send({ command: "status" });
      const { result: figure, meters } = await device.measure(() => run(device, requests));
      if (figure) report(`${figure}, on ${board.name}`, meters);
      assert.ok(meters.leastFreeBytes >= LEAST_FREE_BYTES, `only ${meters.leastFreeBytes} bytes were free`);
      await device.untilStatus(({ memory }) => memory.used_bytes === idle.used_bytes, 120_000);
    });
  }

  const longest = prose(65_535);
  scenario(
    "65,535 bytes come over http",
    () => reply(longest),
    async (device) => {
      assertHas(await device.call("http_request", { url: http(), max_body_bytes: 65_535 }), {
        body: longest,
        truncated: false,
      });
      return "65,535 bytes over http";
    },
  );

  const gzipped = reply(gzipSync(prose(200_000)), { "Content-Encoding": "gzip" });
  scenario(
    "16,384 bytes of a gzipped reply come over https, from its start and from far in",
    () => gzipped,
    async (device) => {
      for (const offset of [0, 100_000]) {
        const body = prose(200_000).slice(offset, offset + 16_384);
        assertHas(await device.call("http_request", { url: https(), max_body_bytes: 16_384, offset }), { body });
      }
      return "16,384 bytes of gzip over https, twice";
    },
  );

  scenario(
    "a 2 KB POST may arrive while 65,535 bytes are written out",
    ({ method }) => reply(method === "GET" ? longest : "ok"),
    async (device) => {
      const long = device.call("http_request", { url: http(), max_body_bytes: 65_535 });
      await device.idle(1500);
      assertHas(await device.call("http_request", { url: http(), method: "POST", body: "p".repeat(2048) }), {
        body: "ok",
      });
      assertHas(await long, { body: longest });
    },
  );

  scenario(
    "a 5,000-byte POST goes out",
    () => reply("ok"),
    async (device, requests) => {
      const body = prose(5000);
      for (const url of [http(), https()])
        assertHas(await device.call("http_request", { url, method: "POST", body }), { body: "ok" });
      assert.equal(
        requests.map((request) => textOf(request.body)),
        [body, body],
      );
    },
  );

  scenario(
    "a body goes out as it was written: nested, and with all its digits",
    () => reply("ok"),
    async (device, requests) => {
      const bodies = [
        '{"chat_id":1873456789012345671}',
        ...[13, 15].map((depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`),
      ];
      for (const body of bodies)
        assert.match(
          await device.sendText(`"tool":"http_request","input":{"url":"${http()}","method":"POST","body":${body}}`),
          '"status":200',
        );
      assert.equal(
        requests.map((request) => textOf(request.body)),
        bodies,
      );
    },
  );

  scenario(
    "a long broken input, again and again, leaves nothing behind",
    () => reply("ok"),
    async (device) => {
      const send = async (at) =>
        assertHas(await device.call("http_request", `{"${at} ${"x".repeat(5000)}"}`), { code: "InvalidInput" });
      for (let at = 0; at < 19; at++) await send(at);
      const before = liveXsBytes(await device.readMeters());
      for (let at = 19; at < 38; at++) await send(at);
      assert.ok(liveXsBytes(await device.readMeters()) <= before + 64);
      assertHas(await device.call("http_request", { url: https() }), { body: "ok" });
    },
  );

  scenario(
    "ever-new keys do not use up the names that headers need",
    ({ target }) => reply(JSON.stringify(keysFrom(target.slice(1), 20)), JSON_TYPE),
    async (device, requests) => {
      for (let at = 0; at < 8; at++)
        assertHas(await device.call("web_fetch", { url: http(`/r${at}`), jq: "." }), { body: keysFrom(`r${at}`, 20) });
      for (let at = 0; at < 58; at++)
        assertHas(await device.call("http_request", { url: http(), method: "POST", body: keysFrom(`p${at}`, 3) }), {
          status: 200,
        });
      const headers = { Authorization: "Bearer a", "Content-Type": "text/csv" };
      assertHas(await device.call("http_request", { url: http(), method: "POST", body: "a", headers }), {
        status: 200,
      });
      assertHas(requests.at(-1).headers, { authorization: "Bearer a", "content-type": "text/csv" });
    },
  );

  scenario(
    "nested filters are answered or refused, within the stacks",
    () => reply('{"x":1}', JSON_TYPE),
    async (device) => {
      const answer = (jq) => device.call("web_fetch", { url: http(), jq });
      assertHas(await answer("{a:{b:{c:{d:.x}}}}"), { body: { a: { b: { c: { d: 1 } } } } });
      assertHas(await answer("[[[[[.]]]]]"), { body: [[[[[{ x: 1 }]]]]] });
      assertHas(await answer(`${"[".repeat(120)}.`), { code: "InvalidInput" });
    },
  );

  const items = times(300, (id) => ({ id, name: `item ${id}`, on: true }));
  scenario(
    "jq over https gives a full page",
    () => reply(JSON.stringify(items), JSON_TYPE),
    async (device) => {
      assertHas(await device.call("web_fetch", { url: https(), jq: ".[]" }), { body: items });
    },
  );

  const slug = (at) => `/${"新闻标题日本語漢字".repeat(2).slice(0, 15)}${String.fromCodePoint(0x4e00 + at)}`;
  const news = times(60, (at) => `<h2><a href="${slug(at)}">Headline ${at}</a></h2><p>${prose(380)}</p>`).join("");
  const wide = times(
    6,
    (at) => `<a href="/${"日".repeat(1900)}${at}"><img src="/${"日".repeat(1900)}" alt="a"></a>`,
  ).join("");
  const page = ({ target }) =>
    target === "/robots.txt" ? reply("", {}, 404) : reply(target === "/wide" ? wide : news, HTML);
  scenario("pages with long non-ASCII links are read and crawled", page, async (device, requests) => {
    const crawl = await device.call("web_fetch", { url: http(), traverse: { max_pages: 5 }, timeout_ms: 120_000 });
    assert.is(crawl.code, undefined, crawl.error);
    assert.ok(requests.some(({ target }) => target === encodeURI(slug(0))));
    for (const mode of ["markdown", "links"])
      assertHas(await device.call("web_fetch", { url: http("/wide"), mode }), { status: 200 });
  });

  scenario(
    "a long poll does not shut out another call",
    ({ target }) => (target === "/poll" ? undefined : reply("ok")),
    async (device) => {
      const poll = device.call("http_request", { url: http("/poll"), timeout_ms: 30_000 });
      assertHas(await Promise.race([poll, device.call("http_request", { url: http() })]), { body: "ok" });
      assertHas(await poll, { code: "Timeout" });
    },
  );
}

test.run();
