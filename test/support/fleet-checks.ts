// Signed settings from end to end: an engine's own ports and signature check, against loopback servers.
import { createHash, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { decodeImage } from "../../nvs/decode";
import { VirtualDevice } from "../../simulator/device";
import { boot } from "../shim/device";
import { reply } from "./bytes";
import { issueCa, issueLeaf } from "./certificates";
import { assertHas } from "./fake-device";
import { largestSettings, newFleet } from "./fleet";
import { loopbackServer, scratchFolder } from "./loopback";

export function declareFleetChecks(test, startEngine, options = {}) {
  const cleanUps = [];
  test.after.each(async () => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  });

  async function start({ app = {}, tls = undefined, keys = {}, bundle = () => "" } = {}) {
    const fleet = await newFleet();
    let published = bundle(fleet);
    const server = await loopbackServer(() => reply(published), tls);
    const device = new VirtualDevice(scratchFolder());
    const all = { fleet_url: server.url(), fleet_key: fleet.publicPem, ...keys };
    for (const [key, value] of Object.entries(all)) device.settings.set("app", key, value);
    const { send, stop } = await boot(startEngine, { device, app, ...options });
    cleanUps.push(stop, () => server.close());
    function take(payload, signer = fleet) {
      published = signer.signRaw(payload);
      return send('"command":"fleet","sync":true');
    }
    const stored = (key) => decodeImage(readFileSync(device.nvsPath)).image.getText("app", key);
    return { server, send, take, stored };
  }

  test("the largest bundle is applied, and a forged or older one is not", async () => {
    const { take, stored } = await start();
    for (const [serial, label] of [
      [2, "a"],
      [3, "b"],
    ]) {
      const settings = largestSettings(label);
      assertHas(await take({ serial, ...settings }), { state: "applied", serial });
      for (const [key, value] of Object.entries(settings)) assert.is(stored(key), value);
    }
    assertHas(await take({ serial: 4, http_allowlist: "*" }, await newFleet()), { code: "BadSignature", serial: 3 });
    assertHas(await take({ serial: 2, http_allowlist: "*" }), { code: "StaleSerial", serial: 3 });
    assert.match(stored("http_allowlist"), /^example\.test,ba1/);
  });

  test("a device that stays on syncs by itself, and --allow still stands in for the stored list", async () => {
    const bundle = (fleet) => fleet.signRaw({ serial: 1, http_allowlist: "fleet.test" });
    const { send, stored } = await start({ app: { staysOn: true, allow: "mine.test" }, bundle });
    let status;
    do status = await sleep(20).then(() => send('"command":"fleet"'));
    while (status.state === "waiting");
    assertHas(status, { state: "applied", serial: 1 });
    assert.equal([stored("http_allowlist"), (await send('"command":"allowlist"')).list], ["fleet.test", "mine.test"]);
  });

  test("pins and roots are taken only if the device can still reach its https server under them", async () => {
    const [root, other] = [issueCa("Fleet root"), issueCa("Other root")];
    const leaf = issueLeaf(root, ["127.0.0.1"]);
    const pin = createHash("sha256").update(new X509Certificate(leaf.pem).raw).digest("hex");
    const { take, stored, server } = await start({
      tls: { key: leaf.keyPem, cert: leaf.pem },
      keys: { tls_ca: root.pem },
    });
    const lockout = { state: "refused", problem: /could not fetch another/ };
    assertHas(await take({ serial: 1, tls_ca: other.pem }), lockout);
    assertHas(await take({ serial: 1, tls_ca: "" }), lockout);
    assertHas(await take({ serial: 1, tls_pins: `127.0.0.1=${"0".repeat(64)}` }), lockout);
    assert.equal([stored("tls_ca"), stored("tls_pins")], [root.pem, undefined]);

    assertHas(await take({ serial: 1, tls_ca: other.pem + root.pem }), { state: "applied" });
    assertHas(await take({ serial: 2, tls_ca: "", tls_pins: `127.0.0.1=${pin}` }), { state: "applied" });
    assertHas(await take({ serial: 3, tls_pins: "" }), lockout);
    server.requests.length = 0;
    assertHas(await take({ serial: 3, tls_ca: other.pem, http_allowlist: "a.test" }), { state: "applied" });
    assert.is(server.requests.length, 1);
  });
}
