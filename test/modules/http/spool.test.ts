// A reply whose gzip window does not fit beside TLS. The decoder here changes nothing, and costs what a chip's does.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Branch } from "../../../modules/base/stage";
import { MAX_SPOOL_BYTES } from "../../../modules/files/spool";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const C3_MEMORY = { bytes: 74_752, handshakeBytes: 46_080, tlsBytes: 27_648, inflateBytes: 35_840 };
const URL = "https://a.test/";
const HEADERS = { "Content-Type": "text/html", "Content-Encoding": "gzip" };

const pageOf = (bytes) => `<p>Start<script>${"x".repeat(bytes)}</script><p>End`;

function c3(body, options?) {
  const ports = { inflate: () => new Branch(undefined) };
  const device = fakeDevice({ serve: () => reply(body, HEADERS), memory: C3_MEMORY, ports, ...options });
  registerWebFetchGroup(device.porthole);
  const { create } = device.files;
  let created = 0;
  device.files.create = (path) => (created++, create.call(device.files, path));
  async function read(input = {}, tool = "web_fetch") {
    const result = await device.call(tool, { url: URL, ...input });
    assert.equal([...device.files.list("")], [], "a temporary file is left");
    device.assertReleased();
    return result;
  }
  return { device, read, created: () => created };
}

test("a short reply waits in memory, and a long one in a temporary file", async () => {
  for (const [bytes, files] of [
    [3000, 0],
    [60_000, 1],
  ]) {
    const { read, created } = c3(pageOf(bytes));
    assertHas(await read(), { body: "Start\n\nEnd", truncated: false, hint: undefined });
    assert.is(created(), files);
  }
});

test("nothing is written over http, or for a reader that fits beside TLS", async () => {
  const { read, created } = c3(pageOf(60_000));
  assertHas(await read({ url: "http://a.test/" }), { body: "Start\n\nEnd" });
  const classic = c3(pageOf(60_000), { memory: { ...C3_MEMORY, bytes: 95_232 } });
  assertHas(await classic.read({ selector: "script" }), { body: /^<script>x{4088}/ });
  assert.equal([created(), classic.created()], [0, 0]);
});

test("http_request takes no more of a long reply than its page needs", async () => {
  const { device, read } = c3("y".repeat(200_000));
  assertHas(await read({}, "http_request"), { body: "y".repeat(16_384), next_offset: 16_384 });
  assert.ok(device.sockets[0].taken < 24_000, `${device.sockets[0].taken} bytes were taken`);
});

test("a full or broken flash is named, unless the page is full without the file", async () => {
  const full = c3(pageOf(60_000), { flashBytes: 8192 });
  assertHas(await full.read(), { code: "NoSpace", error: /temporary file/ });
  for (const [body, input, expected] of [
    [pageOf(60_000), {}, { code: "StorageFailed", error: /temporary file.*damaged/ }],
    ["word ".repeat(12_000), { max_body_bytes: 100 }, { body: "word ".repeat(20), next_offset: 100 }],
  ]) {
    const { device, read } = c3(body);
    device.files.create = () => assert.unreachable("damaged");
    assertHas(await read({ mode: "article", ...input }), expected);
  }
});

test("a reply past the limit is refused, unless the page is full before it", async () => {
  assertHas(await c3(pageOf(MAX_SPOOL_BYTES + 9000)).read(), { code: "NoSpace", hint: /Save it/ });
  assertHas(await c3("<p>word".repeat(50_000)).read(), { body: /^word/, truncated: true });
});

test("a loop of such replies is stopped before it wears the flash, and goes on after the wait", async () => {
  const { device, read, created } = c3(pageOf(250_000));
  let result;
  for (let calls = 0; calls < 12 && !result?.code; calls++) result = await read();
  assertHas(result, { code: "RateLimited", error: /wearing out/, retryable: true });
  assert.is(created(), 8);
  await device.clock.advance(result.retry_after_ms);
  assertHas(await read(), { body: "Start\n\nEnd" });
});

test.run();
