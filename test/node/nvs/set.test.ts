import { X509Certificate } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../../support/cli";
import {
  assertFails,
  assertOk,
  damagedSample,
  encryptedSample,
  fixture,
  fixturePath,
  imageOf,
  keysOf,
  scratch,
} from "./support";

const set = (path, args, stdin?) => runCli(["nvs", "set", path, ...args], { stdin });

async function keysAfter(strings, args, stdin?) {
  const path = scratch("nvs.bin", imageOf(strings));
  assertOk(await set(path, args, stdin));
  return keysOf(path);
}

async function assertRefused(bytes, args, pattern, status = 1) {
  const path = scratch("nvs.bin", bytes);
  assertFails(await set(path, args, ""), pattern, status);
  assert.ok(readFileSync(path).equals(bytes));
  assert.equal(readdirSync(dirname(path)), ["nvs.bin"]);
}

test("a new image is the one that Espressif's generator makes, and is private", async () => {
  const path = scratch("new folder/nvs.bin");
  const { stdout } = assertOk(await set(path, ["--allow", "api.openai.com, httpbin.org; example.com"]));
  assert.ok(readFileSync(path).equals(fixture("allowlist.bin")));
  assert.match(stdout, "38 of 320 characters");
  assert.is(statSync(path).mode & 0o077, 0);
});

for (const name of ["mixed.bin", "mixed-v1.bin", "power-cut.bin"]) {
  test(`every other key of ${name} survives`, async () => {
    const path = scratch("nvs.bin", fixture(name));
    const before = keysOf(path);
    assertOk(await set(path, ["--allow", "a.example", "--block", "b.example"]));
    assert.equal(keysOf(path), { ...before, "app/http_allowlist": "a.example", "app/http_blocklist": "b.example" });
  });
}

test("a list comes from repeated options, a file as Notepad saves it, or stdin", async () => {
  const text = "\ufeff# ours\r\na.example\r\n\r\n  b.example   # for weather, news\r\n";
  const expected = { "app/http_allowlist": "a.example,b.example" };
  assert.equal(await keysAfter({}, ["--allow", "a.example", "--allow", "b.example"]), expected);
  assert.equal(await keysAfter({}, ["--allow", `@${scratch("hosts.txt", text)}`]), expected);
  assert.equal(await keysAfter({}, ["--allow", `@${scratch("hosts.txt", Buffer.from(text, "utf16le"))}`]), expected);
  assert.equal(await keysAfter({}, ["--allow", "-"], text), expected);
});

test("single entries are added once and removed in any spelling", async () => {
  const args = ["--add-allow", "c.example,B.example", "--remove-allow", "*.A.example.", "--add-block", "d.example"];
  assert.equal(await keysAfter({ http_allowlist: "a.example,=a.example,b.example" }, args), {
    "app/http_allowlist": "=a.example,b.example,c.example",
    "app/http_blocklist": "d.example",
  });
});

test("an IPv6 entry is stored, with a warning that the ESP32 cannot use it", async () => {
  const path = scratch("nvs.bin");
  assert.match(assertOk(await set(path, ["--allow", "[2001:db8::1]"])).stderr, /warning: .*no IPv6/);
  assert.equal(keysOf(path), { "app/http_allowlist": "[2001:db8::1]" });
});

test("a bad stored entry can be removed", async () => {
  const keys = await keysAfter({ http_allowlist: "a.example,b.example:x" }, ["--remove-allow", "b.example:x"]);
  assert.equal(keys, { "app/http_allowlist": "a.example" });
});

test("one of two bad entries can be removed, with a warning of the other", async () => {
  const path = scratch("nvs.bin", imageOf({ http_allowlist: "a.*,a.example,b.example:x" }));
  const { status, stderr } = await set(path, ["--remove-allow", "a.*"]);
  assert.equal([status, keysOf(path)], [0, { "app/http_allowlist": "a.example,b.example:x" }]);
  assert.match(stderr, /still has a problem.*b\.example:x/);
});

test("a bad or overlong list changes nothing", async () => {
  const full = fixture("allowlist-320.bin");
  await assertRefused(full, ["--wifi-ssid", "Home", "--allow", "a.example,b.example:x"], /--allow: .*b\.example:x/, 2);
  await assertRefused(full, ["--add-allow", "a.example"], /320/, 2);
  await assertRefused(full, ["--block", "-"], /stdin has no entries/);
  await assertRefused(full, ["--remove-allow", "typo.example"], /"typo.example" is not an entry of the allowlist/);
});

test("Wi-Fi settings are stored as strings, and a password from stdin is never shown", async () => {
  const path = scratch("nvs.bin");
  const args = [
    "--wifi-ssid",
    "Café #1",
    "--wifi-password",
    "-",
    "--code-pages",
    "--ntp-server",
    "time.example.",
    "--namespace",
    "bot",
  ];
  const { stdout, stderr } = assertOk(await set(path, args, "@correct, horse\r\n"));
  assert.equal(keysOf(path), {
    "bot/wifi_ssid": "Café #1",
    "bot/wifi_password": "@correct, horse",
    "bot/ntp_server": "time.example",
    "bot/fetch_codepages": "1",
  });
  assert.not.match(stdout + stderr, "horse");
});

test("an empty password and --unset remove a key", async () => {
  const keys = await keysAfter({ wifi_password: "x", a: "1", b: "2" }, ["--wifi-password", "", "--unset", "a"]);
  assert.equal(keys, { "app/b": "2" });
});

