import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool } from "../../../modules/groups/define-tool";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { useLimits } from "../../../modules/limits/limits";
import { describePolicy } from "../../../modules/notice/describe";
import { formatLimits, parseLimits } from "../../../modules/policy/limits";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const NOW = 1_800_000_000_000;
const POST = { method: "POST", body: "x" };

function limited(text, options = {}) {
  const device = fakeDevice({ serve: () => reply("ok"), ...options });
  const limits = useLimits(device.porthole);
  limits.set(text);
  return Object.assign(device, { limits });
}

/** A new boot on `old`'s NVS, at a time of day. 0 is a clock that is not set. */
function rebooted(old, now) {
  const device = fakeDevice({ serve: () => reply("ok"), ports: { now: () => now && now + device.clock.time } });
  device.nvs.items = new Map(old.nvs.items);
  useLimits(device.porthole);
  return device;
}

async function allowedOf(device, count, context?) {
  let allowed = 0;
  while (count--) if ((await device.request({}, context)).status === 200) allowed++;
  return allowed;
}

test("limits are read loosely and stored in one form", () => {
  assert.is(
    formatLimits(parseLimits(" Writes = 2, sent_bytes=64K;calls=0")),
    "calls=0 writes=2 sent_bytes=65536 per_seconds=3600",
  );
  assert.is(parseLimits(""), undefined);
  const bad = [
    "call=1",
    "calls=-1",
    "calls=1.5",
    "calls=1k",
    "calls=1 calls=2",
    "per_seconds=5",
    "calls=1 per_seconds=0",
  ];
  for (const given of [...bad, "calls", { calls: "1" }, { call: 1 }, { calls: NaN }, 7]) {
    assert.throws(
      () => parseLimits(given),
      (error) => error.code === "InvalidPolicy",
      JSON.stringify(given),
    );
  }
});

test("past a limit nothing is sent, until the wait that the result names is over", async () => {
  const device = limited("calls=2 per_seconds=600");
  assertHas(await device.request({ url: "http://b.test/" }), { code: "DomainNotAllowed" });
  assert.is(await allowedOf(device, 2), 2);
  await device.clock.advance(100_000);
  assertHas(await device.request(), {
    code: "RateLimited",
    retryable: true,
    retry_after_ms: 500_000,
    error: /calls=2/,
  });
  assert.equal([device.requests.length, device.events.at(-2).type], [2, "refusal"]);
  await device.clock.advance(500_000);
  assert.is(await allowedOf(device, 3), 2);
  device.assertReleased();
});

test("hops, crawled pages, probes and the app's tools count, and the app's own requests do not", async () => {
  const serve = ({ target }) =>
    target === "/moved"
      ? "HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n"
      : reply('<!doctype html><a href="/a">a</a><a href="/b">b</a><a href="/c">c</a>');
  const device = limited("calls=7", { serve });
  const { porthole } = device;
  const used = () => device.limits.usage()[0].used.calls;
  registerNetworkGroup(porthole);
  registerWebFetchGroup(porthole);
  porthole.addTool(
    defineTool({ name: "own", description: "d", run: (_, { fetch }) => fetch("http://a.test/").then(() => 1) }),
  );
  await device.request({ url: "http://a.test/moved" });
  assert.is(used(), 2);
  await device.call("dns_lookup", { hostname: "a.test" });
  await device.call("own", {});
  assert.is(used(), 5);
  const before = device.requests.length;
  const crawl = (traverse) => device.call("web_fetch", { url: "http://a.test/", traverse });
  assertHas(await crawl({ respect_robots: false }), { status: 200, truncated: true, hint: /stopped early.*calls=7/ });
  assertHas(await crawl({}), { code: "RateLimited", retry_after_ms: 3_600_000 });
  assert.is(device.requests.length - before, 2);
  assertHas(await device.call("own", {}), { code: "RateLimited" });
  assert.is((await device.clock.run(porthole.fetch("http://a.test/"))).status, 200);
});

test("a write counts once it is approved, and the owner is not asked about one too many", async () => {
  const answers = [false, true, true];
  const device = limited("writes=2", { approve: () => answers.shift() ?? assert.unreachable() });
  device.porthole.addTool(defineTool({ name: "own", description: "d", writes: true, run() {} }));
  assertHas(await device.request(POST), { code: "NotApproved" });
  assertHas(await device.request(POST), { status: 200 });
  assert.equal(await device.call("own", {}), {});
  assertHas(await device.request(POST), { code: "RateLimited" });
  assertHas(await device.call("own", {}), { code: "RateLimited" });
  assertHas(await device.request(), { status: 200 });
  device.limits.set("writes=0");
  assertHas(await device.request(POST), { code: "RateLimited", retryable: false, retry_after_ms: undefined });
});

