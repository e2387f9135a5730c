// The Node host gives the device's verdicts, so that what works in the simulator works when flashed.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertReceived, assertRefused, describeConnection, meetChain, meeting } from "../../support/tls/behaviour";
import { chainCases } from "../../support/tls/chains";
import { runOnNode } from "../../support/tls/on-node";

/** For the rarer faults, Node does not say which certificate OpenSSL means. */
const SAME_WORDS = /ends at|not for|no host name|pinned|expired|not valid before|weak hash|-bit key/;

for (const it of chainCases()) {
  const isRefused = it.refused && !it.stricter;
  test(`${it.title} is ${isRefused ? "refused" : "accepted"}, ${it.stricter ? `unlike on the device: ${it.stricter}` : "as on the device"}`, async () => {
    const outcome = await meetChain(runOnNode, it, { maxVersion: it.versions.at(-1) });
    if (!isRefused) return assertReceived(outcome, "a");
    assertRefused(outcome, SAME_WORDS.test(it.refused.source) ? it.refused : /certificate/);
    assert.equal([outcome.connected, outcome.heard], [false, 0]);
  });
}

describeConnection(test, runOnNode);

test("a server with only ciphers that the device lacks is refused", async () => {
  for (const options of [
    { maxVersion: "TLSv1.2", ciphers: "ECDHE-ECDSA-AES128-SHA256" },
    { minVersion: "TLSv1.3", ciphers: "TLS_CHACHA20_POLY1305_SHA256" },
  ])
    assertRefused(await meeting(runOnNode)({ options }), /ECDHE and AES-GCM/);
});

test.run();
