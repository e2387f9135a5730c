// `porthole fleet`, and the two options that put a device in a fleet.
import { createPrivateKey, createPublicKey, generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeImage } from "../../../nvs/decode";
import { reply } from "../../support/bytes";
import { ecKeys, issueCa } from "../../support/certificates";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { newFleet } from "../../support/fleet";
import { loopbackServer, scratchFolder } from "../../support/loopback";

const PIN = "ab".repeat(32);
let fleet;

function saved(content, name = "file") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

const keyOf = (image, key) => decodeImage(readFileSync(image)).image.getText("app", key);
const signWith = (key, ...options) => runCli(["fleet", "sign", "--key", key, "--serial", "1", ...options]);
const asSaved = (pem) => [`\ufeff${pem.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${pem}`, "utf16le"), pem.trim()];

async function verified(bundle) {
  const { compactVerify, importSPKI } = await import("jose");
  const { payload, protectedHeader } = await compactVerify(bundle.trim(), await importSPKI(fleet.publicPem, "ES256"));
  assert.equal(protectedHeader, { alg: "ES256" });
  return JSON.parse(Buffer.from(payload).toString());
}

test.before(async () => void (fleet = await newFleet()));

test("keygen writes a PKCS#8 key that only its owner can read, and its SPKI beside it", async () => {
  const { importPKCS8 } = await import("jose");
  const pem = readFileSync(fleet.keyPath, "utf8");
  await importPKCS8(pem, "ES256");
  assert.is(createPublicKey(pem).export({ type: "spki", format: "pem" }), fleet.publicPem);
  assert.is(statSync(fleet.keyPath).mode & 0o777, 0o600);
});

test("keygen replaces neither file, and then makes no other", async () => {
  for (const [taken, other] of [
    ["key", "key.pub"],
    ["key.pub", "key"],
  ]) {
    const path = saved("mine", taken);
    assertHas(await runCli(["fleet", "keygen", join(path, "../key")]), { status: 1, stderr: /exists already/ });
    assert.equal([readFileSync(path, "utf8"), existsSync(join(path, "..", other))], ["mine", false]);
  }
});

test("a JOSE library verifies what sign prints, which names only the settings given", async () => {
  const root = issueCa("Root");
  const lists = ["--allow", `@${saved("a.test # ours\nb.test\n")}`, "--app-hosts", "c.test", "--block", ""];
  const trust = ["--pin", `A.test=${PIN}`, "--pin", `b.test=${PIN}`, "--ca", saved(root.pem + root.keyPem)];
  assert.equal(await verified(await fleet.sign(20270101, ...lists, ...trust, "--limits", "sent_bytes=1K")), {
    serial: 20270101,
    tls_ca: root.pem,
    tls_pins: `a.test=${PIN},b.test=${PIN}`,
    http_allowlist: "a.test,b.test",
    http_app_hosts: "c.test",
    http_blocklist: "",
    http_limits: "sent_bytes=1024 per_seconds=3600",
  });
  assert.equal(await verified(await fleet.sign(2, "--unset", "tls_ca")), { serial: 2, tls_ca: "" });
});

test("at a terminal, sign says what the bundle leaves as it is", async () => {
  const args = ["fleet", "sign", "--key", fleet.keyPath, "--serial", "3", "--allow", "a.test"];
  assertHas(await runCli(args, { isTTY: true }), { stderr: /replaces http_allowlist\.\n.*keeps the tls_ca, tls_pins/ });
  assertHas(await runCli(args), { stderr: "", stdout: /^[\w-]+\.[\w-]+\.[\w-]{86}\n$/ });
});

test("sign refuses what a bundle cannot hold, with the reason, and prints no secret", async () => {
  for (const [options, stderr] of [
    [["--wifi-password", "made-up-secret"], /holds a secret/],
    [["--add-credential", "host=a.test secret=made-up-secret"], /holds a secret/],
    [["--wifi-ssid", "Home"], /only lists, limits, pins and roots/],
    [["--fleet-key", fleet.publicPath], /only lists/],
    [["--code-pages"], /only lists/],
    [["--add-allow", "a.test"], /each list, and the pins, whole/],
    [["--remove-pin", "a.test"], /whole/],
    [["--unset", "wifi_ssid"], /takes one of/],
    [["--allow", "a*.test"], /Bad entry/],
    [[], /Nothing to sign/],
    ...["0", "-1", "1.5", "1e3", "1".repeat(16)].map((serial) => [
      ["--allow", "a.test", "--serial", serial],
      /whole number/,
    ]),
  ]) {
    const result = await signWith(fleet.keyPath, ...options);
    assertHas(result, { status: 2, stdout: "", stderr }, `${options}`);
    assert.not.match(result.stderr, "made-up-secret");
  }
});

