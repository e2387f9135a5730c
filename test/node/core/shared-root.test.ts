// On Node alone, because a preloaded XS has a frozen `Math`. test/sdk/shared-device.test.ts has the real case.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf, trickle } from "../../support/bytes";
import { fakeDevice } from "../../support/fake-device";

test("hosts that share a files root and their random numbers each save their own bytes", async () => {
  const serve = ({ target }, peer) => trickle(peer, reply(target.repeat(1000)), 5);
  const first = fakeDevice({ serve });
  const second = fakeDevice({ serve, ports: { files: first.files } });
  const { random } = Math;
  const saves = [];
  try {
    for (const [device, name] of [
      [first, "a"],
      [second, "b"],
    ]) {
      let count = 0;
      Math.random = () => 1 / (3 + count++);
      saves.push(device.start({ url: `http://a.test/${name}`, save_path: name }));
      await device.clock.advance(7);
    }
  } finally {
    Math.random = random;
  }
  await first.clock.run(saves[0]);
  await second.clock.run(saves[1]);
  assert.equal(
    first.files.paths().map((path) => textOf(first.files.bytes(path))),
    ["/a".repeat(1000), "/b".repeat(1000)],
  );
});

test.run();
