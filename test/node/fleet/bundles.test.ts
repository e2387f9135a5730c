// Which bundles a device takes, and what each one changes.
import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { chunk, CHUNKED_HEAD, concat, reply } from "../../support/bytes";
import { issueCa } from "../../support/certificates";
import { assertHas } from "../../support/fake-device";
import { largestSettings, newFleet } from "../../support/fleet";
import { fleetHost, powerOn } from "./support";

const PIN = "ab".repeat(32);
let fleet;

test.before(async () => void (fleet = await newFleet()));

test("a bundle replaces the settings that it names, and keeps the others", async () => {
  const byCable = { http_blocklist: "bad.test", tls_ca: issueCa("Cable").pem, wifi_ssid: "Home" };
  const host = fleetHost(fleet, { ...byCable, http_allowlist: "old.test", tls_pins: `a.test=${PIN}` });
  const { take, get, ask } = powerOn(host);
  assertHas(await ask({ command: "fleet" }), { state: "waiting", serial: null });
  const bundle = await fleet.sign(2, "--allow", "new.test", "--limits", "calls=5", "--unset", "tls_pins");
  assert.equal(await take(bundle), { state: "applied", url: "http://fleet.test/site.jws", serial: 2 });

  const { fleet_url, fleet_key, fleet_serial, ...settings } = host.stored();
  assert.equal(settings, { ...byCable, http_allowlist: "new.test", http_limits: "calls=5 per_seconds=3600" });
  assert.match(fleet_serial, /^2 \S{16} \d+$/);
  assertHas(await get("http://new.test/"), { status: 200 });
  assertHas(await get("http://old.test/"), { code: "DomainNotAllowed" });
  assertHas((await ask({ command: "status" })).fleet, { state: "applied", serial: 2 });
});

test("the largest settings fit in a bundle, and are stored as they were signed", async () => {
  const host = fleetHost(fleet);
  const { take, porthole } = powerOn(host);
  const settings = largestSettings();
  assertHas(await take(fleet.signRaw({ serial: 1, ...settings })), { state: "applied" });
  assertHas(host.stored(), settings);
  assert.ok(porthole.budget.peak <= 24 * 1024, `${porthole.budget.peak} bytes`);
  assert.is(porthole.budget.used, 0);
});

test("a bundle that a JOSE library has signed is taken, with more in its header and space in its JSON", async () => {
  const { CompactSign } = await import("jose");
  const payload = Buffer.from(' {\n "http_allowlist": "a.test, https:\\/\\/b.test\\/v1",\n "serial": 7\n}\n');
  const signing = new CompactSign(payload).setProtectedHeader({ typ: "JOSE", kid: "one", alg: "ES256" });
  const host = fleetHost(fleet);
  assertHas(await powerOn(host).take(await signing.sign(createPrivateKey(readFileSync(fleet.keyPath)))), { serial: 7 });
  assert.is(host.stored().http_allowlist, "a.test,https://b.test/v1");
});

test("a bundle is the same however an editor or a shell has saved it, and however it arrives", async () => {
  const bundle = (await fleet.sign(1, "--allow", "a.test")).trim();
  const wide = Buffer.from(`\ufeff${bundle}\r\n`, "utf16le");
  const forms = [bundle, `${bundle}\n`, `${bundle}\r\n\r\n`, `\ufeff${bundle}\r\n`, ` \n${bundle} `, wide];
  const answers = [...forms, Buffer.from(wide).swap16()].map((form) => reply(form));
  answers.push(concat(CHUNKED_HEAD, ...[...bundle].map(chunk), chunk("")));
  const seen = powerOn(fleetHost(fleet));
  for (const answer of answers) {
    const host = Object.assign(fleetHost(fleet), { answer: () => answer });
    assertHas(await powerOn(host).sync(), { state: "applied", serial: 1 });
  }
  await seen.take(bundle);
  for (const form of forms) assertHas(await seen.take(form), { state: "unchanged" });
});

