import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, reply, sameBytes } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { start, volatileHost, withRanges } from "./support";

const FILE = patternBytes(6000);
const SAVE = { save_path: "file" };

async function callWith(faults, tool, input, serve = withRanges(FILE)) {
  const host = volatileHost({ serve });
  const { call, porthole } = start(host, faults);
  const result = await call(tool, input);
  porthole.close();
  assert.equal(host.held(), { sockets: 0, timers: 0, files: 0 });
  return { result, host, saved: host.files.bytes("file") };
}

test("a slow link delivers every byte, at its rate", async () => {
  for (const slow of [7, 1000, 50_000]) {
    const response = reply(FILE.subarray(0, slow));
    const { result, saved } = await callWith({ slow }, "http_request", SAVE, () => response);
    assert.ok(sameBytes(saved, FILE.subarray(0, slow)));
    const lateMs = result.duration_ms - (response.length * 1000) / slow;
    assert.ok(lateMs >= 0 && lateMs <= 40, `${lateMs} ms late at ${slow} bytes a second`);
  }
});

test("a slow link delivers the end of a connection after its last byte", async () => {
  function serve(_, peer) {
    for (const piece of ["HTTP/1.0 200 OK\r\n\r\n", "one ", "two"]) peer.send(piece);
    peer.after(50, () => (peer.send(" three"), peer.end()));
  }
  assertHas((await callWith({ slow: 100 }, "http_request", {}, serve)).result, { body: "one two three" });
});

test("a link too slow for the deadline is a timeout, and saves nothing", async () => {
  const { result, host } = await callWith({ slow: 1000 }, "http_request", { ...SAVE, timeout_ms: 2000 });
  assertHas(result, { code: "Timeout", status: 200 });
  assert.equal(host.files.paths(), []);
});

test("a dropping link fails a request, and makes a download resume", async () => {
  const request = await callWith({ drop: 2500 }, "http_request", SAVE);
  assertHas(request.result, { code: "RequestFailed", retryable: true, error: /simulated link dropped/ });
  const download = await callWith({ drop: 2500, slow: 10_000 }, "download", { path: "file" });
  assert.ok(sameBytes(download.saved, FILE));
  assert.is(download.host.requests.length, 3);
});

test("a link drops only past its count", async () => {
  const { length } = reply("hi");
  const dropAt = async (drop) => (await callWith({ drop }, "http_request", {}, () => reply("hi"))).result;
  assertHas(await dropAt(length), { body: "hi" });
  for (const drop of [0, length - 1]) assertHas(await dropAt(drop), { code: "RequestFailed" });
});

test("a flash that fills without warning takes its last byte and no more", async () => {
  assert.ok(sameBytes((await callWith({ full: FILE.length }, "http_request", SAVE)).saved, FILE));
  const { result, host } = await callWith({ full: FILE.length - 1 }, "http_request", SAVE);
  assertHas(result, { code: "NoSpace" });
  assert.equal(host.files.paths(), []);
});

test("a power cut tears the write that it meets, and nothing changes after it", async () => {
  const { host } = await callWith({ power: 2 }, "http_request", SAVE, () => reply("12345678"));
  const [leftover, ...others] = host.files.paths();
  assert.equal([host.files.stat(leftover).size, others], [4, []]);
});

test.run();
