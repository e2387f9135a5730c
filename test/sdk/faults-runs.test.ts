// XS spends a slot on each piece of a split or replaced string, and a server or a model chooses how many there are.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { boot } from "../shim/device";
import { redirect, reply } from "../support/bytes";
import { loopbackServer } from "../support/loopback";

const UNITS = ["\\", "/", "a/", "/%252e", "%2f", "%5c", ";", ";/", "\t", "a\t", "\x01", "a ", "?", "."];

test("no run of characters in a Location fills an ESP32's heap, under entries that have a path", async () => {
  let location;
  const server = await loopbackServer(({ target }) => (target === "/v1/" ? redirect(302, location) : reply("")));
  const device = await boot(startModdableEngine, { app: { allow: server.url("/v1/") } });
  try {
    await device.send(`"command":"blocklist","set":"${server.url("/v1/private/")}"`);
    for (const unit of UNITS) {
      location = `/v1/x${unit.repeat(4080 / unit.length)}`;
      const fail = (error) => assert.unreachable(`${JSON.stringify(unit)}: ${error}`);
      const result = await device.request({ url: server.url("/v1/"), timeout_ms: 60_000 }).catch(fail);
      assert.ok(result.status && result.code !== "InternalError", JSON.stringify(result));
    }
  } finally {
    server.close();
    await device.stop();
  }
});

test("a form of nothing but spaces does not fill an ESP32's heap", async () => {
  const server = await loopbackServer(({ body }) => reply(`${body.length}`));
  const device = await boot(startModdableEngine);
  try {
    const input = { url: server.url(), method: "POST", form: { a: " ".repeat(3000) } };
    assert.is((await device.send(`"tool":"web_fetch","input":${JSON.stringify(input)}`)).body, "3002");
  } finally {
    server.close();
    await device.stop();
  }
});

test.run();
