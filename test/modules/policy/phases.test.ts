import { test } from "uvu";
import * as assert from "uvu/assert";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const allowlist = (...allowed_hosts) => ({ network_mode: "allowlist", allowed_hosts });
const denylist = (...denied_hosts) => ({ network_mode: "denylist", denied_hosts });
const run = (policy) => ({ run_network_policy: policy });

function configured(spec) {
  const { policy } = fakeDevice({ allow: "a.test, b.test, 8.8.8.8" }).porthole;
  policy.phases.configure(spec);
  return policy;
}

test("each mode adds its restriction, within the ceiling", () => {
  const table = [
    ["public", "a.test", true, "allowlist", "a.test"],
    ["public", "c.test", false, "allowlist"],
    ["no-network", "a.test", false, "run phase (task)"],
    [{ network_mode: "no-network" }, "a.test", false, "run phase (task)"],
    [allowlist(), "a.test", false, "run phase (task)"],
    [allowlist("a.test"), "a.test", true, "run phase (task)", "a.test"],
    [allowlist("a.test"), "x.a.test", false, "run phase (task)"],
    [allowlist("c.test"), "c.test", false, "allowlist"],
    [allowlist("*.test"), "b.test", true, "run phase (task)", "*.test"],
    [allowlist("8.8.0.0/16"), "8.8.8.8", true, "run phase (task)", "8.8.0.0/16"],
    [allowlist({ host: "a.test", port: 443 }), "https://a.test/", true, "run phase (task)", "a.test:443"],
    [allowlist("a.test:443"), "http://a.test/", false, "run phase (task)"],
    [denylist({ host: "a.test" }), "a.test", false, "run phase (task)", "a.test"],
    [denylist("a.test"), "b.test", true, "allowlist", "b.test"],
  ];
  for (const [mode, target, allowed, layer, entry] of table) {
    assertHas(configured({ task: run(mode) }).check(target), { allowed, layer, entry }, JSON.stringify(mode));
  }
});

test("each phase comes from the first of override, task and recipe that sets it", () => {
  const policy = configured({
    override: { ...run("public"), baseline_network_policy: null },
    task: { ...run("no-network"), baseline_network_policy: "no-network" },
    recipe: { baseline_network_policy: "public", evaluation_network_policy: denylist("a.test") },
  });
  const deciders = ["run", "baseline", "evaluation"].map(
    (phase) => (policy.phases.set(phase), policy.check("a.test").layer),
  );
  assert.equal(deciders, ["allowlist", "baseline phase (task)", "evaluation phase (recipe)"]);
});

test("bad phase policy is refused when it is loaded, outranked or not, and the old one stays", () => {
  const table = [
    [run("offline"), /unknown network_mode "offline"/, /no-network/],
    [run({ allowed_hosts: [] }), /has no network_mode/, /allowlist/],
    [run("allowlist"), /allowed_hosts is not a list/, /example/],
    [run({ ...allowlist(), denied_hosts: [] }), /unknown key "denied_hosts"/, /allowed_hosts/],
    [{ run: "public" }, /unknown key "run"/, /run_network_policy/],
    [run(allowlist("https://a.test/v1")), /no scheme or path/, /Write "a\.test"/],
    [run(denylist("a.test/1")), /no scheme or path/, /Write "a\.test"/],
    [run(denylist("cafe.de/1")), /no scheme or path/, /Write "cafe\.de"/],
    [run(allowlist({ host: "a.test", port: 0 })), /"a\.test:0"/, /1 to 65535/],
    [run(allowlist({ host: "a.test", port: 70000 })), /70000/, /1 to 65535/],
    [run(allowlist({ name: "a.test" })), /unknown key "name"/, /host, port/],
    [run(allowlist("api.*.a.test")), /api\.\*/, /"\*\.a\.test"/],
  ];
  const policy = configured({ task: run("no-network") });
  for (const [recipe, message, hint] of table) {
    const named = (error) => error.code === "InvalidPolicy" && message.test(error.message) && hint.test(error.hint);
    assert.throws(() => policy.phases.configure({ override: run("public"), recipe }), named, String(message));
  }
  assert.throws(() => policy.phases.set("eval"), /"eval" is not a phase/);
  assert.is(policy.check("a.test").allowed, false);
});

test("running under a phase restores the previous one however it ends", async () => {
  const { phases } = configured({});
  assert.is(
    await phases.during("baseline", async () => (await phases.during("evaluation", () => 0), phases.current)),
    "baseline",
  );
  for (const action of [() => assert.unreachable("no"), () => Promise.reject(new Error("no"))]) {
    assert.is(await phases.during("evaluation", action).catch((error) => error.message), "no");
    assert.is(phases.current, "run");
  }
});

test("overlapping phases that end out of order leave none behind", async () => {
  const { phases } = configured({});
  const ends = [];
  const both = ["baseline", "evaluation"].map((phase) =>
    phases.during(phase, () => new Promise((end) => ends.push(end))),
  );
  ends[0]();
  await both[0];
  assert.is(phases.current, "evaluation");
  ends[1]();
  await both[1];
  assert.is(phases.current, "run");
});

const NARROWINGS = {
  "a new allowlist": (policy) => policy.setAllowlist("b.test"),
  "a blocked address": (policy) => policy.setBlocklist("93.184.0.0/16"),
  "a layer": (policy) => policy.device.set({ blocked: ["a.test"] }),
  "a phase": (policy) => policy.phases.configure({ override: run("no-network") }),
};

for (const [name, narrow] of Object.entries(NARROWINGS)) {
  test(`${name} stops a transfer and a queued call that it forbids`, async () => {
    const device = fakeDevice({ serve: () => "HTTP/1.1 200 OK\r\n\r\npart", limits: { activeCalls: 1 } });
    device.clock.at(50, () => narrow(device.porthole.policy));
    const results = await device.clock.run(Promise.all([device.start({ save_path: "f" }), device.start()]));
    for (const result of results) assertHas(result, { code: /NotAllowed/, retryable: false });
    assert.equal([device.clock.time, device.sockets.length, device.files.paths()], [50, 1, []]);
    device.assertReleased();
  });

  test(`${name} that comes during the lookup stops the call before it dials`, async () => {
    const device = fakeDevice({ dns: { "a.test": () => (narrow(device.porthole.policy), ["93.184.215.14"]) } });
    assertHas(await device.request(), { code: /NotAllowed/ });
    assert.equal(device.sockets, []);
  });
}

test("a narrowing spares a transfer that it still allows, and stops its later hop", async () => {
  const serve = (_, peer) => peer.after(100, () => peer.send(redirect(302, "http://b.test/")));
  const device = fakeDevice({ serve, allow: "a.test, b.test" });
  device.clock.at(50, () => device.porthole.setAllowlist("a.test"));
  assertHas(await device.request(), { code: "DomainNotAllowed", error: /^b\.test/, status: 302 });
});

test("a change in NVS while a call waits its turn counts for that call", async () => {
  const device = fakeDevice({
    serve: (_, peer) => peer.after(100, () => peer.send(reply())),
    limits: { activeCalls: 1 },
  });
  device.clock.at(50, () => device.nvs.set("app", "http_allowlist", "b.test"));
  const results = await device.clock.run(Promise.all([device.start(), device.start()]));
  assert.equal([results[1].code, device.lookups.length], ["DomainNotAllowed", 1]);
});

test.run();
