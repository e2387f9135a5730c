import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool } from "../../../modules/groups/define-tool";
import { useCredentials } from "../../../modules/credentials/credentials";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { describePolicy } from "../../../modules/notice/describe";
import { policyNotice } from "../../../modules/notice/notice";
import { postJson } from "../../../modules/providers/post";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const LLM = "https://llm.test/";

/** It allows a.test, whose `/away` leads to the app's host. `fetch` gives the body or the failure's code. */
function appDevice(options = {}, hosts = "llm.test") {
  const serve = ({ target }) => (target === "/away" ? redirect(302, LLM) : reply("{}"));
  const device = fakeDevice({ serve, ...options });
  device.porthole.policy.setAppHosts(hosts);
  const start = (url = LLM, init?) =>
    device.porthole
      .fetch(url, init)
      .then((response) => response.text())
      .catch((error) => error.code);
  return Object.assign(device, { startFetch: start, fetch: (url?, init?) => device.clock.run(start(url, init)) });
}

test("the app's own requests reach its hosts and the allowlist's, and no others", async () => {
  const device = appDevice();
  for (const url of [LLM, "https://a.test/", "https://a.test/away"]) assert.is(await device.fetch(url), "{}", url);
  assert.equal(await device.clock.run(postJson(device.porthole, { url: LLM, json: {} })), {});
  assertHas(await device.request({ url: LLM }, { caller: "app" }), { status: 200 });
  assert.is(await device.fetch("https://other.test/"), "DomainNotAllowed");
  device.assertReleased();
});

test("the model reaches one by no tool, redirect or idle connection, until the allowlist has it too", async () => {
  const device = appDevice();
  const { porthole } = device;
  registerNetworkGroup(porthole);
  const run = (_, { fetch }) => fetch(LLM).then((response) => response.text());
  porthole.addTool(defineTool({ name: "own", description: "Fetches.", run }));
  await device.fetch();
  assert.ok(porthole.client.gate.pool.connection);
  for (const [tool, input] of [
    ["http_request", { url: LLM }],
    ["dns_lookup", { hostname: "llm.test" }],
    ["port_check", { host: "llm.test", port: 443 }],
    ["own", {}],
    ["http_request", { url: "https://a.test/away" }],
  ]) {
    assertHas(await device.call(tool, input), { code: "DomainNotAllowed" }, tool);
  }
  assert.equal(
    device.requests.map((it) => it.headers.host),
    ["llm.test", "a.test"],
  );
  porthole.setAllowlist("llm.test");
  assertHas(await device.call("own", {}), { result: "{}" });
});

test("the model is told the same with and without them, their credentials and their bad entries", async () => {
  const device = appDevice({}, "");
  const { porthole } = device;
  porthole.policy.device.set({ allowed: ["a.test", "llm.test"] });
  const told = async () => [policyNotice(porthole), await device.request({ url: LLM })];
  const before = await told();
  device.nvs.set("app", "http_app_hosts", "https://llm.test/v1/,bad!.test");
  const store = useCredentials(porthole);
  store.add({ host: "llm.test", secret: "made-up-key" });
  store.add({ host: "llm.test", path: "TOKEN", secret: "made-up-bot" });
  assert.equal(await told(), before);
  porthole.policy.device.set({});
  const { appHosts, problems } = describePolicy(porthole.policy);
  assert.equal(appHosts, ["https://llm.test/v1/"]);
  assert.match(problems.join(), /^http_app_hosts: Bad entry "bad!\.test"/);
  await device.fetch(`${LLM}v1/`);
  assert.is(device.requests[0].headers.authorization, "Bearer made-up-key");
});

test("the blocklist, layers and the phase hold for them", async () => {
  const device = appDevice();
  const { policy } = device.porthole;
  policy.setBlocklist("llm.test");
  assert.is(await device.fetch(), "DomainNotAllowed");
  policy.setBlocklist("");
  assert.is(await device.fetch(LLM, { layer: policy.device.child("a", { allowed: ["a.test"] }) }), "DomainNotAllowed");
  const layer = policy.device.child("llm", { allowed: ["llm.test"] });
  assert.is(await device.fetch(LLM, { layer }), "{}");
  assertHas(await device.request({ url: LLM }, { layer }), { code: "DomainNotAllowed" });
  policy.phases.configure({ task: { run_network_policy: "no-network" } });
  assert.is(await device.fetch(), "DomainNotAllowed");
});

test("a private address among them vouches for the app's requests alone", () => {
  const { policy } = appDevice({ allow: "*, nas.test" }, "nas.test, 192.168.1.9, llm.test").porthole;
  const codes = (url, address?) => ["app", "model"].map((who) => policy.check(url, undefined, address, who).code);
  assert.equal(codes("nas.test", "192.168.1.9"), [undefined, "AddressNotAllowed"]);
  assert.equal(codes("192.168.1.9"), [undefined, "AddressNotAllowed"]);
  assert.equal(codes("llm.test", "192.168.1.10"), ["AddressNotAllowed", "AddressNotAllowed"]);
});

test("the last entry of a full list counts, and taking it off stops the app's running request", async () => {
  const others = Array.from({ length: 34 }, (_, at) => `h${at}.test`).join();
  const device = appDevice({ serve() {} }, `${others},llm.test`);
  const running = device.startFetch();
  await device.clock.advance(100);
  assert.is(device.requests.length, 1);
  assert.throws(() => device.porthole.policy.setAppHosts("bad!.test"), /Bad entry/);
  device.porthole.policy.setAppHosts(others);
  assert.is(await device.clock.run(running), "DomainNotAllowed");
});

test.run();
