import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { describePolicy } from "../../../modules/notice/describe";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

function stack(allow, ...specs) {
  const device = fakeDevice({ allow, serve: () => reply("ok") });
  const { policy } = device.porthole;
  const layer = specs.reduce(
    (parent, spec, index) => parent.child(["agent", "session", "turn"][index], spec),
    policy.device,
  );
  return { device, policy, layer, check: (target) => policy.check(target, layer) };
}

test("allowed entries narrow and blocked ones add up", () => {
  const agent = { allowed: ["api.github.com"], blocked: ["evil.com"] };
  const { policy, layer } = stack("*", agent, { blocked: ["malware.github.com"] });
  policy.device.set({ allowed: ["*.github.com", "*.openai.com"] });
  assertHas(describePolicy(policy, layer), {
    allowed: ["api.github.com"],
    blocked: ["evil.com", "malware.github.com"],
    dropped: [],
  });
});

// The allowlist, the layers, a target, and the verdict with the level and entry that gave it.
const DECISIONS = [
  ["a.test", [{ allowed: ["a.test"] }], "a.test", true, "agent layer", "a.test"],
  ["a.test", [{ allowed: ["a.test"] }], "x.a.test", false, "agent layer", undefined],
  ["a.test", [{ allowed: ["*.a.test"] }], "x.a.test", true, "agent layer", "*.a.test"],
  ["a.test", [{ allowed: [] }, {}], "x.a.test", true, "allowlist", "a.test"],
  ["a.test", [{ allowed: ["b.test"] }], "b.test", false, "allowlist", undefined],
  ["a.test", [{ allowed: ["b.test"] }], "a.test", false, "agent layer", undefined],
  ["a.test", [{ allowed: ["b.test"] }, { allowed: ["a.test"] }], "a.test", false, "agent layer", undefined],
  ["=a.test", [{ allowed: ["*.a.test"] }], "a.test", false, "agent layer", undefined],
  ["a.test:443", [{ allowed: ["a.test"] }], "https://a.test/", false, "agent layer", undefined],
  ["a.test:443", [{ allowed: ["https://a.test/v1"] }], "https://a.test/v1/x", true, "agent layer", "https://a.test/v1"],
  ["8.8.0.0/16", [{ allowed: ["8.8.8.0/24"] }], "8.8.8.8", true, "agent layer", "8.8.8.0/24"],
  ["8.8.0.0/16", [{ allowed: ["8.0.0.0/8"] }], "8.8.8.8", false, "agent layer", undefined],
  ["*", [{ blocked: ["a.test"] }, { allowed: ["a.test"] }], "a.test", false, "agent layer", "a.test"],
  ["*", [{ blocked: ["a.test"] }], "http://A.test./", false, "agent layer", "a.test"],
  ["*", [{ blocked: ["a.test"] }], "x.a.test", true, "allowlist", "*"],
  ["*", [{ blocked: ["a.test:81"] }], "http://a.test/", true, "allowlist", "*"],
  ["*", [{ blocked: ["8.8.8.8"] }], "[64:ff9b::808:808]", false, "agent layer", "8.8.8.8"],
  ["*", [{ blocked: ["http://a.test/admin"] }], "http://a.test/administer", true, "allowlist", "*"],
  ...["/admin", "//admin/x", "/%61dmin", "/Admin", "/admin;x", "/%2e%2fadmin", "/x/..%2Fadmin"].map((path) => {
    return [
      "*",
      [{ blocked: ["http://a.test/admin"] }],
      `http://a.test${path}`,
      false,
      "agent layer",
      "http://a.test/admin",
    ];
  }),
];

test("each decision has its level and entry", () => {
  for (const [allow, specs, target, allowed, layer, entry] of DECISIONS) {
    assertHas(stack(allow, ...specs).check(target), { allowed, layer, entry, reason: new RegExp(layer) }, target);
  }
});

test("entries that the parent does not cover are reported, and come back when it does", () => {
  const { policy, layer } = stack("a.test", { allowed: ["a.test", "b.test"] });
  assertHas(describePolicy(policy, layer), {
    allowed: ["a.test"],
    dropped: [{ layer: "agent layer", entry: "b.test" }],
  });
  policy.setAllowlist("a.test, b.test");
  assertHas(describePolicy(policy, layer), { allowed: ["a.test", "b.test"], dropped: [] });
});

test("a layer can be replaced and cleared, and a bad one changes nothing", () => {
  const { layer, check } = stack("*", { allowed: ["a.test"] });
  const bad = [
    { allow: ["b.test"] },
    { allowed: "b.test" },
    { allowed: [7] },
    { allowed: ["b.test"], blocked: ["*x"] },
    null,
    [],
  ];
  for (const spec of bad)
    assert.throws(
      () => layer.set(spec),
      (error) => error.code === "InvalidPolicy",
    );
  assert.equal([check("a.test").allowed, check("b.test").allowed], [true, false]);
  layer.set({ allowed: ["b.test"] });
  assert.equal([check("a.test").allowed, check("b.test").allowed], [false, true]);
  layer.set({});
  assert.equal([check("a.test").allowed, check("b.test").allowed], [true, true]);
});

test("the context selects the layer; input cannot, and a layer from elsewhere is refused", async () => {
  const { device, layer } = stack("*", { blocked: ["a.test"] });
  assertHas(await device.request({}, { layer }), { code: "DomainNotAllowed" });
  assertHas(await device.request({ layer: "device" }, { layer }), { code: "InvalidInput" });
  for (const other of ["agent", null, stack("*").layer])
    assertHas(await device.request({}, { layer: other }), { code: "InvalidPolicy" });
  assertHas(await device.request(), { body: "ok" });
});

