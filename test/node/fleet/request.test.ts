// The fleet's request: what it may reach, what it costs, and when it is sent.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { newFleet } from "../../support/fleet";
import { countWrites, FLEET_URL, fleetHost, HOUR_MS, powerOn } from "./support";

let fleet;
let first;

test.before(async () => {
  fleet = await newFleet();
  first = await fleet.sign(1, "--allow", "a.test");
});

/** The times at which the fleet's server is asked from now on. */
function timesOf(host, answer) {
  const times = [];
  host.answer = () => (times.push(host.clock.time), answer(times.length));
  return times;
}

const gapsOf = (times) => times.slice(1).map((time, at) => time - times[at]);

test("no list, layer or limit holds it, and it gets no credential and spends nothing", async () => {
  const keys = {
    http_blocklist: "*",
    http_limits: "calls=0 received_bytes=0",
    http_cred_0: "host=fleet.test http=yes secret=a-made-up-secret",
  };
  const host = fleetHost(fleet, keys);
  const { take, porthole } = powerOn(host, { approve: () => assert.unreachable("approval was asked") });
  porthole.policy.device.set({ blocked: ["fleet.test"] });
  assertHas(await take(first), { state: "applied" });
  assert.equal(Object.keys(host.requests[0].headers), ["host", "user-agent", "accept", "accept-encoding"]);
  assert.is(host.stored().http_used, undefined);
});

test("it opens nothing for the model or the app, and is no tool", async () => {
  const host = fleetHost(fleet);
  const { take, get, ask, porthole } = powerOn(host);
  await take(first);
  assertHas(await get(FLEET_URL), { code: "DomainNotAllowed" });
  assertHas(await host.clock.run(porthole.fetch(FLEET_URL).catch((error) => error)), { code: "DomainNotAllowed" });
  assertHas(await ask({ tool: "fleet", input: { sync: true } }), { code: "UnknownTool" });
  assert.equal([host.requests.length, host.held().sockets], [1, 0]);
});

test("it reaches the owner's own network, loopback only by name, and a metadata address never", async () => {
  const dns = { "nas.test": ["192.168.1.9"], "loop.test": ["127.0.0.1"], "meta.test": ["169.254.169.254"] };
  Object.assign(dns, { localhost: ["127.0.0.1"] });
  for (const [name, code] of [
    ["10.0.0.7:8080"],
    ["nas.test"],
    ["127.0.0.1"],
    ["localhost"],
    ["loop.test", "AddressNotAllowed"],
    ["meta.test", "AddressNotAllowed"],
    ["169.254.169.254", "AddressNotAllowed"],
  ]) {
    const host = fleetHost(fleet, { fleet_url: `http://${name}/site.jws` }, { dns });
    assertHas(await powerOn(host).take(first), { state: code ? "failed" : "applied", code }, name);
    assert.is(host.sockets.length, code ? 0 : 1);
  }
});

test("it follows no redirect", async () => {
  for (const location of ["http://192.168.1.1/reboot", "/other.jws"]) {
    const host = Object.assign(fleetHost(fleet), { answer: () => redirect(302, location) });
    assertHas(await powerOn(host).sync(), { state: "failed", problem: /302, and a redirect is not followed/ });
    assert.is(host.requests.length, 1);
  }
});

test("a server that stalls or hangs up changes nothing, and the last refusal is still shown", async () => {
  const host = fleetHost(fleet);
  const { take, sync, porthole } = powerOn(host);
  await take("x");
  host.answer = () => undefined;
  assertHas(await sync(), { state: "failed", code: "Timeout", last_refusal: /cut short/ });
  host.answer = (_, peer) => (peer.send(reply(first).subarray(0, -9)), peer.end());
  assertHas(await sync(), { state: "failed", code: "RequestFailed", serial: null });
  assert.equal([porthole.budget.used, host.held().sockets], [0, 0]);
});

test("a running call that the new settings do not allow is stopped", async () => {
  const host = fleetHost(fleet, { http_allowlist: "slow.test" });
  const { send, take } = powerOn(host);
  const { serve } = host;
  host.serve = (request, peer) => (request.headers.host === "slow.test" ? undefined : serve(request, peer));
  const running = send({ tool: "http_request", input: { url: "http://slow.test/" } });
  await host.clock.advance(100);
  await take(first);
  assertHas(await host.clock.run(running), { code: "DomainNotAllowed" });
});

test("a sync that runs out of heap gives all of it back and starts again, a few times at most", async () => {
  for (const [crowded, state, requests] of [
    [2, "applied", 3],
    [Infinity, "failed", 4],
  ]) {
    const host = fleetHost(fleet);
    const isCrowded = () => porthole.budget.used > 256 && host.requests.length <= crowded;
    host.ports.heapRoom = (wanted) => (isCrowded() ? 0 : wanted);
    const { take, porthole, log } = powerOn(host);
    assertHas(await take(first), { state, code: state === "failed" ? "Busy" : undefined });
    assert.equal([host.requests.length, porthole.budget.used], [requests, 0]);
    assert.is((await log()).filter((it) => it.code).length, Number(state === "failed"));
  }
});

