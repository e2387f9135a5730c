import { test } from "uvu";
import * as assert from "uvu/assert";
import { declarePinCases } from "../../support/tls/pin-cases";
import { runCli } from "../../support/cli";
import { leaf, middle, sha256Of } from "../../support/tls/chains";
import { assertFails, assertOk, imageOf, keysOf, scratch } from "../nvs/support";

const [ONE, OTHER] = [sha256Of(leaf), sha256Of(middle)];

async function set(strings, ...args) {
  const path = scratch("nvs.bin", imageOf(strings));
  return { run: await runCli(["nvs", "set", path, ...args]), keys: keysOf(path) };
}

test("--pin takes a digest as tools show it, or the first certificate of a file", async () => {
  const shown = ONE.toUpperCase().match(/../g).join(":");
  for (const value of [
    ONE,
    shown,
    scratch("a=b.pem", leaf.keyPem + leaf.pem + middle.pem),
    scratch("a.der", leaf.der),
  ]) {
    const { run, keys } = await set({}, "--pin", `Bridge.Local.=${value}`);
    assertOk(run);
    assert.equal(keys, { "app/tls_pins": `bridge.local=${ONE}` });
  }
});

test("--pin replaces that host's pin and keeps the others, and --remove-pin takes one away", async () => {
  const stored = { tls_pins: `a.test=${ONE},b.test=${ONE},c.test=${ONE}` };
  const { keys } = await set(stored, "--pin", `a.test=${OTHER}`, "--pin", `[::1]=${ONE}`, "--remove-pin", "B.test");
  assert.equal(keys, { "app/tls_pins": `a.test=${OTHER},c.test=${ONE},::1=${ONE}` });
  assert.equal((await set({ tls_pins: `a.test=${ONE}` }, "--remove-pin", "a.test")).keys, {});
});

test("a pin that is wrong is refused by its cause, and the stored ones stay", async () => {
  const stored = { tls_pins: `a.test=${ONE}` };
  for (const [option, value, cause] of [
    ["--pin", ONE, /not HOST=FILE or HOST=SHA256/],
    ["--pin", `b.test=${ONE.slice(1)}`, /64 hex digits/],
    ["--pin", `b.test=${scratch("key.pem", leaf.keyPem)}`, /not a certificate/],
    ["--pin", "b.test=absent.pem", /absent\.pem/],
    ...["https://b.test", "b.test:8443", "*.b.test"].map((host) => ["--pin", `${host}=${ONE}`, /no scheme, port or/]),
    ["--remove-pin", "b.test", /"b.test" has no pin/],
  ]) {
    const { run, keys } = await set(stored, option, value);
    assertFails(run, cause);
    assert.equal(keys, { "app/tls_pins": stored.tls_pins });
  }
});

declarePinCases(test, "node");

test.run();
