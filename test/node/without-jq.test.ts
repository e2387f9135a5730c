// A file of its own, since nothing in it may load web_fetch's module.
import { test } from "uvu";
import { reply } from "../support/bytes";
import { assertHas, fakeDevice } from "../support/fake-device";

test("in a build without web_fetch, a response's filter names the manifest to include, and closes the response", async () => {
  const device = fakeDevice({ serve: () => reply("[1, 2]").subarray(0, -1) });
  const response = await device.clock.run(device.porthole.fetch("http://a.test/"));
  const failure = await response.json({ jq: "." }).catch((error) => error);
  assertHas(failure, { code: "InvalidInput", hint: /cap_web_fetch\.manifest\.json/ });
  await device.clock.advance(200);
  device.assertReleased();
});

test.run();