test("a bundle that is not genuine, newer and valid changes nothing, and status and the audit say why", async () => {
  const good = { serial: 6, http_allowlist: "new.test" };
  const [header, payload, signature] = fleet.signRaw(good).split(".");
  const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const having = (more) => fleet.signRaw({ ...good, ...more });
  const root = issueCa("Root");
  const cases = [
    [(await newFleet()).signRaw(good), "BadSignature", /another key/],
    [`${header}.${encoded({ ...good, http_allowlist: "*" })}.${signature}`, "BadSignature", /changed/],
    [`${header}.!not-base64!.${signature}`, "BadSignature", /changed/],
    [`${header}.${payload}.${"A".repeat(86)}`, "BadSignature", /changed/],
    [`${encoded({ alg: "none" })}.${payload}.`, "WrongAlgorithm", /"none"/],
    [fleet.signRaw(good, { alg: "HS256" }), "WrongAlgorithm", /"HS256"/],
    [fleet.signRaw(good, { alg: ["ES256"] }), "WrongAlgorithm", /not ES256/],
    [fleet.signRaw(good, {}), "WrongAlgorithm", /not ES256/],
    [fleet.signRaw(good, { alg: "ES256", crit: ["exp"], exp: 1 }), "MalformedBundle", /"crit"/],
    [`${header}.${payload}.${signature.slice(0, -1)}`, "MalformedBundle", /cut short/],
    [`${header}.${payload}.${signature}.${signature}`, "MalformedBundle", /compact JWS/],
    [`${header}.${payload.slice(0, 9)}`, "MalformedBundle", /cut short/],
    ["", "MalformedBundle", /cut short/],
    ["<html>Sign in to the Wi-Fi. Please. Now.</html>", "MalformedBundle", /compact JWS/],
    [having({ http_blocklist: "x".repeat(13000) }), "BundleTooLarge", /over 16384/],
    [having({ serial: 4 }), "StaleSerial", /serial 4, and another with serial 5/],
    [having({ serial: 5 }), "StaleSerial", /serial 5, and another with serial 5/],
    ...[undefined, "6", 6.5, -6, 0, 1e15, null].map((serial) => [having({ serial }), "InvalidPolicy", /"serial"/]),
    ...["fleet_key", "fleet_url", "fleet_serial", "wifi_ssid", "http_cred_0", "ntp_server", "iat"].map((key) => [
      having({ [key]: "x" }),
      "InvalidPolicy",
      new RegExp(`cannot set "${key}"`),
    ]),
    [fleet.signRaw('{"serial":6,"http_limits":"","http_limits":""}'), "InvalidPolicy", /twice/],
    [fleet.signRaw('{"serial":6,"http_limits":""'), "InvalidPolicy", /not valid JSON/],
    [fleet.signRaw('{"serial":6}{}'), "InvalidPolicy", /not valid JSON/],
    [fleet.signRaw("[6]"), "InvalidPolicy", /cannot set/],
    [having({ http_blocklist: ["a.test"] }), "InvalidPolicy", /"http_blocklist".*wrong type/],
    [having({ http_blocklist: "a*.test" }), "InvalidPolicy", /http_blocklist.*Bad entry/],
    [having({ http_app_hosts: "a.test,".repeat(50) }), "InvalidPolicy", /most is 320/],
    [having({ http_limits: "calls=many" }), "InvalidPolicy", /not a limit/],
    [having({ tls_pins: "a.test=12" }), "InvalidPolicy", /64 hex/],
    [having({ tls_pins: `a.test=${PIN},a.test=${"cd".repeat(32)}` }), "InvalidPolicy", /two pins/],
    [having({ tls_ca: root.pem + root.keyPem }), "InvalidPolicy", /whole certificates/],
    [having({ tls_ca: root.pem.replace(/\n.{64}\n(.*\n-----END)/, "\n$1") }), "InvalidPolicy", /whole certificates/],
    [having({ tls_ca: `${root.pem}\0` }), "InvalidPolicy", /whole certificates/],
    [having({ tls_ca: root.pem.repeat(12) }), "InvalidPolicy", /over 3999 bytes/],
  ];
  for (const [bundle, code, problem] of cases) {
    const host = fleetHost(fleet);
    const events = [];
    const { take, ask, log, porthole } = powerOn(host, { onEvent: (event) => events.push(event) });
    await take(fleet.signRaw({ serial: 5, http_allowlist: "old.test" }));
    const before = host.stored();
    const expected = { state: "refused", serial: 5, code, problem };
    assertHas(await take(bundle), expected);
    assertHas((await ask({ command: "status" })).fleet, expected);
    assertHas((await log()).at(-1), { tool: "fleet", host: "fleet.test", decision: "refused", code });
    assertHas(events[0], { type: "refusal", code, reason: problem });
    assert.equal([host.stored(), porthole.budget.used], [before, 0]);
  }
});

