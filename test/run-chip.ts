// `npm run test:chip -- BUILD_DIR [--debug BUILD_DIR] [--agent BUILD_DIR] [--busy-agent BUILD_DIR]
// [--device-app BUILD_DIR] [filter...]`: the firmware on an emulated RV32 core. See docs/emulated-core.md.
import { sourcePath } from "../simulator/engines/sources";
import { linkFirmware, useBuild } from "./chip/rig/build";
import { requireQemu } from "./chip/rig/emulator";
import { runOnNode } from "./shim/runner/on-node";
import { nameOf, readPlan, runJobs } from "./shim/runner/plan";

const ENGINE = "the emulated core";

/** Takes an option out of the command line, and gives its value. */
function take(option: string): string | undefined {
  const at = process.argv.indexOf(option);
  return at < 0 ? undefined : process.argv.splice(at, 2)[1];
}

async function main() {
  const builds = { release: process.argv.splice(2, 1)[0], debug: take("--debug"), agent: take("--agent") };
  process.env.PORTHOLE_CHIP_BUILDS = JSON.stringify(builds);
  const busyAgent = take("--busy-agent");
  const deviceApp = take("--device-app");
  const { files, jobs, settings } = readPlan([ENGINE], { timeoutSeconds: 1800 });
  await useBuild(builds.release);
  if (builds.agent) process.env.PORTHOLE_CHIP_AGENT = JSON.stringify(await linkFirmware(builds.agent));
  if (busyAgent) process.env.PORTHOLE_CHIP_BUSY_AGENT = JSON.stringify(await linkFirmware(busyAgent));
  if (deviceApp) process.env.PORTHOLE_CHIP_DEVICE_APP = JSON.stringify(await linkFirmware(deviceApp));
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
