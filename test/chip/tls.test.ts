// The TLS binding with ESP-IDF's configuration and bundle of roots. The library runs in software: no driver does.
import { X509Certificate } from "node:crypto";
import { createServer, rootCertificates } from "node:tls";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { ecKeys, issueCa, issueLeaf, rsaKeys } from "../support/certificates";
import { assertHas } from "../support/fake-device";
import { answering } from "../support/loopback";
import { chainCases, claiming, HOST, leaf, longRsaChain, middle, root } from "../support/tls/chains";
import { boot, provision, switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { https, trusting } from "./rig/servers";

/** XS's task has 11,264. The rest is for interrupts, and for the larger frames of the Xtensa chips. */
const MOST_STACK_BYTES = 8192;
const VERSIONS = ["TLSv1.2", "TLSv1.3"];
const ADDRESS = "192.168.4.9";

const get = (device, url = https()) => device.call("http_request", { url, timeout_ms: 120_000 });

/** Gives the requests that get through, and says of each handshake whether it was resumed. */
function present({ network }, chain, options = {}) {
  const seen = { requests: [], resumed: [] };
  const accept = answering(() => reply("hello", { Connection: "close" }), seen.requests);
  const credentials = { cert: chain.map(({ pem }) => pem).join(""), key: chain[0].keyPem, ca: [] };
  const server = createServer({ ...credentials, ciphers: "DEFAULT@SECLEVEL=0", ...options }, accept);
  network.serve(
    443,
    server.on("secureConnection", (socket) => seen.resumed.push(socket.isSessionReused())),
  );
  return seen;
}

const bootTrusting = async (...roots) => boot({ flash: await provision(...trusting(roots)) });

test.after.each(switchOffAll);

let deepestStack = 0;

for (const { title, chain, roots, host, pin, refused } of chainCases())
  test(`${title} is ${refused ? "refused" : "accepted"}, within the native stack`, async () => {
    const trust = pin ? ["--pin", `${host}=${pin}`] : trusting(roots);
    const device = await boot({ flash: await provision("--add-allow", `example.test,${ADDRESS}`, ...trust) });
    for (const maxVersion of VERSIONS) {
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

test("with no time server, https is ClockNotSet, and a pinned host answers", async () => {
  const flash = await provision("--pin", `bridge.example.test=${new X509Certificate(leaf.der).fingerprint256}`);
  const device = await boot({ flash, prepare: (network) => (network.bootTimeMs = undefined) });
  present(device, [leaf]);
  assertHas(await get(device), { code: "ClockNotSet" });
  assertHas(await get(device, "https://bridge.example.test/"), { body: "hello" });
});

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
  const before = await settled();
  for (let at = 0; at < 100; at++) await failOnce(at);
  assert.equal(await settled(), before);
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
