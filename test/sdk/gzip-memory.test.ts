import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";

/** What the budget is charged for a decoder. */
const SYSTEM_BYTES = 35840;

test("its manifest alone gives an app the inflate port, which gives back the memory it takes", async () => {
  const manifest = join(__dirname, "gzip-app/manifest.json");
  const { binary, warnings } = await buildApp({ manifest, creation: ESP32_CREATION });
  const { lines, abort } = await runMcsim(binary, { until: (line) => line.startsWith("="), timeoutMs: 60_000 });
  assert.equal({ warnings, abort }, { warnings: [], abort: undefined });
  const figures = lines.at(-1).slice(1);
  console.log(figures);
  const { gzip, hasSha256 } = JSON.parse(figures);
  assert.ok(gzip.system > 32768 && gzip.system <= SYSTEM_BYTES && gzip.left <= 0, figures);
  assert.not.ok(hasSha256, "a port whose manifest is not included");
});

test.run();
