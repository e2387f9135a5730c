import { test } from "uvu";
import * as assert from "uvu/assert";
import { SinkStage } from "../../../modules/base/stage";
import { parseUrl } from "../../../modules/base/url/url";
import { defineTool } from "../../../modules/groups/define-tool";
import { bytesOf, reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { pumpThrough } from "../../support/stages";

const BODY_BYTES = 20480;
const READ_BYTES = 1024;

/** A tool with a reader, on a reply whose body has all come at once. `turns` has the bytes that it got in each. */
function reading({ cost = undefined, before = [], onTurn = () => {} } = {}) {
  const device = fakeDevice({ serve: () => reply("x".repeat(BODY_BYTES)), limits: { readBytes: READ_BYTES } });
  const turns = [0];
  const write = ({ length }) => {
    if (turns[turns.length - 1] === 0) device.clock.at(0, () => (turns.push(0), onTurn(device)));
    turns[turns.length - 1] += length;
    return true;
  };
  const received = () => turns.reduce((sum, bytes) => sum + bytes);
  async function run(_input, { call }) {
    const request = { url: parseUrl("http://a.test/"), method: "GET", headers: [] };
    await device.porthole.client.fetch(call, request, { receive: () => [...before, new SinkStage({ write }, cost)] });
    return { received: received() };
  }
  device.porthole.addTool(defineTool({ builtIn: true, name: "read", description: "Reads slowly.", run }));
  return { device, turns, received };
}

/** Gives each byte `times` times, as a decoder of gzip might. */
function expanding(times) {
  let [piece, left] = [undefined, 0];
  const step = (input, output) => {
    if (!left && (piece = input.take())) left = times;
    if (!left) return "input";
    left--;
    output.bytes = piece;
    return "room";
  };
  return { step };
}

for (const times of [1, 20]) {
  test(`a reader gets a body that grows ${times}-fold whole, about one read's worth in each turn`, async () => {
    const { device, turns } = reading({ before: [expanding(times)] });
    assertHas(await device.call("read", {}), { received: times * BODY_BYTES });
    assert.ok(Math.max(...turns) < 1.1 * READ_BYTES, `${turns}`);
    assert.ok(turns.length <= 4 + (times * BODY_BYTES) / READ_BYTES, `${turns}`);
    device.assertReleased();
  });
}

test("a stage that only copies gets many reads in one turn", async () => {
  const { device, turns } = reading({ cost: 1 });
  await device.call("read", {});
  assert.ok(turns[0] > 10 * READ_BYTES, `${turns}`);
});

test("a call that is cancelled between two turns reads no more, and leaves no timer", async () => {
  const { device, turns, received } = reading({ onTurn: ({ porthole }) => porthole.registry.cancel() });
  assertHas(await device.call("read", {}), { code: "Cancelled" });
  assert.is(received(), turns[0]);
  assert.ok(received() < BODY_BYTES / 4);
  device.assertReleased();
});

test("a reader's slices are cut between characters", async () => {
  const slices = [];
  await pumpThrough([bytesOf("a😀é日".repeat(9))], [new SinkStage({ write: (it) => slices.push(textOf(it)) > 0 })], 1);
  assert.ok(slices.length > 9);
  assert.is(slices.join(""), "a😀é日".repeat(9));
});

test.run();