test("layers need not repeat the owner's word, cannot give it, and can block a resolved address", async () => {
  const resolving = async (allow, spec) => {
    const { device, layer } = stack(allow, spec);
    device.dns["a.test"] = ["10.0.0.1"];
    return (await device.request({}, { layer })).code;
  };
  assert.is(await resolving("a.test, 10.0.0.0/8", { allowed: ["a.test"] }), undefined);
  assert.is(await resolving("a.test, *", { allowed: ["a.test", "10.0.0.1"] }), "AddressNotAllowed");
  assert.is(await resolving("a.test, 10.0.0.0/8", { blocked: ["10.0.0.0/24"] }), "AddressNotAllowed");
});

test("the stored blocklist takes subdomains, and allows nothing if any of it cannot be read", () => {
  const { device, policy, check } = stack("*");
  policy.setBlocklist("a.test");
  assertHas(check("x.a.test"), { allowed: false, layer: "blocklist", entry: "a.test" });
  assertHas(check("b.test"), { allowed: true });
  for (const [type, value] of [
    ["string", "a.*.test"],
    ["string", "a.test,".repeat(50)],
    ["u8", 0],
  ]) {
    device.nvs.setTyped("app", "http_blocklist", type, value);
    assertHas(check("b.test"), { allowed: false, layer: "blocklist", reason: /http_blocklist/ });
  }
});

test("a host without IPv6 refuses to allow IPv6, and says so", () => {
  const { policy } = fakeDevice({ limits: { ipv6: false } }).porthole;
  const phase = {
    run_network_policy: { network_mode: "allowlist", allowed_hosts: [{ host: "2001:db8::1", port: 443 }] },
  };
  assert.throws(() => policy.setAllowlist("[2001:db8::1]"), /no IPv6/);
  assert.throws(() => policy.device.set({ allowed: ["2001:db8::/32"] }), /no IPv6/);
  assert.throws(() => policy.phases.configure({ task: phase }), /no IPv6/);
});

const ENTRIES = "* a.test *.a.test x.a.test b.test a.test:81 http://a.test/v1 8.8.8.8 8.8.0.0/16 10.0.0.1".split(" ");
const URLS = ["a.test/", "a.test:81/", "a.test/v1/x", "x.a.test/", "b.test/", "8.8.8.8/", "10.0.0.1/"].map(
  (it) => `http://${it}`,
);
const entries = fc.subarray(ENTRIES);
const spec = fc.record({ allowed: entries, blocked: fc.array(fc.constantFrom(...ENTRIES.slice(1)), { maxLength: 1 }) });
const specs = fc.array(spec, { maxLength: 2 });
const SEEDED = { seed: 5, numRuns: 60 };

test("adding a layer, at any depth, never allows more", () => {
  const property = fc.property(entries, specs, spec, fc.nat(2), (allow, layers, added, at) => {
    const before = stack(allow.join(), ...layers);
    const after = stack(allow.join(), ...layers.slice(0, at), added, ...layers.slice(at));
    return URLS.every((url) => before.check(url).allowed || !after.check(url).allowed);
  });
  fc.assert(property, SEEDED);
});

test("adding a phase never allows more", () => {
  const hosts = fc.subarray(ENTRIES.filter((entry) => !entry.includes("://")));
  const property = fc.property(entries, specs, hosts, fc.boolean(), (allow, layers, targets, isAllowlist) => {
    const { policy, check } = stack(allow.join(), ...layers);
    const refused = URLS.filter((url) => !check(url).allowed);
    const phase = isAllowlist
      ? { network_mode: "allowlist", allowed_hosts: targets }
      : { network_mode: "denylist", denied_hosts: targets };
    policy.phases.configure({ task: { run_network_policy: phase } });
    return refused.every((url) => !check(url).allowed);
  });
  fc.assert(property, SEEDED);
});

test("a block wins at any depth, whatever allows the host", () => {
  const property = fc.property(entries, specs, fc.nat(2), fc.constantFrom(...URLS), (allow, layers, at, url) => {
    const block = { blocked: [url.split("/")[2]] };
    return !stack(`*,${allow}`, ...layers.slice(0, at), block, ...layers.slice(at)).check(url).allowed;
  });
  fc.assert(property, SEEDED);
});

test("a socket opens just when the check said so, and a refused name is not looked up", async () => {
  const property = fc.asyncProperty(entries, specs, fc.constantFrom(...URLS), async (allow, layers, url) => {
    const { device, layer, check } = stack(allow.join(), ...layers);
    const { allowed, code } = check(url);
    assert.is((await device.request({ url }, { layer })).code, code);
    assert.is(device.sockets.length, allowed ? 1 : 0);
    if (!allowed) assert.equal(device.lookups, []);
  });
  await fc.assert(property, SEEDED);
});

test("the effective lists, used as a layer, decide as the whole policy does", () => {
  const property = fc.property(entries, specs, (allow, layers) => {
    const { policy, layer, check } = stack(allow.join(), ...layers);
    const { allowed, blocked } = describePolicy(policy, layer);
    const flat = stack(allowed.length ? allow.join() : "", { allowed, blocked });
    return URLS.every((url) => flat.check(url).allowed === check(url).allowed);
  });
  fc.assert(property, SEEDED);
});

test.run();