test("settings that the device could not use are refused", async () => {
  const bytes = imageOf({ wifi_password: "old password" });
  await assertRefused(bytes, ["--wifi-ssid", "é".repeat(17)], /1 to 32 bytes/);
  await assertRefused(bytes, ["--wifi-password", "z".repeat(64)], /this one has 64/);
  await assertRefused(bytes, ["--wifi-password", "two\nlines"], /line break/);
  await assertRefused(bytes, ["--wifi-password", "-"], /stdin is empty/);
  await assertRefused(bytes, ["--ntp-server", "ntp://time.example"], /not a host name/);
  await assertRefused(bytes, ["--ca", fixturePath("mixed.csv")], /not a certificate/);
});

test("wrong usage exits with 2", async () => {
  const bytes = imageOf({});
  await assertRefused(bytes, [], /Nothing to set/, 2);
  await assertRefused(bytes, ["--allow", "-", "--wifi-password", "-"], /one option or field can read stdin/, 2);
  await assertRefused(bytes, ["--wifi-ssid", "a", "--wifi-ssid", "b"], /twice/, 2);
  await assertRefused(bytes, ["--size", "0x2000"], /at least 0x3000/, 2);
  await assertRefused(bytes, ["--size", "25000"], /whole number/, 2);
  await assertRefused(bytes, ["--namespace", "a_very_long_namespace"], /1 to 15 bytes/, 2);
});

test("PEM is read whatever ends its lines, by nvs set and by the simulator's --ca", async () => {
  const pem = new X509Certificate(fixture("root.pem")).toString();
  for (const end of ["\r", "\r\n", "\r\r\n", "\n\n", "\n    ", " ", ""]) {
    const file = scratch("root.pem", (pem + pem).replaceAll("\n", end));
    assert.equal(await keysAfter({}, ["--ca", file]), { "app/tls_ca": pem + pem });
    assertOk(await runCli(["policy", "--device", scratch("device"), "--ca", file]));
  }
});

test("a file with one broken certificate among good ones is refused", async () => {
  const pem = fixture("root.pem").toString();
  for (const broken of [pem.slice(0, 200), pem.replace("\nM", "\n-"), pem.replace("\nM", "\n")]) {
    await assertRefused(imageOf({}), ["--ca", scratch("roots.pem", `${broken}\n${pem}`)], /not a certificate/);
  }
});

test("--ca stores the certificate and nothing else of the file", async () => {
  const pem = fixture("root.pem").toString();
  const withKey = `-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n${pem}`.replaceAll("\n", "\r\n");
  for (const content of [withKey, Buffer.from(`\ufeff${pem}`, "utf16le"), new X509Certificate(pem).raw]) {
    assert.equal(await keysAfter({}, ["--ca", scratch("root", content)]), { "app/tls_ca": pem });
  }
});

test("--size resizes an image with its keys", async () => {
  const path = scratch("nvs.bin", fixture("mixed.bin"));
  for (const [size, bytes] of [
    ["12K", 0x3000],
    ["0x10000", 0x10000],
    ["20480", 0x5000],
  ]) {
    assertOk(await set(path, ["--size", size]));
    assert.is(statSync(path).size, bytes);
    assert.equal(keysOf(path), keysOf(fixture("mixed.bin")));
  }
});

test("an image that is damaged, encrypted, too small or not NVS stays as it was", async () => {
  const args = ["--allow", "a.example"];
  await assertRefused(damagedSample(), args, /damaged: "ssid".*--salvage/);
  await assertRefused(encryptedSample(), [...args, "--salvage"], /encrypted/);
  await assertRefused(fixture("allowlist.bin").subarray(0, 0x2000), args, /too small/);
  await assertRefused(imageOf({ a: "a".repeat(3950), b: "b".repeat(3999) }, 0x3000), args, /too small/);
  await assertRefused(fixture("mixed.csv"), args, /not an NVS image/);
});

test("--salvage keeps the intact keys and the old file", async () => {
  const path = scratch("nvs.bin", damagedSample());
  assert.match(assertOk(await set(path, ["--salvage"])).stderr, /"ssid" .* is left out/);
  const { "wifi/ssid": _lost, ...rest } = keysOf(fixture("mixed.bin"));
  assert.equal(keysOf(path), rest);
  const backup = readdirSync(dirname(path)).find((name) => name.endsWith(".bak"));
  assert.ok(readFileSync(join(dirname(path), backup)).equals(damagedSample()));
});

test("a replaced password is gone from the file", async () => {
  const path = scratch("nvs.bin", imageOf({ wifi_password: "the old password" }));
  assertOk(await set(path, ["--wifi-password", "new password"]));
  assert.not.ok(readFileSync(path).includes("old password"));
});

test("ESP-Claw's list is carried over without allowing more", async () => {
  const list = "api.example, *.cdn.example,203.0.113.9,[2001:db8::1],https://never.example/,";
  const keys = await keysAfter({ http_allow_ls: list }, ["--from-claw"]);
  assert.equal(keys, {
    "app/http_allow_ls": list,
    "app/http_allowlist": "=api.example,*.cdn.example,203.0.113.9,[2001:db8::1]",
  });
  const path = scratch("nvs.bin");
  assertFails(await set(path, ["--from-claw"]), /built-in list/);
  assert.not.ok(existsSync(path));
});

test.run();
