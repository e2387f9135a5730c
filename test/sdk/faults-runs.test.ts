// XS spends a slot on each piece of a split or replaced string, and a server or a model chooses how many there are.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { boot } from "../shim/device";
import { redirect, reply } from "../support/bytes";
import { loopbackServer } from "../support/loopback";
import { WORKLOADS } from "../support/workloads";

const UNITS = ["\\", "/", "a/", "/%252e", "%2f", "%5c", ";", ";/", "\t", "a\t", "\x01", "a ", "?", "."];
/** The simulator's TCP is slow, and a reader's heap is flat long before this. */
const MAX_RESPONSE_BYTES = 70_000;

const CALLS = [
  ...UNITS.map((unit) => [
    `a Location of ${JSON.stringify(unit)}`,
    { response: redirect(302, `/v1/x${unit.repeat(4080 / unit.length)}`) },
  ]),
  ["a form of spaces", { tool: "web_fetch", input: { method: "POST", form: { a: " ".repeat(3000) } } }],
  ...Object.entries(WORKLOADS).map(([name, { most, call }]) => [name, call(most)]),
];

test("no costly input aborts a stock ESP32, under entries that have a path", async () => {
  let responses;
  const server = await loopbackServer(() => responses.shift() ?? reply(""));
  const origin = server.url("");
  const device = await boot(startModdableEngine, { app: { allow: `${origin}/v1/,${origin}/robots.txt` } });
  try {
    await device.send(`"command":"blocklist","set":"${origin}/v1/private/"`);
    for (const [name, { tool = "http_request", input, response = reply("") }] of CALLS) {
      if (response.length > MAX_RESPONSE_BYTES) continue;
      responses = [response];
      const text = JSON.stringify({ url: "http://a.test/v1/", timeout_ms: 60_000, ...input });
      const sent = device.send(`"tool":"${tool}","input":${text.replace("http://a.test", origin)}`);
      const result = await sent.catch((error) => assert.unreachable(`${name}: ${error}`));
      assert.ok(result.status || result.code === "InvalidInput", `${name}: ${result.error}`);
      assert.is.not(result.code, "InternalError", name);
    }
  } finally {
    server.close();
    await device.stop();
  }
});

test.run();
