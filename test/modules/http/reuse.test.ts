import { test } from "uvu";
import * as assert from "uvu/assert";
import { IDLE_MS } from "../../../modules/net/gate";
import { concat, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const OK = reply("ok");

test("calls to one origin share a connection, which closes after the idle time", async () => {
  const device = fakeDevice({ serve: () => OK });
  for (let count = 0; count < 3; count++) assertHas(await device.request({ url: "https://a.test/" }), { body: "ok" });
  await device.clock.advance(IDLE_MS - 1);
  assert.equal([device.sockets.length, device.held().sockets], [1, 1]);
  await device.clock.advance(1);
  assert.equal(device.held(), { sockets: 0, timers: 0, files: 0 });
});

test("another scheme, host or port gets its own, and the idle one is closed", async () => {
  for (const url of ["https://a.test:80/", "http://b.a.test/", "http://a.test:81/"]) {
    const device = fakeDevice({ serve: () => OK });
    await device.request();
    await device.request({ url });
    assert.equal(
      device.sockets.map((it) => it.closed),
      [true, false],
      url,
    );
  }
});

test("a connection is not kept after a cut, a failure, stray bytes or a server that will close", async () => {
  const table = [
    [reply("x".repeat(5000)), { max_body_bytes: 10 }],
    [OK.subarray(0, -1), { timeout_ms: 5 }],
    [concat(OK, OK)],
    [reply("ok", { Connection: "Close" })],
    ["HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n"],
    ["HTTP/1.1 200 OK\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"],
  ];
  for (const [wire, input] of table) {
    const device = fakeDevice({ serve: () => wire });
    await device.request(input);
    assert.equal(device.held(), { sockets: 0, timers: 0, files: 0 });
  }
});

test("bytes or a close on the idle connection end it", async () => {
  for (const act of [(peer) => peer.send(reply("planted")), (peer) => peer.end()]) {
    const device = fakeDevice({ serve: () => OK });
    await device.request();
    act(device.sockets[0]);
    await device.clock.advance(1);
    assertHas(await device.request(), { body: "ok" });
    assert.is(device.sockets.length, 2);
  }
});

test("the name and the address are judged again before a connection is reused", async () => {
  const changes = [
    ["http_allowlist", "b.test", "DomainNotAllowed"],
    ["http_blocklist", "93.184.0.0/16", "AddressNotAllowed"],
  ];
  for (const [key, list, code] of changes) {
    const device = fakeDevice({ serve: () => OK });
    await device.request();
    device.nvs.set("app", key, list);
    assertHas(await device.request(), { code });
    assert.is(device.requests.length, 1);
  }
});

test("the idle connection gives way to a call that needs its memory", async () => {
  const device = fakeDevice({ serve: () => OK, memory: { bytes: 24000, handshakeBytes: 12000, tlsBytes: 12000 } });
  await device.request({ url: "https://a.test/" });
  assertHas(await device.request({ url: "https://a.test/", method: "POST", body: "x".repeat(5000) }), { body: "ok" });
  assert.is(device.sockets.length, 2);
});

test("a stale connection is retried once, and only for a request that is safe to repeat", async () => {
  const afterGoingStale = async (input, answer) => {
    const device = fakeDevice({ serve: () => OK });
    await device.request();
    device.serve = (_, peer) => (peer === device.sockets[0] || !answer ? peer.end() : answer);
    const { code, retryable } = await device.request(input);
    device.assertReleased();
    return [code, retryable, device.sockets.length];
  };
  assert.equal(await afterGoingStale({}, OK), [undefined, undefined, 2]);
  assert.equal(await afterGoingStale({}), ["RequestFailed", true, 2]);
  assert.equal(await afterGoingStale({ method: "POST" }, OK), ["RequestFailed", false, 1]);
  assert.equal(await afterGoingStale({ method: "POST", headers: { "Idempotency-Key": "k" } }, OK), [
    undefined,
    undefined,
    2,
  ]);
});

test.run();
