// What TLS costs, and that it gives all of it back. Mbed TLS runs in software: none of ESP-IDF's drivers does.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ecKeys, issueCa, issueLeaf, rsaKeys } from "../support/certificates";
import { assertHas } from "../support/fake-device";
import { HOST, leaf, longRsaChain, middle, root, VERSIONS } from "../support/tls/chains";
import { switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { https } from "./rig/servers";
import { bootTrusting, get, present } from "./rig/tls";

test.after.each(switchOffAll);

function chainOf(rootKeys, middleKeys, keys) {
  const top = issueCa("Root", { keys: rootKeys });
  const ca = issueCa("Middle", { issuer: top, keys: middleKeys });
  return { chain: [issueLeaf(ca, [HOST], { keys }), ca], roots: [top] };
}

for (const [name, { chain, roots }] of Object.entries({
  "RSA 4096, 2048, 2048": chainOf(rsaKeys(4096), rsaKeys(), rsaKeys()),
  "P-384, P-384, P-256": chainOf(ecKeys("P-384"), ecKeys("P-384"), ecKeys()),
  "7 × RSA 4096": longRsaChain(),
}))
  for (const maxVersion of VERSIONS)
    test(`after a handshake with ${name} on ${maxVersion}, the next is resumed`, async () => {
      const device = await bootTrusting(...roots);
      const { resumed } = present(device, chain, { maxVersion });
      for (const what of [`${name}, ${maxVersion}`, "  resumed"]) {
        const { result, meters } = await device.measure(() => get(device));
        assertHas(result, { body: "hello" });
        report(what, meters);
      }
      assert.equal(resumed, [false, true]);
    });

test("a hundred handshakes that are refused, cut off or cancelled leak nothing", async () => {
  const device = await bootTrusting(root);
  const keys = rsaKeys();
  const stranger = [issueLeaf(issueCa("Stranger", { keys }), [HOST], { keys })];
  const outcomes = new Set();
  async function failOnce(at) {
    const maxVersion = VERSIONS[at % 2];
    present(device, at % 4 < 2 ? stranger : [leaf, middle], { maxVersion });
    if (at % 10 === 9) device.network.serve(443, (socket) => socket.once("data", () => socket.end()));
    // Each deadline falls a little later in the handshake, and none after it.
    const timeout_ms = at % 4 < 2 ? 120_000 : 100 + 5 * at;
    const { code } = await device.call("http_request", { url: https(), timeout_ms });
    outcomes.add(code);
  }
  async function settled() {
    // Past lwIP's TIME_WAIT.
    await device.idle(150_000);
    const meters = await device.readMeters();
    return { free: meters.freeBytes, xs: liveXsBytes(meters) };
  }
  // These fill the audit log, which has a bound.
  for (let at = 60; at < 100; at++) await failOnce(at);
  const readings = [await settled()];
  for (let at = 0; at < 100; at++) {
    await failOnce(at);
    if (at % 50 === 49) readings.push(await settled());
  }
  // A leak grows in both halves; one reading may catch something that passes. A slot a call would be 800 bytes in each.
  const [first, middleReading, last] = readings;
  assert.ok(Math.min(middleReading.xs - first.xs, last.xs - middleReading.xs) < 400, JSON.stringify(readings));
  // The allocator rounds a block up when the rest would be too small to use.
  assert.ok(first.free - last.free < 64, JSON.stringify(readings));
  assert.equal([...outcomes].sort(), ["Timeout", "TlsFailed"]);
  present(device, [leaf, middle]);
  assertHas(await get(device), { body: "hello" });
});

test("as the system heap runs out under a handshake, the call is Busy and the device lives", async () => {
  const device = await bootTrusting(root);
  const codes = [];
  await device.leak((await device.readMeters()).freeBytes - 60_000);
  while (codes.filter((code) => code === "Busy").length < 3 && codes.length < 30) {
    present(device, [leaf, middle]);
    codes.push((await get(device)).code ?? "answered");
    await device.leak(2000);
  }
  assert.match(codes.join(), /^(answered,)+Busy,Busy,Busy$/);
});

test.run();
