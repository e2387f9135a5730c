// All of a bundle or none of it, whatever happens to NVS.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeImage } from "../../../nvs/decode";
import { encodeImage } from "../../../nvs/encode";
import { NvsImage } from "../../../nvs/image";
import { stringValue } from "../../../nvs/value";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { largestSettings, newFleet } from "../../support/fleet";
import { scratchFolder } from "../../support/loopback";
import { countWrites, fleetHost, HOUR_MS, powerOn } from "./support";

let fleet, bundle, before, after;

/** Ports whose NVS fails at each change for which `fails(count)` says so. */
function failing(host, fails) {
  let count = 0;
  const change =
    (name) =>
    (...values) => {
      if (fails(++count)) throw new Error("ESP_FAIL");
      host.nvs[name](...values);
    };
  const settings = { get: (...values) => host.nvs.get(...values), set: change("set"), remove: change("remove") };
  return { ...host.ports, settings };
}

/** NVS as each power cut in `work` leaves it. */
async function* cutsIn(keys, work) {
  for (let cut = 1, wasCut = true; ; cut++) {
    const host = fleetHost(fleet, keys);
    wasCut = false;
    await work(
      host,
      failing(host, (count) => (wasCut ||= count >= cut)),
    );
    if (!wasCut) return;
    yield host.stored();
  }
}

const applying = (host, ports) => powerOn(host, { ports }).take(bundle);
const sorted = (keys) => JSON.stringify(Object.entries(keys).sort());
const stateOf = (keys) => ({ [sorted(before)]: "old", [sorted(after)]: "new" })[sorted(keys)] ?? "mixed";

// The bundle changes some keys, adds one, removes one and leaves one as it is. One old value is empty.
test.before(async () => {
  fleet = await newFleet();
  const { http_app_hosts, ...old } = largestSettings("a");
  const host = fleetHost(fleet, { http_blocklist: "" });
  const { take } = powerOn(host);
  await take(fleet.signRaw({ serial: 1, ...old, http_blocklist: undefined }));
  before = host.stored();
  bundle = fleet.signRaw({ serial: 2, ...largestSettings("b"), http_limits: "", tls_pins: old.tls_pins });
  assertHas(await take(bundle), { state: "applied" });
  after = host.stored();
});

test("a power cut at any write, and again at any write of the next boot, leaves all the old or all the new", async () => {
  const states = [];
  for await (const left of cutsIn(before, applying)) {
    const found = new Set();
    const seconds = [left];
    for await (const again of cutsIn(left, (host, ports) => powerOn(host, { ports }))) seconds.push(again);
    for (const keys of seconds) {
      const host = fleetHost(fleet, keys);
      const { take } = powerOn(host);
      found.add(stateOf(host.stored()));
      if (keys !== left) continue;
      await take(bundle);
      assert.is(stateOf(host.stored()), "new");
    }
    states.push([...found].join("+"));
  }
  assert.match(states.join(" "), /^(old ){15,}(new ?)+$/);
});

test("one write that fails leaves the old settings, and says so", async () => {
  const states = [];
  for (let failed = 1; !states.includes("new"); failed++) {
    const host = fleetHost(fleet, before);
    const result = await applying(
      host,
      failing(host, (count) => count === failed),
    );
    if (result.state === "applied") powerOn(host);
    else assertHas(result, { state: "refused", code: "StorageFailed", problem: /ESP_FAIL/, serial: 1 });
    states.push(stateOf(host.stored()));
  }
  assert.match(states.join(" "), /^(old ){15,}new$/);
});

test("while a change can be neither finished nor undone, no call runs", async () => {
  const host = fleetHost(fleet, before);
  let isBroken = true;
  const { take, get, ask, sync } = powerOn(host, { ports: failing(host, (count) => isBroken && count > 14) });
  assertHas(await take(bundle), { state: "failed", problem: /half done/ });
  assertHas(await get("http://example.test/"), { code: "DomainNotAllowed" });
  assertHas(await ask({ tool: "write_file", input: { path: "a", content: "a" } }), { code: "StorageFailed" });
  isBroken = false;
  assertHas(await sync(), { state: "applied" });
  assertHas(await get("http://example.test/"), { status: 200 });
});

test("no call runs at any point of a change that stopped there", async () => {
  for await (const left of cutsIn(before, applying)) {
    if (left.fleet_undo === undefined) continue;
    const host = fleetHost(fleet, left);
    const { get } = powerOn(host, { ports: failing(host, () => true) });
    assertHas(await get("http://example.test/"), { code: "DomainNotAllowed" });
  }
});

test("however little room NVS has, the settings end all old or all new", async () => {
  const states = [];
  for (let entries = 300; entries <= 500; entries += 3) {
    const host = fleetHost(fleet, before);
    host.nvs.entries = entries;
    await applying(host, host.ports);
    states.push(stateOf(host.stored()));
  }
  assert.match(states.join(" "), /^(old )+(new ?)+$/);
});

test("a bundle that did not fit is tried again only when the owner asks", async () => {
  const host = fleetHost(fleet, before);
  host.nvs.entries = 400;
  host.publish(bundle);
  const { sync, ask } = powerOn(host, { staysOn: true });
  await host.clock.advance(45_000);
  const writes = countWrites(host);
  await host.clock.advance(24 * HOUR_MS);
  assertHas(await ask({ command: "fleet" }), { code: "StorageFailed", problem: /room/ });
  assert.equal(writes, []);
  host.nvs.entries = 630;
  assertHas(await sync(), { state: "applied" });
});

test("the owner's tools read an image that a cut has left as the device will, and an edit of it lasts", async () => {
  const path = join(scratchFolder(), "nvs.bin");
  let unfinished = 0;
  for await (const left of cutsIn(before, applying)) {
    if (left.fleet_undo === undefined) continue;
    unfinished++;
    const image = new NvsImage(0x8000);
    for (const [key, text] of Object.entries(left)) image.set("app", key, stringValue(text));
    writeFileSync(path, encodeImage(image));
    const { stdout, stderr } = await runCli(["nvs", "dump", path, "--json"]);
    assert.match(stderr, /power failed/);
    const dumped = Object.entries(JSON.parse(stdout).app).map(([key, { value }]) => [key, value]);
    assert.is(stateOf(Object.fromEntries(dumped)), "old");

    await runCli(["nvs", "set", path, "--allow", "cable.test"]);
    const items = decodeImage(readFileSync(path)).image.items("app");
    const host = fleetHost(fleet, Object.fromEntries(items.map(({ key, value }) => [key, value.bytes.toString()])));
    powerOn(host);
    assert.equal(host.stored(), { ...before, http_allowlist: "cable.test" });
  }
  assert.ok(unfinished > 8);
});

test.run();
