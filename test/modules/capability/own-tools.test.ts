// Tools of an app's own, which may do anything.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseUrl } from "../../../modules/base/url/url";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const ALLOWED = { name: "a.test", port: 80 };

function withTool(run, input = {}, options?) {
  const device = fakeDevice({ serve: () => reply("ok"), ...options });
  const tools = [{ name: "mine", permission: "autonomous", input: { type: "object", ...input }, run }];
  device.porthole.registry.register({ name: "mine", tools }, device.porthole);
  return device;
}

const ignoring = async (attempt) => {
  try {
    await attempt();
  } catch {
    // The tool carries on.
  }
};

test("a tool written for version 0.1 gets its objects, and reaches the network through the gate and the client", async () => {
  const properties = {
    map: { type: "object", additionalProperties: { type: "integer" } },
    any: { type: "string", read: (value) => value },
  };
  async function run({ gate, client }, input, call) {
    call.setDeadline(1000);
    gate.admit(call, ALLOWED);
    const { length } = await gate.resolve(call);
    const connection = call.hold(gate.connect(call));
    await call.wait("the port", (onWritable, onError) => connection.listen({ onWritable, onError }));
    const request = { url: parseUrl("http://a.test/"), method: "GET", headers: [] };
    const { head } = await client.fetch(call, request, { headers: ["content-length"], receive() {} });
    return { map: { ...input.map }, any: input.any, length, said: head.chosen["content-length"] };
  }
  const device = withTool(run, { properties });
  const result = await device.call("mine", '{"map": {"a": "1"}, "any": {"id": 1873456789012345671, "b": [true]}}');
  assert.equal(result, { map: { a: 1 }, any: { id: "1873456789012345671", b: [true] }, length: 1, said: "2" });
  device.assertReleased();
});

test("a tool that carries on after a refusal gets no lookup and no connection", async () => {
  const refusals = [
    ({ gate }, call) => gate.admit(call, parseUrl("http://203.0.113.9/")),
    ({ gate }, call) => gate.admit(call, parseUrl("http://b.test/")),
    ({ gate }, call) => (gate.admit(call, parseUrl("http://private.a.test/")), gate.resolve(call)),
  ];
  for (const refused of refusals) {
    async function run(porthole, _input, call) {
      await ignoring(() => refused(porthole, call));
      await ignoring(() => porthole.gate.resolve(call));
      return porthole.gate.connect(call);
    }
    const device = withTool(run, {}, { dns: { "private.a.test": ["10.0.0.1"] } });
    assertHas(await device.call("mine", {}), { code: "InternalError", error: /No address has been approved/ });
    assert.equal([device.sockets, device.lookups.includes("b.test")], [[], false]);
  }
});

test("a route is void once its call has asked for another, or has ended", async () => {
  let route;
  const device = withTool(async ({ client: { gate } }, _input, call) => {
    const first = await gate.admit(call, ALLOWED).resolve();
    route = await gate.admit(call, ALLOWED).resolve();
    assert.throws(() => first.connect(), /No address/);
    return { done: true };
  });
  assertHas(await device.call("mine", {}), { done: true });
  assert.throws(() => route.connect(), /cancelled/);
  assert.equal(device.sockets, []);
});

test("a tool that awaits its own promise ends at its deadline, or when Porthole is closed", async () => {
  const closed = [];
  const run = (_host, _input, call) => (call.hold({ close: () => closed.push(call) }), new Promise(() => {}));
  const device = withTool(run, { properties: { timeout_ms: { type: "integer" } } });
  assertHas(await device.call("mine", { timeout_ms: 500 }), { code: "Timeout", error: /500 ms/ });
  assert.is(device.clock.time, 600);
  device.clock.at(5, () => device.porthole.close());
  assertHas(await device.call("mine", {}), { code: "Cancelled" });
  closed[0].hold({ close: () => closed.push("late") });
  assert.is(closed.length, 3);
  device.assertReleased();
});

test.run();
