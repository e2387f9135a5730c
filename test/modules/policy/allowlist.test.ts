import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Porthole } from "../../../modules/porthole";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const check = (allow, url) => fakeDevice({ allow }).porthole.policy.check(url.includes("://") ? url : `http://${url}/`);
const LONGEST = `${"a".repeat(59)}.test,`.repeat(4) + `${"b".repeat(55)}.test`;

// An entry, what it allows, and what it does not.
const FORMS = [
  [
    "example.com",
    "example.com a.b.example.com EXAMPLE.com:81 example.com.",
    "badexample.com example.com.evil.test com",
  ],
  ["*.Example.com", "example.com a.example.com", "badexample.com"],
  [".example.com.", "example.com a.example.com", "badexample.com"],
  ["=example.com", "example.com example.com:81", "a.example.com"],
  ["example.com:443", "https://a.example.com/ example.com:443", "example.com https://example.com:8443/"],
  ["[2001:db8::1]:443", "https://[2001:DB8:0::1]/", "[2001:db8::1] https://[2001:db8::2]/"],
  ["2001:db8::/32", "[2001:db8:ffff::1]", "[2001:db9::1]"],
  ["203.0.113.10", "203.0.113.10:81 0xcb.0.0161.10 3405803786 [::ffff:203.0.113.10]", "203.0.113.11 203.0.113.10.test"],
  ["203.0.113.128/25", "203.0.113.128 203.0.113.255", "203.0.113.127 203.0.114.128"],
  ["*", "example.com 8.8.8.8 [2606:4700::1]", "127.0.0.1 10.0.0.1 [::1]"],
  [
    "https://api.example.com/v1/",
    ["", "/", "/a?b", "/a%2Fb", "/a/../b", "/..a"].map((end) => `https://api.example.com/v1${end}`).join(" ") +
      " https://API.example.com:443/%761/a",
    ["0", "/../x", "/%2e%2e/x", "/..%2fx", "/..%5Cx", "/%252e%252e/x", "/..;/x", "%2Fa"]
      .map((end) => `https://api.example.com/v1${end}`)
      .join(" ") + " http://api.example.com/v1/ https://a.api.example.com/v1/ https://api.example.com:444/v1/",
  ],
];

for (const [entry, allowed, refused] of FORMS) {
  test(`${entry} allows what its form says, and no more`, () => {
    for (const url of allowed.split(" "))
      assertHas(check(entry, url), { allowed: true, layer: "allowlist", entry }, url);
    for (const url of refused.split(" ")) assertHas(check(entry, url), { allowed: false, layer: "allowlist" }, url);
  });
}

