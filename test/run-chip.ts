// `npm run test:chip -- BUILD_DIR [--agent BUILD_DIR] [filter...]`: the firmware on an emulated RV32 core.
// See docs/emulated-core.md.
import { sourcePath } from "../simulator/engines/sources";
import { linkFirmware, useBuild } from "./chip/rig/build";
import { requireQemu } from "./chip/rig/emulator";
import { runOnNode } from "./shim/runner/on-node";
import { nameOf, readPlan, runJobs } from "./shim/runner/plan";

const ENGINE = "the emulated core";

async function main() {
  const [buildDir] = process.argv.splice(2, 1);
  const agentAt = process.argv.indexOf("--agent");
  const [, agentDir] = agentAt < 0 ? [] : process.argv.splice(agentAt, 2);
  const { files, jobs, settings } = readPlan([ENGINE], { timeoutSeconds: 1800 });
  await useBuild(buildDir);
  if (agentDir) process.env.PORTHOLE_CHIP_AGENT = JSON.stringify(await linkFirmware(agentDir));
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
