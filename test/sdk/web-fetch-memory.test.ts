import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { STREAMS } from "../modules/web-fetch/streams";
import { LEAST_STACK_CREATION } from "./support/creation";

/** The test's own timers come and go. */
const SLACK_BYTES = 512;

test("on a stock ESP32's heap, a document ten times as long takes no more of it", async () => {
  const manifest = join(__dirname, "web-fetch-app/manifest.json");
  const { binary, warnings } = await buildApp({ manifest, creation: LEAST_STACK_CREATION });
  const { lines, abort, timedOut } = await runMcsim(binary, { until: (line) => line === "done", timeoutMs: 280_000 });
  const runs = lines.filter((line) => line.startsWith("=")).map((line) => JSON.parse(line.slice(1)));
  assert.equal({ warnings, abort, timedOut }, { warnings: [], abort: undefined, timedOut: false });
  for (const name in STREAMS) {
    const [small, large] = runs.filter((run) => run.name === name);
    const figures = `${name}: ${small.live} bytes of heap for ${small.size}, ${large.live} for ${large.size}`;
    console.log(figures);
    for (const { result } of [small, large]) assert.is(result.truncated, false, JSON.stringify(result));
    assert.ok(small.live > 0 && large.live - small.live <= SLACK_BYTES, figures);
  }
});

test.run();
