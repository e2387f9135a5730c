import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { boot } from "../shim/device";
import { declareEngineChecks } from "../shim/engine-checks";

declareEngineChecks(test, "moddable");

test("the machine has a stock ESP32's heap", async () => {
  const { samples, stop } = await boot(startModdableEngine);
  while (samples.length === 0) await sleep(10);
  await stop();
  assert.is(samples[0].chunkBytesAvailable, ESP32_CREATION.chunk.initial);
  // XS keeps the first slot of a heap for itself.
  assert.is(samples[0].slotsAvailable, ESP32_CREATION.heap.initial - 1);
});

test("an abort is an error that names its cause", async () => {
  const error = await boot(startModdableEngine, { roots: "x".repeat(100_000) }).catch((error) => error);
  assert.match(error.message, /^The XS machine aborted, which on a chip is a reboot: memory full: Chunk allocation/);
});

test.run();
