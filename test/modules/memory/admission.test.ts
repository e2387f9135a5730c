// The heap here is a model: each call that has sent its request holds a fixed part of it.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SHARES } from "../../../modules/base/memory/shares";
import { useCredentials } from "../../../modules/credentials/credentials";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { SECRETS, tokenServer } from "../../support/services";

const HELD_SLOTS = 700;
const REPLY_MS = 1000;

function deviceWith(slots, { bytes = Infinity, serve = undefined, approve = undefined } = {}) {
  let held = 0;
  function answer(request, peer) {
    held += HELD_SLOTS;
    if (request.target === "/poll") return;
    peer.after(REPLY_MS, () => ((held -= HELD_SLOTS), peer.send(serve?.(request) ?? reply("ok"))));
  }
  const ports = { slotRoom: (wanted) => Math.min(wanted, slots - held), heapRoom: (wanted) => Math.min(wanted, bytes) };
  const device = fakeDevice({ serve: answer, approve, ports, limits: { activeCalls: 4, tlsConnections: 4 } });
  registerWebFetchGroup(device.porthole);
  const together = (...promises) => device.clock.run(Promise.all(promises));
  const secondsOf = (promise) => promise.then((it) => it.code ?? Math.floor(device.clock.time / REPLY_MS));
  return Object.assign(device, { together, secondsOf });
}

test("calls that the heap cannot hold together run one after another, the app's requests too", async () => {
  const device = deviceWith(SHARES.request.slots);
  const own = device.porthole.fetch("http://a.test/").then((response) => response.text());
  const calls = [own, device.start(), device.start()];
  assert.equal(await device.together(...calls.map(device.secondsOf)), [1, 2, 3]);
  device.assertReleased();
});

test("a call that has sent its request leaves the rest of its share to others, unless it has a page to read", async () => {
  const device = deviceWith(SHARES.request.slots + HELD_SLOTS);
  assert.equal(await device.together(...[device.start(), device.start()].map(device.secondsOf)), [1, 1]);
  const page = device.porthole.registry.call("web_fetch", { url: "http://a.test/" });
  assert.equal(await device.together(...[page, device.start()].map(device.secondsOf)), [2, 3]);
  device.assertReleased();
});

test("a wait for the heap ends at the call's own deadline, or when it is cancelled", async () => {
  const device = deviceWith(SHARES.request.slots);
  const poll = device.start({ url: "http://a.test/poll", timeout_ms: 60_000 });
  device.clock.at(500, () => device.porthole.registry.cancel("c"));
  const [timedOut, cancelled] = await device.together(
    device.start({ timeout_ms: "20000" }),
    device.start({}, { id: "c" }),
  );
  assertHas(timedOut, { error: "Timed out after 20000 ms, waiting for free memory.", retryable: true });
  assertHas(cancelled, { code: "Cancelled" });
  assert.is(device.requests.length, 1);
  await device.together(poll);
  device.assertReleased();
});

test("a call is Busy where waiting cannot help, and long text needs more than a long body does", async () => {
  assertHas(await deviceWith(SHARES.request.slots - 1).request(), { code: "Busy", retryable: true });
  const device = deviceWith(Infinity, { bytes: SHARES.request.bytes });
  const long = { url: `http://a.test/${"x".repeat(4000)}` };
  assertHas(await device.request(long), { code: "Busy", retryable: true });
  assertHas(await device.request({ method: "POST", body: "x".repeat(5000) }), { body: "ok" });
  const calls = [device.start(), device.start(long), device.start(long)];
  assert.equal(await device.together(...calls.map(device.secondsOf)), [4, "Busy", "Busy"]);
  device.assertReleased();
});

test("a share grows with the input's text, and three times as fast with its URL", async () => {
  const device = deviceWith(Infinity, { bytes: SHARES.request.bytes + 3000 });
  const text = "x".repeat(1200);
  assertHas(await device.request({ headers: { a: text } }), { body: "ok" });
  assertHas(await device.request({ headers: { a: text + text } }), { code: "Busy" });
  assertHas(await device.request({ url: `http://a.test/${text}` }), { code: "Busy" });
});

test("the inputs of waiting calls share one limit", async () => {
  const device = deviceWith(SHARES.request.slots);
  const large = { method: "POST", body: "x".repeat(10000) };
  const calls = [device.start(large), device.start(large), device.start(large), device.start()];
  assert.equal(await device.together(...calls.map(device.secondsOf)), [1, 2, "Busy", 3]);
});

test("a call lends its share to the request for its token, and to the app's request for its approval", async () => {
  const tokens = tokenServer();
  const serve = (request) => (request.target === "/token" ? tokens.answer(request) : undefined);
  const approve = ({ tool }) =>
    tool === "fetch" ||
    device.porthole
      .fetch("http://a.test/ask")
      .then((it) => it.text())
      .then(Boolean);
  const device = deviceWith(SHARES.request.slots, { serve, approve });
  const { CLIENT_ID, CLIENT_SECRET } = SECRETS;
  useCredentials(device.porthole).add(
    `host=a.test oauth=https://a.test/token client_id=${CLIENT_ID} secret=${CLIENT_SECRET}`,
  );
  assertHas(await device.request({ url: "https://a.test/", method: "POST" }), { body: "ok" });
  assert.equal(
    device.requests.map((it) => it.target),
    ["/ask", "/token", "/"],
  );
  device.assertReleased();
});

test.run();