test("a sync that is asked for during another fetches again", async () => {
  const host = fleetHost(fleet);
  const { send } = powerOn(host);
  const second = await fleet.sign(2, "--allow", "b.test");
  host.answer = (_, peer) => void peer.after(500, () => peer.send(reply(first)));
  void send({ command: "fleet", sync: true });
  await host.clock.advance(100);
  host.publish(second);
  const later = await host.clock.run(Promise.all([1, 2].map(() => send({ command: "fleet", sync: true }))));
  assert.equal([later.map((it) => it.serial), host.requests.length], [[2, 2], 2]);
});

test("a device asks at boot and within every six hours, and an unchanged bundle writes nothing", async () => {
  const host = fleetHost(fleet, { http_limits: "calls=5" });
  const times = timesOf(host, () => reply(first));
  const { log, device } = powerOn(host, { staysOn: true });
  await host.clock.advance(HOUR_MS);
  assert.equal(times, [0]);
  const entries = (await log()).map(({ method, path, status }) => [method, path, status]);
  assert.equal(entries, [
    ["GET", "/site.jws", 200],
    ["APPLY", "serial 1", undefined],
  ]);

  const writes = countWrites(host);
  await host.clock.advance(72 * HOUR_MS);
  await device.halt();
  const again = powerOn(host, { staysOn: true });
  await host.clock.advance(HOUR_MS);
  assertHas(await again.ask({ command: "fleet" }), { state: "unchanged" });
  await again.device.halt();
  assert.equal([writes, host.held().timers], [[], 0]);
  const gaps = gapsOf(times.slice(0, -1));
  assert.ok(gaps.length >= 12 && gaps.every((gap) => gap >= 5.5 * HOUR_MS && gap <= 6 * HOUR_MS), `${gaps}`);
  assert.ok(new Set(gaps).size > 10);
});

test("the same refusal, or the same failure, is written once", async () => {
  for (const answer of [reply("forged.or.cut"), reply("", {}, 404)]) {
    const host = Object.assign(fleetHost(fleet), { answer: () => answer });
    const { log } = powerOn(host, { staysOn: true });
    await host.clock.advance(45_000);
    const writes = countWrites(host);
    await host.clock.advance(72 * HOUR_MS);
    assert.equal([(await log()).length, writes], [1, []]);
    assert.ok(host.requests.length > 12);
  }
});

test("failures double the wait, from a minute up to six hours, and a success ends that", async () => {
  const host = fleetHost(fleet);
  const times = timesOf(host, (count) => (count === 12 ? reply(first) : reply("", {}, 503)));
  powerOn(host, { staysOn: true });
  await host.clock.advance(48 * HOUR_MS);
  const least = [1, 2, 4, 8, 16, 32, 64, 128, 256, 330, 330, 330, 1];
  gapsOf(times.slice(0, 14)).forEach((gap, at) => {
    assert.ok(gap >= least[at] * 60_000 && gap <= Math.min(2 * least[at], 360) * 60_000, `wait ${at} was ${gap}`);
  });
  assert.ok(times.length >= 14);
});

test("Retry-After is honoured, for up to a day", async () => {
  for (const [seconds, hours] of [
    [7200, 2],
    [999_999_999, 24],
  ]) {
    const host = fleetHost(fleet);
    const times = timesOf(host, () => reply("", { "Retry-After": seconds }, 429));
    powerOn(host, { staysOn: true });
    await host.clock.advance(31 * HOUR_MS);
    assert.ok(times[1] >= hours * HOUR_MS && times[1] <= 1.25 * hours * HOUR_MS, `${times}`);
  }
});

test("boards ask within half a minute of joining the network, each at its own time", async () => {
  const waits = [];
  for (let board = 0; board < 8; board++) {
    const host = fleetHost(fleet, { wifi_ssid: "Home" });
    const times = timesOf(host, () => reply(first));
    const openRadio = (onChanged) => ({
      state: () => "up",
      join: () => host.clock.at(20_000, onChanged),
      describe() {},
    });
    powerOn(host, { staysOn: true, openRadio });
    await host.clock.advance(HOUR_MS);
    waits.push(...times);
  }
  assert.ok(waits.length === 8 && waits.every((ms) => ms >= 20_000 && ms < 50_000), `${waits}`);
  assert.ok(new Set(waits).size > 4);
});

test("a one-shot command, and a device in no fleet, send nothing and keep no timer", async () => {
  const [oneShot, alone] = [fleetHost(fleet), fleetHost(fleet, { fleet_url: undefined })];
  const devices = [powerOn(oneShot), powerOn(alone, { staysOn: true })];
  assert.equal(await devices[1].ask({ command: "fleet" }), { state: "unconfigured" });
  assertHas(await devices[1].sync(), { code: "InvalidInput", error: /no fleet/ });
  assertHas(await devices[0].ask({ command: "fleet", url: "http://a.test/" }), { code: "InvalidInput" });
  for (const host of [oneShot, alone]) {
    await host.clock.advance(24 * HOUR_MS);
    assert.equal([host.sockets, host.lookups, host.held().timers], [[], [], 0]);
  }
});

test.run();
