// The certificate cases, with ESP-IDF's configuration of Mbed TLS and its bundle of roots.
import { X509Certificate } from "node:crypto";
import { rootCertificates } from "node:tls";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { issueCa, issueLeaf, nameOf, rsaKeys } from "../support/certificates";
import { assertHas } from "../support/fake-device";
import { chainCases, claiming, HOST, leaf, middle, root } from "../support/tls/chains";
import { boot, provision, switchOffAll } from "./rig/device";
import { trusting } from "./rig/servers";
import { bootTrusting, get, present } from "./rig/tls";

/** XS's task has 11,264. The rest is for the larger frames of the Xtensa chips. */
const MOST_STACK_BYTES = 8192;
const ADDRESS = "192.168.4.9";

test.after.each(switchOffAll);

let deepestStack = 0;

for (const { title, chain, roots, host, pin, versions, refused } of chainCases())
  test(`${title} is ${refused ? "refused" : "accepted"}, within the native stack`, async () => {
    const trust = pin ? ["--pin", `${host}=${pin}`] : trusting(roots);
    const device = await boot({ flash: await provision("--add-allow", `example.test,${ADDRESS}`, ...trust) });
    for (const maxVersion of versions) {
      const { requests } = present(device, chain, { maxVersion });
      const { result, meters } = await device.measure(() => get(device, `https://${host}/`));
      assertHas(result, refused ? { code: "TlsFailed", error: refused } : { body: "hello" });
      assert.is(requests.length, refused ? 0 : 1);
      assert.ok(meters.nativeStackBytes < MOST_STACK_BYTES, `${meters.nativeStackBytes} bytes of stack`);
      deepestStack = Math.max(deepestStack, meters.nativeStackBytes);
    }
  });

test("the roots of ESP-IDF's bundle are trusted beside the owner's, and no others", async () => {
  console.log(`figure: the deepest native stack of the certificate cases: ${deepestStack} B`);
  const device = await bootTrusting(root);
  const known = rootCertificates.map((pem) => new X509Certificate(pem));
  for (const name of [
    "ISRG Root X1",
    "ISRG Root X2",
    "Amazon Root CA 1",
    "Microsoft RSA Root Certificate Authority 2017",
    "SSL.com Root Certification Authority ECC",
  ]) {
    present(device, [claiming(known.find(({ subject }) => subject.endsWith(`CN=${name}`)).raw)]);
    assertHas(await get(device), { code: "TlsFailed", error: new RegExp(`was not signed by "${name}"`) });
  }
  present(device, [issueLeaf(issueCa("Stranger"), [HOST])]);
  assertHas(await get(device), { error: /"Stranger", which is not a trusted root\. The SHA/ });
  present(device, [leaf, middle]);
  assertHas(await get(device), { body: "hello" });
});

test("the bundle has the two retired roots at which servers' chains still end", async () => {
  const device = await bootTrusting(root);
  for (const parts of [
    { C: "GB", ST: "Greater Manchester", L: "Salford", O: "Comodo CA Limited", CN: "AAA Certificate Services" },
    { C: "US", O: "Starfield Technologies, Inc.", OU: "Starfield Class 2 Certification Authority" },
  ]) {
    present(device, [issueLeaf({ ...root, name: nameOf(parts), keys: rsaKeys() }, [HOST])]);
    assertHas(await get(device), { code: "TlsFailed", error: new RegExp(`not signed by "${parts.CN ?? parts.OU}"`) });
  }
});

test("with no time server, https is ClockNotSet, and a pinned host answers", async () => {
  const flash = await provision("--pin", `bridge.example.test=${new X509Certificate(leaf.der).fingerprint256}`);
  const device = await boot({ flash, prepare: (network) => (network.bootTimeMs = undefined) });
  present(device, [leaf]);
  assertHas(await get(device), { code: "ClockNotSet" });
  assertHas(await get(device, "https://bridge.example.test/"), { body: "hello" });
});

test.run();
