import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { defineTool } from "../../../modules/groups/define-tool";
import { useLimits } from "../../../modules/limits/limits";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { SECRETS, tokenServer } from "../../support/services";

const POLL = "https://a.test/poll";
const CHIP_MEMORY = { bytes: 71_680, handshakeBytes: 46_080, tlsBytes: 27_648 };
const REPLY_MS = 300;

/** A poll is answered once there is a message. Any other request is answered after `REPLY_MS`. */
function chatting({ serve = undefined, ...options } = {}) {
  const messages = [];
  let waiting;
  function answer(request, peer) {
    if (request.target !== "/poll") return void peer.after(REPLY_MS, () => peer.send(serve?.(request) ?? reply("ok")));
    waiting = peer;
    if (messages.length) peer.send(reply(messages[0]));
  }
  const device = fakeDevice({ memory: CHIP_MEMORY, serve: answer, ...options });
  return Object.assign(device, {
    poll: (init = {}) => device.porthole.fetch(POLL, { background: true, ...init }).then((it) => it.text()),
    polls: () => device.requests.filter((it) => it.target === "/poll").length,
    pollPeer: () => waiting,
    say: (text) => (messages.push(text), waiting?.send(reply(text))),
    failureOf: (promise) => device.clock.run(promise.then(assert.unreachable, (error) => error)),
  });
}

test("it gives way to a call, and is sent again afterwards, as one promise, one event and one entry", async () => {
  const device = chatting();
  useLimits(device.porthole).set("calls=3");
  useCredentials(device.porthole).add("host=a.test secret=Zq7mK2x9Lp4RtvWd");
  const poll = device.poll();
  await device.clock.advance(5000);
  for (let count = 0; count < 3; count++) {
    assertHas(await device.request({ url: "https://a.test/" }), { body: "ok", duration_ms: REPLY_MS });
    assert.is(device.porthole.budget.used, 0);
  }
  device.say("hello");
  assert.is(await device.clock.run(poll), "hello");
  assert.is(device.polls(), 2);
  assert.is(device.requests.at(-1).headers.authorization, "Bearer Zq7mK2x9Lp4RtvWd");
  const isPoll = (it) => it.path === "/poll";
  assert.equal([device.events.filter(isPoll).length, device.porthole.audit.entries().filter(isPoll).length], [1, 1]);
  device.assertReleased();
});

test("it gives way at any moment before its head has come", async () => {
  for (let jobs = 0; jobs < 16; jobs++) {
    let isUp = false;
    const device = chatting({ accept: ({ port }) => isUp || port === 80 });
    const poll = device.poll();
    for (let count = 0; count < jobs; count++) await undefined;
    assertHas(await device.request(), { body: "ok" }, `after ${jobs} jobs`);
    assert.ok(device.sockets.every((it) => it.port === 80 || it.closed));
    isUp = true;
    device.say("hello");
    assert.is(await device.clock.run(poll), "hello");
    device.assertReleased();
  }
});

test("with room for both it stays open, until a call needs its place", async () => {
  const device = chatting({ memory: {} });
  const poll = device.poll();
  await device.clock.advance(100);
  assertHas(await device.request(), { body: "ok" });
  assert.not.ok(device.pollPeer().closed);
  assertHas(await device.request({ url: "https://a.test/" }), { body: "ok" });
  assert.ok(device.pollPeer().closed);
  device.say("hello");
  assert.is(await device.clock.run(poll), "hello");
  device.assertReleased();
});

test("once its head has come it is read to the end, and a call waits for that outside its deadline", async () => {
  const device = chatting();
  const poll = device.poll();
  await device.clock.advance(100);
  const peer = device.pollPeer();
  peer.send(reply("hello").subarray(0, -1));
  peer.after(5000, () => peer.send("o"));
  await device.clock.advance(100);
  assertHas(await device.request({ url: "https://a.test/", timeout_ms: 1000 }), { body: "ok" });
  assert.equal([await poll, device.polls()], ["hello", 1]);
  device.assertReleased();
});

test("calls that never pause, or overlap, neither starve it nor make it spin, and all succeed", async () => {
  for (const [workers, pauseMs] of [
    [1, 0],
    [1, 1100],
    [3, 0],
  ]) {
    const device = chatting({ limits: { inputBytes: 6144 } });
    let heardAt;
    device.poll().then(() => (heardAt = device.clock.time));
    await device.clock.advance(100);
    async function work() {
      while (!heardAt && device.clock.time < 100_000) {
        assertHas(await device.start({ url: "https://a.test/", timeout_ms: 1000 }), { body: "ok" });
        await new Promise((resolve) => device.clock.at(pauseMs, resolve));
      }
    }
    device.clock.at(30_000, () => device.say("hello"));
    await device.clock.run(Promise.all(Array.from({ length: workers }, work)));
    assert.ok(heardAt < 55_000, `heard at ${heardAt} beside ${workers}`);
    assert.ok(device.polls() <= (pauseMs ? 25 : 3), `${device.polls()} polls beside ${workers}`);
    device.assertReleased();
  }
});

