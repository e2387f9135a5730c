import { test } from "uvu";
import * as assert from "uvu/assert";
import { fuzz, hasLibFuzzer, targetNames } from "../fuzz/native/support/libfuzzer";
import { skipped } from "../support/engine";

const RUNS = 2000;

if (!hasLibFuzzer() && process.env.CI !== "true")
  skipped("the core's fuzz targets", "they need clang-14, libFuzzer and zlib");
else {
  for (const name of targetNames()) {
    test(`the ${name} target has no finding in its samples or in ${RUNS} seeded runs`, async () => {
      assert.ok((await fuzz(name, ["-seed=1", `-runs=${RUNS}`])) >= RUNS);
    });
  }
}

test.run();