test("no change to one character of a bundle, and no cut, is taken", async () => {
  const bundle = fleet.signRaw({ serial: 1, http_allowlist: "a.test" });
  const { take } = powerOn(fleetHost(fleet));
  for (let at = 0; at < bundle.length; at++) {
    const changed = bundle.slice(0, at) + (bundle[at] === "B" ? "C" : "B") + bundle.slice(at + 1);
    for (const bad of [changed, bundle.slice(0, at)]) assertHas(await take(bad), { state: "refused", serial: null });
  }
});

test("a device without IPv6 refuses an allowlist that it could not hold to", async () => {
  const { take } = powerOn(fleetHost(fleet, {}, { limits: { ipv6: false } }));
  assertHas(await take(fleet.signRaw({ serial: 1, http_allowlist: "[2001:db8::1]" })), { problem: /no IPv6/ });
  assertHas(await take(fleet.signRaw({ serial: 1, http_blocklist: "[2001:db8::1]" })), { state: "applied" });
});

test("the serial outlasts a restart, and starts afresh with another key but not another copy of the same", async () => {
  const host = fleetHost(fleet);
  await powerOn(host).take(await fleet.sign(9, "--allow", "a.test"));
  host.nvs.set("app", "fleet_key", fleet.publicPem.replaceAll("\n", "\r\n"));
  const { take, ask } = powerOn(host);
  assertHas(await take(await fleet.sign(8, "--allow", "b.test")), { code: "StaleSerial", serial: 9 });

  const next = await newFleet();
  host.nvs.set("app", "fleet_key", next.publicPem);
  assertHas(await ask({ command: "fleet" }), { serial: null });
  assertHas(await take(await fleet.sign(10, "--allow", "b.test")), { code: "BadSignature" });
  assertHas(await take(await next.sign(1, "--allow", "c.test")), { state: "applied", serial: 1 });
});

test("what the owner changes on one device stays until a newer bundle names it", async () => {
  const host = fleetHost(fleet);
  const { take, sync, ask } = powerOn(host);
  await take(await fleet.sign(1, "--allow", "a.test"));
  await ask({ command: "allowlist", set: "mine.test" });
  assertHas(await sync(), { state: "unchanged" });
  assert.is(host.stored().http_allowlist, "mine.test");
  await take(await fleet.sign(2, "--allow", "a.test"));
  assert.is(host.stored().http_allowlist, "a.test");
});

test("a fleet setting that is missing or damaged is named, and nothing is applied", async () => {
  for (const [keys, problem] of [
    [{ fleet_key: undefined }, /fleet_key is not set/],
    [{ fleet_key: "abc" }, /fleet_key is not a P-256/],
    [{ fleet_url: "ftp://fleet.test/" }, /not an http or https URL/],
    [{ fleet_serial: "five" }, /fleet_serial is damaged/],
  ]) {
    const host = fleetHost(fleet, keys);
    assertHas(await powerOn(host).take(await fleet.sign(1, "--allow", "a.test")), { state: "failed", problem });
    assert.is(host.stored().http_allowlist, undefined);
  }
});

test.run();