test("a server that cannot be reached holds other calls up for one turn at most", async () => {
  const device = chatting({ accept: ({ port }) => port === 80 });
  const poll = device.failureOf.bind(null, device.poll());
  let longestMs = 0;
  while (device.clock.time < 90_000) {
    const before = device.clock.time;
    assertHas(await device.request(), { body: "ok" });
    longestMs = Math.max(longestMs, device.clock.time - before);
  }
  assert.ok(longestMs < 11_000 && device.requests.length > 150, `${longestMs} ms, ${device.requests.length} calls`);
  assertHas(await poll(), { code: "Timeout" });
});

test("two polls that cannot both be open take turns", async () => {
  const device = chatting();
  const first = device.poll({ idleTimeoutMs: 600_000 });
  const second = device.porthole.fetch("https://a.test/other", { background: true });
  assert.is((await device.clock.run(second)).status, 200);
  device.say("hello");
  assert.is(await device.clock.run(first), "hello");
  device.assertReleased();
});

test("idleTimeoutMs starts afresh with each sending, and timeoutMs holds for all of them", async () => {
  for (const [init, error, endsAt] of [
    [{ idleTimeoutMs: 5000 }, /Nothing moved/, 10_300],
    [{ timeoutMs: 8000 }, /after 8000 ms/, 8000],
    [{ timeoutMs: 4500 }, /after 4500 ms/, 4500],
  ]) {
    const device = chatting();
    device.clock.at(4000, () => device.start());
    assertHas(await device.failureOf(device.poll(init)), { code: "Timeout", message: error });
    assert.ok(Math.abs(device.clock.time - endsAt) <= 100, `ended at ${device.clock.time}`);
    device.assertReleased();
  }
});

test("while it stands aside, a signal or close ends it, and a new policy holds for its next sending", async () => {
  for (const [code, act] of [
    ["Cancelled", (_, abort) => abort()],
    ["Cancelled", (porthole) => porthole.close()],
    ["DomainNotAllowed", (porthole) => porthole.setAllowlist("b.test")],
  ]) {
    const device = chatting();
    let abort;
    const signal = { aborted: false, addEventListener: (_, listener) => (abort = listener), removeEventListener() {} };
    const poll = device.poll({ signal });
    await device.clock.advance(100);
    await device.request();
    act(device.porthole, abort);
    assertHas(await device.failureOf(poll), { code });
    assert.is(device.polls(), 1);
    device.assertReleased();
  }
});

test("it has to be safe to send again, and a POST is approved once", async () => {
  let questions = 0;
  const device = chatting({ approve: async () => ++questions > 0 });
  for (const init of [{ method: "POST" }, { method: "POST", repeatable: true, body: ["a"].values() }]) {
    assertHas(await device.failureOf(device.poll(init)), { code: "InvalidInput", message: /sent again/ });
  }
  const poll = device.poll({ method: "POST", repeatable: true, body: { json: { offset: 1 } } });
  await device.clock.advance(100);
  await device.request();
  device.say("hello");
  assert.equal([await device.clock.run(poll), device.polls(), questions], ["hello", 2, 1]);
});

test("its own token is fetched for it, and another call's beside it", async () => {
  const tokens = tokenServer();
  const device = chatting({ serve: (request) => (request.target === "/token" ? tokens.answer(request) : undefined) });
  const { CLIENT_ID, CLIENT_SECRET } = SECRETS;
  const credential = `host=a.test oauth=https://a.test/token client_id=${CLIENT_ID} secret=${CLIENT_SECRET}`;
  useCredentials(device.porthole).add(credential);
  const poll = device.poll({ idleTimeoutMs: 7_200_000 });
  await device.clock.advance(3_600_000);
  assertHas(await device.request({ url: "https://a.test/" }), { body: "ok" });
  device.say("hello");
  await device.clock.run(poll);
  assert.equal(
    device.requests.map((it) => it.target),
    ["/token", "/poll", "/token", "/", "/poll"],
  );
  assert.ok(tokens.accepts(device.requests.at(-1)));
  device.assertReleased();
});

test("it runs while a call waits for the answer that it brings, in approve or in a tool", async () => {
  const approve = ({ tool }) => tool === "fetch" || device.poll().then((text) => text === "yes");
  const device = chatting({ approve });
  device.porthole.addTool(defineTool({ name: "ask", description: "d", run: () => device.poll() }));
  device.clock.at(40_000, () => device.say("yes"));
  assertHas(await device.request({ url: "https://a.test/", method: "POST" }), { body: "ok" });
  assertHas(await device.call("ask", {}), { result: "yes" });
  device.assertReleased();
});

test.run();
