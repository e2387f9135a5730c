// `npm run test:chip -- BUILD_DIR [filter...]`: the firmware on an emulated RV32 core. See docs/emulated-core.md.
import { sourcePath } from "../simulator/engines/sources";
import { useBuild } from "./chip/rig/build";
import { requireQemu } from "./chip/rig/emulator";
import { runOnNode } from "./shim/runner/on-node";
import { nameOf, readPlan, runJobs } from "./shim/runner/plan";

const ENGINE = "the emulated core";

async function main() {
  const [buildDir] = process.argv.splice(2, 1);
  const { files, jobs, settings } = readPlan([ENGINE], { timeoutSeconds: 1800 });
  await useBuild(buildDir);
  requireQemu();
  const suites = files(ENGINE, sourcePath("test/chip"));
  await runJobs(
    suites.map((file) => ({ engine: ENGINE, name: nameOf(file), run: () => runOnNode(file, settings) })),
    jobs,
  );
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
