import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { reply } from "../support/bytes";
import { loopbackServer } from "../support/loopback";
import { json } from "../support/services";
import { furnishFor } from "./support/furnish";

const text = (body) => reply(body, { "Content-Type": "text/plain" });
const PAGES = {
  "/long": () => text("twelve bytes".repeat(6000)),
  "/quotes": () => text('"\\'.repeat(35_000)),
  "/controls": () => text("\x01".repeat(70_000)),
  "/values": () => json(Array(9000).fill(["\\"])),
};

test("on a stock ESP32's heap, neither the largest results nor the largest inputs abort `execute`", async () => {
  const manifest = join(__dirname, "providers-app/manifest.json");
  const { binary, warnings } = await buildApp({ manifest, creation: ESP32_CREATION });
  const server = await loopbackServer(({ target }) => PAGES[target]());
  const furnish = furnishFor(server);
  const { lines, abort } = await runMcsim(binary, { furnish, until: (line) => line === "done", timeoutMs: 120_000 });
  server.close();
  const runs = lines.filter((line) => line.startsWith("=")).map((line) => JSON.parse(line.slice(1)));
  assert.equal(
    { warnings, abort, ...Object.fromEntries(runs.map((run) => [run.name, run.code ?? run.truncated])) },
    {
      warnings: [],
      abort: undefined,
      long: true,
      quotes: true,
      controls: "NoSpace",
      page: true,
      values: true,
      "long text": "InvalidInput",
      "long value": "InvalidInput",
      deep: "InvalidInput",
    },
    lines.join("\n"),
  );
});

test.run();
