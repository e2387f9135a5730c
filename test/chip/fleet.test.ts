// Signed settings on the chip: Mbed TLS's signature check, real NVS, and the heap of a C3.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeImage } from "../../nvs/decode";
import { agentWorld, SETUP, setupOptions } from "../support/agent-world";
import { reply } from "../support/bytes";
import { skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { largestSettings, newFleet } from "../support/fleet";
import { C3, LEAST_STACK_SLOTS } from "./rig/boards";
import { boot, Device, firmware, provision, provisionFor, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { ResetReason } from "./rig/messages";
import { http, https, serve, trusting } from "./rig/servers";

let fleet;

const sync = (device) => device.send({ command: "fleet", sync: true });
const stored = ({ flash }, key) => decodeImage(Buffer.from(flash.nvs)).image.getText("app", key);

/** Boots, and waits for the first sync. `publish` sets what the next ones get. */
async function member(flash, bundle) {
  const device = await boot({ flash });
  const requests = serve(device, ({ target }) => reply(target === "/site.jws" ? bundle : "ok"));
  await device.idle(30_000);
  await device.untilStatus((status) => status.fleet.state !== "waiting");
  return Object.assign(device, { requests, publish: (next) => void (bundle = next) });
}

async function measured(what, device, expected) {
  // The audit's earlier entries are written meanwhile.
  await device.idle(40_000);
  const { result, meters } = await device.measure(() => sync(device));
  assertHas(result, expected, what);
  report(what, meters);
  assert.ok(meters.xsStackSlots <= LEAST_STACK_SLOTS, `${meters.xsStackSlots} slots of stack`);
}

test.before(async () => void (fleet = await newFleet()));
test.after.each(switchOffAll);

test("a board takes its settings at boot, refuses a forgery, and writes nothing for an unchanged bundle", async () => {
  const flash = await provision(...fleet.joining(http("/site.jws")), "--block", "bad.test");
  const device = await member(flash, await fleet.sign(1, "--allow", "a.test"));
  assert.equal([stored(device, "http_allowlist"), stored(device, "http_blocklist")], ["a.test", "bad.test"]);
  assertHas(await device.call("http_request", { url: http() }), { code: "DomainNotAllowed" });

  const second = await fleet.sign(2, "--allow", "*.example.test");
  device.publish(await (await newFleet()).sign(2, "--allow", "*"));
  assertHas(await sync(device), { state: "refused", code: "BadSignature", serial: 1 });
  device.publish(second);
  await measured("a sync that applies one list", device, { state: "applied", serial: 2 });
  assertHas(await device.call("http_request", { url: http() }), { status: 200 });
  await measured("a sync of that bundle again", device, { state: "unchanged" });
  const before = Buffer.from(device.flash.image);
  const asked = device.requests.length;
  await sync(device);
  await device.idle(60_000);
  assert.equal([device.requests.length, device.flash.image.equals(before)], [asked + 1, true]);
});

test("the largest bundle is applied over https, beside other calls, and replaced or refused whole", async () => {
  const roots = trusting();
  const flash = await provision(...fleet.joining(https("/site.jws")), ...roots);
  const rigRoot = stored({ flash }, "tls_ca");
  const device = await member(flash, await fleet.sign(1, "--limits", "calls=100"));
  const [first, second] = ["a", "b"].map((label) => largestSettings(label, rigRoot));
  device.publish(fleet.signRaw({ serial: 2, ...first }));
  await measured("a sync that applies the largest bundle, over https", device, { state: "applied" });
  for (const [key, value] of Object.entries(first)) assert.is(stored(device, key), value);
  await measured("a sync of that bundle again", device, { state: "unchanged" });

  device.publish(fleet.signRaw({ serial: 3, ...second }));
  const call = () => device.call("web_fetch", { url: https("/page"), timeout_ms: 60_000 });
  const [early, result, late] = await Promise.all([call(), sync(device), call()]);
  for (const other of [early, late]) assertHas(other, { status: 200 });
  console.log(`figure: the largest bundle over another: ${result.problem ?? result.state}`);
  assertHas(result, result.state === "applied" ? { serial: 3 } : { code: "StorageFailed", serial: 2 });
  for (const [key, value] of Object.entries(result.serial === 3 ? second : first))
    assert.is(stored(device, key), value);

  // One of the two long values at a time fits.
  for (const [serial, key] of [
    [4, "tls_pins"],
    [5, "tls_ca"],
  ]) {
    device.publish(fleet.signRaw({ serial, [key]: second[key] }));
    assertHas(await sync(device), { state: "applied" }, key);
  }
});

test("a cut at any write leaves all the old settings or all the new, and the next sync works", async () => {
  const versions = {
    old: {
      http_allowlist: "old.test",
      http_blocklist: "",
      http_app_hosts: undefined,
      http_limits: "calls=5 per_seconds=60",
    },
    new: { http_allowlist: "new.test", http_blocklist: "old.test", http_app_hosts: "app.test", http_limits: undefined },
  };
  const first = await member(
    await provision(...fleet.joining(http("/site.jws")), "--block", ""),
    fleet.signRaw({ serial: 1, http_allowlist: "old.test", http_limits: versions.old.http_limits }),
  );
  await first.idle(60_000);
  const bundle = fleet.signRaw({ serial: 2, ...versions.new, http_limits: "" });
  first.publish(bundle);
  const cuts = await first.flash.powerCutsIn(() => sync(first));
  first.switchOff();

  const holds = (device, settings) => Object.entries(settings).every(([key, value]) => stored(device, key) === value);
  const states = [];
  for (const { when, flash } of cuts) {
    const device = await boot({ flash });
    const { serial } = await device.send({ command: "fleet" });
    const state = serial === 2 ? "new" : "old";
    states.push(holds(device, versions[state]) ? state : `mixed ${when}`);
    serve(device, () => reply(bundle));
    assertHas(await sync(device), { serial: 2 }, when);
    assert.ok(holds(device, versions.new), when);
    device.switchOff();
  }
  assert.match(states.join(" "), /^(old )+(new ?)+$/, states.join(" "));
  console.log(`figure: applying a bundle: ${states.length} power cuts`);
});

test("bundles of any size leave a crowded NVS all old or all new", async () => {
  const filler = Array.from({ length: 5 }, (_, at) => ["--setting", `filler${at}=${"x".repeat(300 + 250 * at)}`]);
  const device = await member(await provision(...fleet.joining(http("/site.jws")), ...filler.flat()), "");
  const counts = { applied: 0, refused: 0 };
  let holding = { tls_ca: undefined, tls_pins: undefined, http_allowlist: "*.example.test" };
  for (let serial = 1; serial <= 24; serial++) {
    const { tls_ca, tls_pins, http_allowlist } = largestSettings("abcde"[serial % 5]);
    const next = {
      tls_ca: tls_ca
        .split(/(?=-----BEGIN)/)
        .slice((serial * 3) % 5)
        .join(""),
      tls_pins: tls_pins
        .split(",")
        .slice(serial % 2 ? 0 : (serial * 7) % 50)
        .join(),
      http_allowlist,
    };
    // Two of every three bundles leave one of the long values as it is.
    const kept = ["tls_ca", "tls_pins"][serial % 3];
    if (kept) next[kept] = holding[kept];
    device.publish(fleet.signRaw({ serial, ...next }));
    const result = await sync(device);
    if (result.state === "applied") holding = next;
    else assertHas(result, { state: "refused", code: "StorageFailed" });
    counts[result.state]++;
    for (const [key, value] of Object.entries(holding)) assert.is(stored(device, key), value, `${key} at ${serial}`);
  }
  console.log(`figure: in a crowded NVS: ${JSON.stringify(counts)}`);
  assert.ok(counts.applied > 3 && counts.refused > 3, JSON.stringify(counts));
});

const BESIDE_AGENT = "the reference agent takes the largest bundle while it polls, and while it answers";
if (!process.env.PORTHOLE_CHIP_AGENT) skipped(BESIDE_AGENT, "it needs --agent BUILD_DIR");
else
  test(BESIDE_AGENT, async () => {
    const agent = JSON.parse(process.env.PORTHOLE_CHIP_AGENT!);
    const flash = await provisionFor(agent, ...trusting(), ...setupOptions(), ...fleet.joining(https("/site.jws")));
    const settings = largestSettings("a", stored({ flash }, "tls_ca"));
    settings.http_app_hosts = `${SETUP.appHosts},${settings.http_app_hosts.slice(0, 250).replace(/,[^,]*$/, "")}`;
    let bundle = fleet.signRaw({ serial: 1, ...settings });
    const device = new Device({ firmware: agent, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
    const script = () => ({ role: "assistant", content: "Hello." });
    const world = agentWorld({ script, after: (ms, action) => device.after(ms, action) });
    serve(device, (request, socket) =>
      request.target === "/site.jws" ? reply(bundle) : world.answer({ ...request, socket }, (it) => socket.write(it)),
    );
    const { meters } = await device.measure(() => device.idle(50_000));
    report("the agent's first 50 seconds, with the largest bundle", meters);
    assertHas(await device.send({ command: "fleet" }), { state: "applied", serial: 1 });

    for (const [index, delayMs] of [0, 300, 1500, 3000].entries()) {
      bundle = fleet.signRaw({ serial: index + 2, ...settings, http_limits: `calls=${100 + index}` });
      device.after(delayMs, () => world.bot.write("Hello?"));
      assertHas(await sync(device), { state: "applied", serial: index + 2 });
      await device.until("answer", () => world.bot.sent.length > index, 120_000);
      assert.is(world.bot.sent[index].text, "Hello.");
    }
  });

test("boards that boot together ask at different times", async () => {
  const waits = [];
  for (const seed of [1, 2, 3]) {
    const flash = await provision(...fleet.joining(http("/site.jws")));
    const device = new Device({ firmware: firmware(), board: C3, flash, resetReason: ResetReason.PowerOn, seed });
    const requests = serve(device, () => reply("", {}, 404));
    await device.until("request", () => requests.length > 0, 40_000);
    waits.push(Math.round(device.nowMs / 100));
    device.switchOff();
  }
  assert.is(new Set(waits).size, 3, `${waits}`);
});

test.run();
