import { test } from "uvu";
import * as assert from "uvu/assert";
import { Failure } from "../../../modules/base/failure";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const slowly = (ms, wire) => (_, peer) => peer.after(ms, () => peer.send(wire));
const drip = (peer) => (peer.send("x"), peer.after(400, () => drip(peer)));

const STALLS = {
  "silent DNS": [{ dns: { "a.test": () => new Promise(() => {}) } }, /address of a\.test/],
  "a connection that never comes up": [{ accept: () => false }, /connection to a\.test/],
  "a silent server": [{}, /server's reply/],
  "one byte every 400 ms": [
    { serve: (_, peer) => (peer.send("HTTP/1.1 200 OK\r\n\r\n"), drip(peer)) },
    /rest of the body/,
  ],
  "hops that are each quick enough": [{ serve: slowly(200, redirect(302, "/")) }, /server's reply/],
};

for (const [name, [options, error]] of Object.entries(STALLS)) {
  test(`${name} is a Timeout at the deadline`, async () => {
    const device = fakeDevice(options);
    assertHas(await device.request({ timeout_ms: 500 }), { code: "Timeout", error, retryable: true });
    assert.is(device.clock.time, 500);
    device.assertReleased();
  });

  test(`a call stalled by ${name} can be cancelled`, async () => {
    const device = fakeDevice(options);
    device.clock.at(100, () => assert.is(device.porthole.registry.cancel("mine"), 1));
    assertHas(await device.request({ save_path: "f" }, { id: "mine" }), { code: "Cancelled", retryable: false });
    assert.equal([device.clock.time, device.files.paths()], [100, []]);
    device.assertReleased();
  });
}

test("faults of the resolver and the socket are named results", async () => {
  const tls = new Failure("TlsFailed", "The certificate has expired.", "Use another source.");
  const failing = (error) => ({ accept: (peer) => (peer.end(error), false) });
  const table = [
    [{ dns: { "a.test": [] } }, "DnsResolutionFailed", /a\.test did not resolve/],
    [{ dns: { "a.test": ["nonsense"] } }, "DnsResolutionFailed", /a\.test did not resolve/],
    [{ dns: { "a.test": () => assert.unreachable("SERVFAIL") } }, "DnsResolutionFailed", /SERVFAIL/],
    [failing(undefined), "ConnectionFailed", /a\.test on port 80/],
    [failing(new Error("ECONNREFUSED")), "ConnectionFailed", /ECONNREFUSED/],
    [{ accept: () => assert.unreachable("no socket") }, "ConnectionFailed", /no socket/],
    [failing(tls), "TlsFailed", /expired/],
    [
      { serve: (_, peer) => (peer.send("HTTP/1.1 200 OK\r\n\r\nab"), peer.end(new Error("reset"))) },
      "RequestFailed",
      /reset/,
    ],
    [{ dns: { "a.test": ["2606:4700::1"] }, limits: { ipv6: false } }, "ConnectionFailed", /needs IPv6/],
  ];
  for (const [options, code, error] of table) assertHas(await fakeDevice(options).request(), { code, error });
});

test("a write that may have arrived is not retryable, unless it has an Idempotency-Key", async () => {
  const retryable = async (options, input) =>
    (await fakeDevice(options).request({ method: "POST", ...input })).retryable;
  assert.is(await retryable({}, {}), false);
  assert.is(await retryable({ serve: (_, peer) => peer.end() }, { method: "DELETE" }), false);
  assert.is(await retryable({ serve: ({ method }) => method === "POST" && redirect(303, "/next") }, {}), false);
  assert.is(await retryable({}, { headers: { "idempotency-key": "k" } }), true);
  assert.is(await retryable({ accept: () => false }, {}), true, "nothing was sent");
});

test("calls past the limit wait in order, and past the queue are Busy", async () => {
  const device = fakeDevice({ serve: slowly(10, reply("ok")) });
  const results = await device.clock.run(Promise.all(Array.from({ length: 11 }, () => device.start())));
  const expected = [10, 10, 20, 20, 30, 30, 40, 40, 50, 50, "Busy"];
  assert.equal(
    results.map((it) => it.code ?? it.duration_ms),
    expected,
  );
  assert.is(results[10].retryable, true);
  device.assertReleased();
});

test("the deadline runs in the queue, and a call that leaves it lets the next one in", async () => {
  const device = fakeDevice({ serve: slowly(100, reply("ok")), limits: { activeCalls: 1 } });
  const results = await device.clock.run(Promise.all([{}, { timeout_ms: 50 }, {}].map((input) => device.start(input))));
  assert.equal(
    results.map((it) => it.code ?? it.duration_ms),
    [100, "Timeout", 200],
  );
  assert.is(device.requests.length, 2);
});

test("one TLS connection is open at a time, while plain calls go on", async () => {
  let most = 0;
  const accept = () => void (most = Math.max(most, device.sockets.filter((it) => it.tlsHost && !it.closed).length));
  const device = fakeDevice({ serve: slowly(10, reply("ok")), accept, limits: { activeCalls: 3 } });
  const urls = ["https://a.test/", "https://b.a.test/", "http://a.test/"];
  const results = await device.clock.run(Promise.all(urls.map((url) => device.start({ url }))));
  assert.equal([results.map((it) => it.duration_ms), most], [[10, 20, 10], 1]);
});

test("a crowded heap holds less of a header", async () => {
  const ports = { heapRoom: (wanted) => Math.min(wanted, 10240) };
  const device = fakeDevice({ serve: () => redirect(302, `/${"x".repeat(3000)}`), ports });
  assertHas(await device.request(), { code: "RequestFailed", error: /location header of over 1280/ });
});

test("an abort signal cancels, before the call or during it", async () => {
  const listeners = new Set();
  const signal = {
    aborted: false,
    addEventListener: (_, listener) => listeners.add(listener),
    removeEventListener: (_, listener) => listeners.delete(listener),
  };
  const device = fakeDevice();
  device.clock.at(5, () => listeners.forEach((listener) => listener()));
  assertHas(await device.request({}, { signal }), { code: "Cancelled" });
  assertHas(await device.request({}, { signal: { ...signal, aborted: true } }), { code: "Cancelled" });
  assert.equal([listeners.size, device.requests.length], [0, 1]);
});

test("the app hears of steps and progress, and its exceptions harm nothing", async () => {
  const heard = [];
  const listen = (...values) => assert.unreachable(heard.push(values));
  const device = fakeDevice({ serve: () => reply("hello") });
  assertHas(await device.request({ url: "http://a.test/p?key=1" }, { onStep: listen, onProgress: listen }), {
    body: "hello",
  });
  const steps = [
    "GET http://a.test/p",
    'a.test is allowed by "a.test" in the allowlist.',
    "connecting to 93.184.215.14",
    "status 200",
  ];
  assert.equal(heard, [...steps.map((text) => [text, 0]), [5, 5], ["5 bytes received", 0]]);
});

test.run();