test("a name entry allows a host just when its labels end the host's", () => {
  const labels = fc.array(fc.constantFrom("a", "b", "ab", "a-b"), { minLength: 1, maxLength: 3 });
  const { policy } = fakeDevice().porthole;
  const property = fc.property(labels, labels, fc.constantFrom("", "*.", ".", "="), (entry, host, prefix) => {
    policy.setAllowlist(prefix + entry.join("."));
    const compared = prefix === "=" ? host : host.slice(-entry.length);
    return policy.check(host.join(".")).allowed === (compared.join() === entry.join());
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("a range allows an address just when arithmetic says so", () => {
  const dotted = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join(".");
  const { policy } = fakeDevice().porthole;
  const inEight = fc.integer({ min: 8 << 24, max: (9 << 24) - 1 });
  const property = fc.property(inEight, fc.integer({ min: 8, max: 32 }), fc.nat(23), (address, bits, flipped) => {
    const network = address - (address % 2 ** (32 - bits));
    policy.setAllowlist(`${dotted(network)}/${bits}`);
    return policy.check(dotted(address ^ (1 << flipped))).allowed === flipped < 32 - bits;
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test("a list is read as people write it, and stored plainly", () => {
  const { nvs } = fakeDevice({ allow: "\ufeff a.test;\r\n b.test ,, c.test\t" });
  assert.is(nvs.get("app", "http_allowlist"), "a.test,b.test,c.test");
});

test("a missing or empty list allows nothing", () => {
  const { porthole, nvs } = fakeDevice({ allow: "" });
  assertHas(porthole.policy.check("a.test"), { allowed: false, reason: /allows nothing/ });
  nvs.remove("app", "http_allowlist");
  assertHas(porthole.policy.check("a.test"), { allowed: false, reason: /allows nothing/ });
});

test("a refusal names the entry that came close", () => {
  assertHas(check("a.test:443", "a.test:81"), {
    reason: 'a.test:81 is not allowed by the allowlist. It has only "a.test:443".',
  });
});

test("a bad entry is named with a better spelling, and the old list stays", () => {
  const table = [
    ["api.*.example.com", /\*\.example\.com/],
    ["*example.com", /"\*\.example\.com"/],
    ["10.0.0.1/8", /10\.0\.0\.0\/8/],
    ["10.0.0.0/33", /0 to 32/],
    ["a.test:0", /1 to 65535/],
    ["a.test:70000", /1 to 65535/],
    ["a.test:", /1 to 65535/],
    ["a.test/v1", /https:\/\/a\.test\/v1/],
    ["bücher.test", /xn--/],
    ["*.10.0.0.1", /Write 10\.0\.0\.1/],
    ["ftp://a.test/", /https/],
    ["https://a.test/?q", /https/],
    ["https://u@a.test/", /./],
    ["192.168.1", /192\.168\.0\.1/],
    ["a..test", /./],
    ["=", /./],
  ];
  const { porthole, nvs } = fakeDevice();
  for (const [entry, hint] of table) {
    const named = (error) =>
      error.code === "InvalidPolicy" && error.message.includes(`"${entry}"`) && hint.test(error.hint);
    assert.throws(() => porthole.setAllowlist(`b.test, ${entry}`), named, entry);
  }
  assert.is(nvs.get("app", "http_allowlist"), "a.test");
});

test("320 characters are stored and 321 are refused", () => {
  const { porthole, nvs } = fakeDevice({ allow: LONGEST.replaceAll(",", ", ") });
  assert.throws(() => porthole.setAllowlist(`${LONGEST}s`), /321 characters; the most is 320/);
  assert.equal([LONGEST.length, nvs.get("app", "http_allowlist")], [320, LONGEST]);
});

test("a stored list that is too long or not a string allows nothing, and says why", () => {
  const { porthole, nvs } = fakeDevice();
  nvs.set("app", "http_allowlist", `a.test,${LONGEST}`);
  assertHas(porthole.policy.check("a.test"), { allowed: false, reason: /327 characters/ });
  nvs.setTyped("app", "http_allowlist", "u8", 1);
  assertHas(porthole.policy.check("a.test"), { allowed: false, reason: /cannot be read.*TYPE_MISMATCH/ });
});

test("a bad stored entry is reported and allows nothing, while the others hold", () => {
  const { porthole, nvs } = fakeDevice();
  nvs.set("app", "http_allowlist", "api.*.b.test,a.test");
  assertHas(porthole.policy.check("a.test"), { allowed: true });
  assertHas(porthole.policy.check("api.x.b.test"), { allowed: false, reason: /Bad entry "api\.\*\.b\.test"/ });
});

test("a full or failing NVS keeps the old list", () => {
  for (const [fault, code] of [
    [{ entries: 5 }, "NoSpace"],
    [{ failWrites: true }, "StorageFailed"],
  ]) {
    const { porthole, nvs } = fakeDevice();
    Object.assign(nvs, fault);
    assert.throws(
      () => porthole.setAllowlist(LONGEST),
      (error) => error.code === code,
    );
    assertHas(porthole.policy.check("a.test"), { allowed: true });
  }
});

test("an app may choose another namespace, within NVS's fifteen characters", () => {
  const { ports, nvs } = fakeDevice();
  new Porthole({ ports, namespace: "agent" }).setAllowlist("b.test");
  assert.equal([nvs.get("app", "http_allowlist"), nvs.get("agent", "http_allowlist")], ["a.test", "b.test"]);
  assert.throws(() => new Porthole({ ports, namespace: "n".repeat(16) }).setAllowlist("b.test"), /TOO_LONG/);
});

test("a change in NVS counts from the next request on", async () => {
  const device = fakeDevice({ serve: () => reply("ok"), allow: "b.test" });
  assertHas(await device.request(), { code: "DomainNotAllowed" });
  device.nvs.set("app", "http_allowlist", "a.test");
  assertHas(await device.request(), { body: "ok" });
});

test("a list that another tool changes holds from the next request, whether it is short or long", async () => {
  const device = fakeDevice({ serve: () => reply("") });
  const long = Array.from({ length: 12 }, (_, at) => `h${at}.test`).join();
  const codeWith = async (allowed, blocked, host = "a.test") => {
    device.nvs.set("app", "http_allowlist", allowed);
    device.nvs.set("app", "http_blocklist", blocked);
    return (await device.request({ url: `http://${host}/` })).code;
  };
  for (const blocked of ["b.test", `${long},b.test`]) {
    assert.is(await codeWith("a.test,b.test", blocked), undefined);
    assert.is(await codeWith("a.test,b.test", blocked, "b.test"), "DomainNotAllowed");
    assert.is(await codeWith("b.test", blocked), "DomainNotAllowed");
    assert.is(await codeWith("a.test", `${blocked},a.test`), "DomainNotAllowed");
  }
});

test.run();
