import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool } from "../../../modules/groups/define-tool";
import { parseUrl } from "../../../modules/base/url/url";
import { TURN_MS } from "../../../modules/call/turns";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const BODY_BYTES = 20480;

/** A tool whose sink takes `msPerByte`, on a reply whose body has all come at once. */
function slowReader({ isSlow = true, msPerByte = 1 / 256, onTurn = () => {} }) {
  let busyMs = 0;
  const wire = reply("x".repeat(BODY_BYTES));
  const serve = (_, peer) => [wire.slice(0, -BODY_BYTES), wire.slice(-BODY_BYTES)].forEach(peer.send);
  const device = fakeDevice({ serve, ports: { ticks: () => busyMs } });
  const turns = [0];
  let received = 0;
  const write = ({ length }) => {
    if (turns[turns.length - 1] === 0) device.clock.at(0, () => (turns.push(0), onTurn(device)));
    turns[turns.length - 1] += length * msPerByte;
    busyMs += length * msPerByte;
    received += length;
    return true;
  };
  async function run(_input, { call }) {
    const request = { url: parseUrl("http://a.test/"), method: "GET", headers: [] };
    await device.porthole.client.fetch(call, request, { receive: () => ({ isSlow, write }) });
    return { received };
  }
  device.porthole.addTool(defineTool({ name: "read", description: "Reads slowly.", run }));
  return { device, turns, received: () => received };
}

for (const msPerByte of [1 / 256, 1 / 16]) {
  test(`a sink that takes ${msPerByte} ms a byte gets the whole body, in turns of under twice TURN_MS`, async () => {
    const { device, turns } = slowReader({ msPerByte });
    assertHas(await device.call("read", {}), { received: BODY_BYTES });
    assert.ok(Math.max(...turns) < 2 * TURN_MS, `${turns}`);
    assert.ok(turns.length <= 2 + (BODY_BYTES * msPerByte) / TURN_MS, `${turns}`);
    device.assertReleased();
  });
}

test("a sink that is not slow gets all that has come in one turn", async () => {
  const { device, turns } = slowReader({ isSlow: false });
  await device.call("read", {});
  assert.is(turns[0], BODY_BYTES / 256);
});

test("a call that is cancelled between two turns reads no more, and leaves no timer", async () => {
  const { device, turns, received } = slowReader({ onTurn: ({ porthole }) => porthole.registry.cancel() });
  assertHas(await device.call("read", {}), { code: "Cancelled" });
  assert.is(received(), turns[0] * 256);
  assert.ok(received() < BODY_BYTES / 4);
  device.assertReleased();
});

test.run();
