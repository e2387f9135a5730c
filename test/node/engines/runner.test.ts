import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { whyNoXsnap } from "../../../simulator/engines/xs/install";
import { declareProofs, runSamples } from "../../shim/proofs";
import { skipped } from "../../support/engine";

declareProofs(test, "test/run.ts", "node");
if (whyNoXsnap()) skipped("the runner on XS", whyNoXsnap());
else declareProofs(test, "test/run.ts", "xs");

test("a filter that matches no file fails the run", async () => {
  const { status, lastLine } = await runSamples("test/run.ts", ["no such file"]);
  assert.equal([status, lastLine], [1, "0 passed, 0 failed, 0 skipped"]);
});

test("without a compiler XS is skipped, and in CI that is a failure", async () => {
  const empty = mkdtempSync(join(tmpdir(), "porthole-empty-"));
  const run = (CI) => runSamples("test/run.ts", ["samples/passes."], { CI, PATH: empty, PORTHOLE_CACHE: empty });
  const [atHome, inCi] = [await run(""), await run("true")];
  rmSync(empty, { recursive: true });
  assert.equal([atHome.status, atHome.lastLine], [0, "5 passed, 0 failed, 3 skipped"]);
  assert.match(atHome.output, "install build-essential");
  assert.equal([inCi.status, inCi.lastLine], [1, "5 passed, 1 failed, 2 skipped"]);
});

test("without an SDK the SDK's tests fail and say how to get one", async () => {
  const { status, output } = await runSamples("test/run-sdk.ts", [], { MODDABLE: "" });
  assert.is(status, 1);
  assert.match(output, "MODDABLE is not set. Install the Moddable SDK");
});

test.run();
