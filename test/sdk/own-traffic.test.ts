// The interface for apps in mcsim, with the memory that an ESP32-C3's manifest gives.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { sourcePath } from "../../simulator/engines/sources";
import { APIS } from "../modules/providers/streams";
import { patternBytes, reply, textOf } from "../support/bytes";
import { loopbackServer } from "../support/loopback";
import { furnishFor } from "./support/furnish";

const EVENTS = { "Content-Type": "text/event-stream" };
const EVENT_COUNT = 500;
const LARGE_BYTES = 300_000;
let echoedBytes = 0;

function echo({ tools, model }) {
  const output = [{ id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text: "Hi" }] }];
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  const text = JSON.stringify({ id: "resp_1", object: "response", model, output, tools, usage }, null, 3);
  echoedBytes = text.length;
  return text;
}

function serve({ target, body }) {
  const [, page, index] = target.split("/");
  if (page === "large") return reply(patternBytes(LARGE_BYTES));
  if (page === "count") return reply(String(body.length));
  if (page === "reply") return reply(APIS[index].stream, EVENTS);
  if (page === "history") return reply(String(Object.values(JSON.parse(textOf(body)))[0].length));
  if (page === "responses") return reply(echo(JSON.parse(textOf(body))));
  const events = Array.from({ length: EVENT_COUNT }, (_, id) => `id: ${id}\ndata: ${"é".repeat(100)}\n\n`);
  return reply(events.join(""), EVENTS);
}

test("tools, streams both ways, each API's reply and a Responses echo all fit, and leave nothing held", async () => {
  const { binary, warnings } = await buildApp({ manifest: join(__dirname, "own-traffic-app/manifest.json") });
  const server = await loopbackServer(serve);
  const furnish = furnishFor(server);
  const { lines, abort } = await runMcsim(binary, { furnish, until: (line) => line === "done", timeoutMs: 120_000 });
  server.close();
  const { platforms } = JSON.parse(readFileSync(sourcePath("hosts/moddable/desktop/esp32c3.json"), "utf8"));
  const results = lines.filter((line) => line.startsWith("=")).map((line) => JSON.parse(line.slice(1)));
  assert.equal(
    {
      warnings,
      abort,
      ...Object.fromEntries(results),
    },
    {
      warnings: [],
      abort: undefined,
      memory: { budget: platforms["..."].config.portholeMemoryBytes, isHeapSmall: true },
      tool: { size: LARGE_BYTES, deep: [[[1]]], sent: LARGE_BYTES },
      upload: 200_000,
      events: { count: EVENT_COUNT, status: 200 },
      replies: [4, 7, 3, 3],
      echoes: 20,
      held: 0,
    },
  );
  assert.ok(echoedBytes > 10_000, `the echo had ${echoedBytes} bytes`);
});

test.run();
