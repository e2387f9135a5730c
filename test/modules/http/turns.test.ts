import { test } from "uvu";
import * as assert from "uvu/assert";
import { TURN_MS } from "../../../modules/capability/call";
import { parseUrl } from "../../../modules/url/url";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const BLOCKS = 20;
const BLOCK_MS = 4;

/** A tool whose sink takes BLOCK_MS for each block, of a reply that has all come at once. */
function slowReader(isSlow, onTurn = () => {}) {
  let busyMs = 0;
  const body = "x".repeat(BLOCKS * 1024);
  const device = fakeDevice({ serve: () => reply(body), ports: { ticks: () => busyMs } });
  const turns = [0];
  let received = 0;
  const write = (bytes) => {
    if (turns[turns.length - 1] === 0) device.clock.at(0, () => (turns.push(0), onTurn(device)));
    turns[turns.length - 1] += BLOCK_MS;
    busyMs += BLOCK_MS;
    received += bytes.length;
    return true;
  };
  async function run(_, input, call) {
    const request = { url: parseUrl("http://a.test/"), method: "GET", headers: [] };
    await device.porthole.client.fetch(call, request, { receive: () => ({ isSlow, write }) });
    return { received };
  }
  const tool = { name: "read", description: "", input: { type: "object" }, run };
  device.porthole.registry.register({ name: "reading", tools: [tool] }, device.porthole);
  return { device, longestTurn: () => Math.max(...turns), received: () => received };
}

test("a slow sink gets the whole body, and other work gets a turn each TURN_MS", async () => {
  const { device, longestTurn } = slowReader(true);
  assertHas(await device.call("read", {}), { received: BLOCKS * 1024 });
  assert.is(longestTurn(), Math.ceil(TURN_MS / BLOCK_MS) * BLOCK_MS);
  device.assertReleased();
});

test("any other sink gets all that has come in one turn", async () => {
  const { device, longestTurn } = slowReader(false);
  await device.call("read", {});
  assert.ok(longestTurn() >= BLOCKS * BLOCK_MS);
});

test("a call that is cancelled between two turns reads no more, and leaves no timer", async () => {
  const { device, received } = slowReader(true, ({ porthole }) => porthole.registry.cancel());
  assertHas(await device.call("read", {}), { code: "Cancelled" });
  assert.ok(received() <= 4 * 1024);
  device.assertReleased();
});

test.run();