test("a URL counts as sent, a request that does not fit is not begun, and a download stops at the limit", async () => {
  const device = limited("sent_bytes=1000");
  const long = { url: `http://a.test/?${"q".repeat(500)}` };
  assertHas(await device.request(long), { status: 200 });
  assert.is(device.limits.usage()[0].used.sent_bytes, device.requests[0].size);
  assertHas(await device.request(long), { code: "RateLimited" });
  assertHas(await device.request({ ...POST, body: "x".repeat(600) }), { code: "RateLimited", retryable: true });
  assert.is(device.requests.length, 1);

  const other = limited("received_bytes=5000", { serve: () => reply("x".repeat(9000)) });
  assertHas(await other.request({ save_path: "a" }), { code: "RateLimited" });
  assertHas(await other.request(), { code: "RateLimited" });
  assert.equal([other.files.paths(), other.requests.length], [[], 1]);
  other.assertReleased();
});

test("a download that meets a limit is not tried again", async () => {
  const ports = { sha256: () => ({ update() {}, finish: () => new Uint8Array(32) }) };
  const serve = (_, peer) => [reply("x".repeat(100), { "Content-Length": 9000 }), "x".repeat(8900)].forEach(peer.send);
  const device = limited("received_bytes=5000", { serve, ports });
  registerNetworkGroup(device.porthole);
  assertHas(await device.call("download", { url: "http://a.test/", path: "a" }), {
    code: "RateLimited",
    retry_after_ms: 3_600_000,
  });
});

test("a layer's limits hold for its children, beside the device's, and making it again does not refill them", async () => {
  const device = limited("calls=5");
  const make = (on) => on.porthole.policy.device.child("chat", { limits: { calls: 3 } });
  assert.is(await allowedOf(device, 2, { layer: make(device).child("step", { limits: "calls=100" }) }), 2);
  assert.is(await allowedOf(device, 3, { layer: make(device) }), 1);
  assertHas(await device.request({}, { layer: make(device) }), { error: /chat layer's limit/ });
  const next = rebooted(device, NOW);
  assert.is(await allowedOf(next, 1, { layer: make(next) }), 0);
  assert.is(await allowedOf(next, 3), 2);
  assert.throws(() => make(fakeDevice()), /Nothing counts/);
});

test("sixteen layers are counted at once, and a seventeenth waits for a period to end", async () => {
  const device = limited("");
  const under = (name) =>
    device.request({}, { layer: device.porthole.policy.device.child(name, { limits: "calls=9" }) });
  for (let at = 0; at < 16; at++) assertHas(await under(`user ${at}`), { status: 200 });
  assertHas(await under("late"), { code: "RateLimited" });
  await device.clock.advance(3_600_000);
  assertHas(await under("late"), { status: 200 });
});

test("a bad stored limit, or counts that cannot be stored, allow nothing and say so", async () => {
  const device = limited("");
  device.nvs.set("app", "http_limits", "calls=lots");
  assertHas(await device.request(), { code: "InvalidPolicy", error: /http_limits.*nothing is allowed.*calls=lots/ });
  assert.match(describePolicy(device.porthole.policy).problems[0], "http_limits");
  device.nvs.setTyped("app", "http_limits", "u32", 5);
  assertHas(await device.request(), { code: "InvalidPolicy" });
  device.limits.set("calls=5");
  device.nvs.failWrites = true;
  assertHas(await device.request(), { code: "StorageFailed" });
  device.nvs.failWrites = false;
  device.nvs.set("app", "http_used", "damaged");
  assertHas(await device.request(), { code: "RateLimited" });
  assert.is(device.requests.length, 0);
  assert.is(await allowedOf(rebooted(device, NOW + 3_600_000), 1), 1);
});

test("a power cut after any call refills nothing and costs one step at most; a clean stop costs nothing", async () => {
  const device = limited("calls=40 per_seconds=3600");
  for (let made = 1; made <= 6; made++) {
    await device.request();
    const left = await allowedOf(rebooted(device, made % 2 ? 0 : NOW + 1000), 41 - made);
    assert.ok(left <= 40 - made && left >= 39 - made, `${left} after ${made}`);
  }
  await device.request();
  device.porthole.close();
  assert.is(await allowedOf(rebooted(device, NOW), 40), 33);
});

test("the time without power counts only where the clock tells it", async () => {
  const device = limited("calls=1 per_seconds=600");
  await device.request();
  assertHas(await rebooted(device, NOW + 400_000).request(), { retry_after_ms: 200_000 });
  assertHas(await rebooted(device, NOW + 600_000).request(), { status: 200 });
  assertHas(await rebooted(device, NOW - 86_400_000).request(), { retry_after_ms: 600_000 });
  const unset = rebooted(device, 0);
  assertHas(await unset.request(), { retry_after_ms: 600_000 });
  await unset.clock.advance(600_000);
  assertHas(await unset.request(), { status: 200 });
});

test("a model at full rate under a one-second limit writes NVS once a minute, and a restart still refills nothing", async () => {
  const device = limited("calls=1 per_seconds=1");
  const set = device.nvs.set.bind(device.nvs);
  let writes = 0;
  device.nvs.set = (...values) => (writes++, set(...values));
  for (let second = 0; second < 90; second++) {
    await device.clock.advance(1000);
    assert.is(await allowedOf(device, 2), 1);
  }
  assert.is(writes, 2);
  assertHas(await rebooted(device, NOW + device.clock.time).request(), { code: "RateLimited", retry_after_ms: 1000 });
});

test.run();