test("sign takes its key as editors and OpenSSL save it, and names any other kind", async () => {
  const key = createPrivateKey(readFileSync(fleet.keyPath));
  const pemOf = (of, more = {}) => of.export({ type: "pkcs8", format: "pem", ...more });
  for (const content of [...asSaved(pemOf(key)), pemOf(key, { type: "sec1" })]) {
    assertHas(await verified((await signWith(saved(content), "--allow", "a.test")).stdout), { serial: 1 });
  }
  for (const [content, stderr] of [
    [fleet.publicPem, /is a public key/],
    [pemOf(ecKeys("P-384").privateKey), /secp384r1/],
    [pemOf(key, { cipher: "aes-128-cbc", passphrase: "made up" }), /passphrase/],
    ["", /not a private key/],
  ]) {
    assertHas(await signWith(saved(content), "--allow", "a.test"), { status: 1, stdout: "", stderr });
  }
});

test("nvs set stores the URL and the public key in one form, and dump shows both", async () => {
  const image = join(scratchFolder(), "nvs.bin");
  for (const content of asSaved(fleet.publicPem)) {
    const options = ["--fleet-url", " HTTP://Fleet.test/a b.jws ", "--fleet-key", saved(content)];
    assertHas(await runCli(["nvs", "set", image, ...options]), { status: 0, stderr: "" });
    assert.equal(
      [keyOf(image, "fleet_url"), keyOf(image, "fleet_key")],
      ["http://fleet.test/a%20b.jws", fleet.publicPem],
    );
  }
  assert.match((await runCli(["nvs", "dump", image])).stdout, /fleet_key +string +"-----BEGIN PUBLIC/);
  await runCli(["nvs", "set", image, "--fleet-url", ""]);
  assert.is(keyOf(image, "fleet_url"), undefined);
});

test("nvs set refuses a private key, another curve and a bad URL, and warns of a URL with no key", async () => {
  const image = join(scratchFolder(), "nvs.bin");
  const publicOf = ({ publicKey }) => saved(publicKey.export({ type: "spki", format: "pem" }));
  for (const [option, value, stderr] of [
    ["--fleet-key", fleet.keyPath, /private key/],
    ["--fleet-key", saved(fleet.publicPem + readFileSync(fleet.keyPath)), /private key/],
    ["--fleet-key", saved(fleet.publicPem.repeat(2)), /more than one/],
    ["--fleet-key", publicOf(ecKeys("secp256k1")), /secp256k1/],
    ["--fleet-key", publicOf(generateKeyPairSync("ed25519")), /ed25519/],
    ["--fleet-key", saved(issueCa("Root").pem), /not a public key/],
    ["--fleet-url", "fleet.test/a.jws", /not an http or https URL/],
    ["--fleet-url", `http://fleet.test/${"a".repeat(500)}`, /over 512/],
  ]) {
    assertHas(await runCli(["nvs", "set", image, option, value]), { stderr });
    assert.not.ok(existsSync(image));
  }
  assertHas(await runCli(["nvs", "set", image, "--fleet-url", "http://a.test/"]), {
    status: 0,
    stderr: /no fleet_key/,
  });
});

test("a table of devices takes both, by option or by key, with the key's path from the table's folder", async () => {
  for (const columns of ["fleet-url,fleet-key", "fleet_url,fleet_key"]) {
    const table = join(fleet.keyPath, "../devices.csv");
    writeFileSync(table, `device,${columns}\nhall,http://fleet.test/hall.jws,fleet.pub\n`);
    const folder = scratchFolder();
    assertHas(await runCli(["nvs", "build", table, folder]), { status: 0, stderr: "" });
    const image = join(folder, "hall.bin");
    assert.equal(
      [keyOf(image, "fleet_url"), keyOf(image, "fleet_key")],
      ["http://fleet.test/hall.jws", fleet.publicPem],
    );
  }
});

test("a virtual device syncs from its console, and a one-shot command does not", async () => {
  const bundle = await fleet.sign(1, "--allow", "a.test");
  const server = await loopbackServer(() => reply(bundle));
  try {
    const folder = scratchFolder();
    await runCli(["nvs", "set", join(folder, "nvs.bin"), ...fleet.joining(server.url())]);
    const check = async () => (await runCli(["policy", "--device", folder, "--check", "a.test"])).status;
    assert.equal([await check(), server.sockets.length], [1, 0]);
    const { stdout } = await runCli(["console", "--device", folder], { stdin: "fleet sync true\n" });
    assertHas(JSON.parse(stdout).result, { serial: 1 });
    assert.is(await check(), 0);
    assert.match((await runCli(["audit", "--device", folder])).stdout, /APPLY.*serial 1/);
  } finally {
    server.close();
  }
});

test.run();
