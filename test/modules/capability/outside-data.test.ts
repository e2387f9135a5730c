// What a model or a server sends stays bytes, and every call gives back what it took.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Branch } from "../../../modules/base/stage";
import { Console } from "../../../modules/console/console";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { bytesOf, concatAll, reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const URL = "http://a.test/";
const TEXT = { "Content-Type": "text/plain" };
const BIG = "1873456789012345671";
const slowly = (ms, wire) => (_, peer) => peer.after(ms, () => peer.send(wire));

async function readAll(json) {
  const blocks = [];
  for await (const block of json) blocks.push(block);
  return textOf(concatAll(blocks));
}

const callJson = (device, tool, input) => device.clock.run(readAll(device.porthole.registry.callJson(tool, input)));

/** A heap that has room for no new name, and notes those that it is asked for. */
function watchingNames(names) {
  const join = (pieces) => textOf(concatAll(pieces));
  return { heap: { spareSlots: () => 1000, affordsName: (name) => !names.push(name), join } };
}

test("an object body is sent as the model wrote it, from a call and from the console", async () => {
  const body = `{"chat_id": ${BIG}, "a": [[[[[[[[[[[[[1.10]]]]]]]]]]]]]}`;
  const input = `{"url": "${URL}", "method": "POST", "headers": {"X-Id": ${BIG}}, "body": ${body}}`;
  const device = fakeDevice({ serve: () => reply("ok") });
  await device.call("http_request", input);
  const console = new Console({ porthole: device.porthole, write() {} });
  console.receive(bytesOf(`{"tool": "http_request", "input": ${input}}\n`));
  await device.clock.advance(10);
  assert.equal(
    device.requests.map((it) => [textOf(it.body), it.headers["x-id"]]),
    Array(2).fill([body, BIG]),
  );
  device.assertReleased();
});

test("callJson makes no property name of a key or a header", async () => {
  const names = [];
  const serve = () => reply('{"new":1}', { "X-New": "1", "Content-Type": "application/json" });
  const device = fakeDevice({ serve, ports: watchingNames(names) });
  registerWebFetchGroup(device.porthole);
  const input = { url: URL, method: "POST", headers: { a: "1" }, body: { b: 1 } };
  const result = JSON.parse(await callJson(device, "http_request", { ...input, response_headers: ["x-new"] }));
  assertHas(result, { body: '{"new":1}', headers: { "x-new": "1" } });
  assertHas(JSON.parse(await callJson(device, "web_fetch", { ...input, jq: "." })), { body: { new: 1 } });
  assert.equal(names, []);
  device.assertReleased();
});

test("where call has no room for a name, it gives the JSON as text or leaves the header out, and says so", async () => {
  const serve = () => reply('{"new":1}', { "X-New": "1", "Content-Type": "application/json" });
  const device = fakeDevice({ serve, ports: watchingNames([]) });
  registerWebFetchGroup(device.porthole);
  assertHas(await device.request({ response_headers: ["x-new"] }), { headers: {}, headers_truncated: true });
  assertHas(await device.call("web_fetch", { url: URL, jq: "." }), { body: '{"new":1}', hint: /field names/ });
});

test("a result keeps its memory until it is read or closed, and closing it cancels its call", async () => {
  const device = fakeDevice({ serve: slowly(10, reply("x".repeat(9000), TEXT)) });
  const { registry, budget } = device.porthole;
  const [read, dropped] = [1, 2].map(() => registry.callJson("http_request", { url: URL }));
  device.clock.at(5, () => dropped.close());
  await device.clock.advance(20);
  assertHas(await dropped.value, { code: "Cancelled" });
  assert.is(budget.used, 10240);
  assert.is(JSON.parse(await readAll(read)).body.length, 9000);
  device.assertReleased();
});

test("as many calls run at once as the budget holds, and the others wait within their deadline", async () => {
  const device = fakeDevice({ serve: slowly(100, reply("ok")), memory: { bytes: 64_000 }, limits: { activeCalls: 8 } });
  const inputs = [{}, {}, { timeout_ms: 50 }, {}, { max_body_bytes: 100 }];
  const results = await device.clock.run(Promise.all(inputs.map((input) => device.start(input))));
  assert.equal(
    results.map((it) => it.error ?? it.duration_ms),
    [100, 100, "Timed out after 50 ms, waiting for free memory.", 200, 100],
  );
  device.assertReleased();
});

test("beside a long poll, a GET settles for a shorter page, and a POST goes on waiting", async () => {
  const serve = ({ target }) => (target === "/poll" ? undefined : reply("x".repeat(65535), TEXT));
  const device = fakeDevice({ serve, memory: { bytes: 80_000 }, limits: { activeCalls: 3 } });
  const inputs = [
    { url: `${URL}poll`, timeout_ms: 30_000 },
    { max_body_bytes: 65535 },
    { max_body_bytes: 65535, method: "POST" },
  ];
  const [, get, post] = await device.clock.run(Promise.all(inputs.map((input) => device.start(input))));
  assertHas(get, { duration_ms: 2000, truncated: true, next_offset: get.body.length });
  assertHas(post, { code: "Timeout", error: /free memory/, retryable: true });
  device.assertReleased();
});

test("a body that the budget can never hold comes in pages that join", async () => {
  for (const [unit, type] of [
    [bytesOf("aé日😀"), "text/plain"],
    [Uint8Array.of(0xe9), "text/plain; charset=latin1"],
  ]) {
    const page = concatAll(Array(3000).fill(unit));
    const device = fakeDevice({ serve: () => reply(page, { "Content-Type": type }), memory: { bytes: 10_000 } });
    let joined = "";
    for (let offset = 0; offset !== undefined;) {
      const { body, next_offset } = await device.request({ max_body_bytes: 65535, offset });
      joined += body;
      offset = next_offset;
    }
    assert.is(joined, (unit.length > 1 ? "aé日😀" : "é").repeat(3000));
    assert.ok(device.porthole.budget.peak <= 10_000);
    device.assertReleased();
  }
});

test("a long poll over https keeps only what an open connection needs", async () => {
  const serve = ({ target }, peer) => void (target === "/poll" || slowly(10, reply("ok"))(target, peer));
  const memory = { bytes: 160_000, handshakeBytes: 150_000, tlsBytes: 20_000 };
  const device = fakeDevice({ serve, memory, limits: { activeCalls: 2 } });
  registerWebFetchGroup(device.porthole);
  const read = () =>
    device.porthole.registry.call("web_fetch", { url: URL, max_body_bytes: 100 }).then(() => device.clock.time);
  const [poll, ...times] = await device.clock.run(
    Promise.all([device.start({ url: "https://a.test/poll" }), read(), read()]),
  );
  assert.equal([poll.code, times], ["Timeout", [10, 20]]);
  device.assertReleased();
});

test("TLS and gzip are counted, and refused by name where the budget is too small for them", async () => {
  const costs = { handshakeBytes: 40_000, tlsBytes: 24_000, inflateBytes: 45_000 };
  const serve = () => reply("ok", { "Content-Encoding": "gzip" });
  const ask = async (bytes) => {
    const device = fakeDevice({ serve, memory: { ...costs, bytes }, ports: { inflate: () => new Branch(undefined) } });
    const result = await device.request({ url: "https://a.test/" });
    device.assertReleased();
    return result;
  };
  assertHas(await ask(30_000), { code: "Busy", error: /for https/ });
  assertHas(await ask(60_000), { code: "Busy", error: /for gzip/ });
  assertHas(await ask(80_000), { body: "ok" });
});

test.run();
