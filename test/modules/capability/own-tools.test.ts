// Tools that use the gate and the call directly, as the built-in ones do, and misuse them.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseUrl } from "../../../modules/base/url/url";
import { defineTool } from "../../../modules/groups/define-tool";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const ALLOWED = { name: "a.test", port: 80 };

function withTool(run, definition = {}, options?) {
  const device = fakeDevice({ serve: () => reply("ok"), ...options });
  const start = (_input, { porthole, call }) => run(porthole.client.gate, call);
  device.porthole.addTool(defineTool({ builtIn: true, name: "mine", run: start, ...definition }));
  return device;
}

const ignoring = async (attempt) => {
  try {
    await attempt();
  } catch {
    // The tool carries on.
  }
};

test("a tool that writes does not run without approval, however it is defined", async () => {
  let runs = 0;
  const device = withTool(() => ({ runs: ++runs }), { writes: true }, { approve: () => false });
  assertHas(await device.call("mine", {}), { code: "NotApproved" });
  assert.is(runs, 0);
});

test("a tool that carries on after a refusal gets no lookup and no connection", async () => {
  const refusals = [
    (gate, call) => gate.admit(call, parseUrl("http://203.0.113.9/")),
    (gate, call) => gate.admit(call, parseUrl("http://b.test/")),
    (gate, call) => gate.admit(call, parseUrl("http://private.a.test/")).resolve(),
  ];
  for (const refused of refusals) {
    async function run(gate, call) {
      const earlier = gate.admit(call, ALLOWED);
      await ignoring(() => refused(gate, call));
      return (await earlier.resolve()).connect();
    }
    const device = withTool(run, {}, { dns: { "private.a.test": ["10.0.0.1"] } });
    assertHas(await device.call("mine", {}), { code: "InternalError", error: /No address has been approved/ });
    assert.equal([device.sockets, device.lookups.filter((name) => name !== "private.a.test")], [[], []]);
  }
});

test("a route is void once its call has asked for another, or has ended", async () => {
  let route;
  const device = withTool(async (gate, call) => {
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
  const run = (_gate, call) => (call.hold({ close: () => closed.push(call) }), new Promise(() => {}));
  const device = withTool(run, { timeoutMs: 500 });
  assertHas(await device.call("mine", {}), { code: "Timeout", error: /500 ms/ });
  assert.is(device.clock.time, 600);
  device.clock.at(5, () => device.porthole.close());
  assertHas(await device.call("mine", {}), { code: "Cancelled" });
  closed[0].hold({ close: () => closed.push("late") });
  assert.is(closed.length, 3);
  device.assertReleased();
});

test.run();
