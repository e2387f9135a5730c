import { bundleScript } from "../../../simulator/engines/bundle";
import { SANITIZERS } from "../../../simulator/engines/core";
import { sourcePath } from "../../../simulator/engines/sources";
import { type CoreBuild, installXsnap } from "../../../simulator/engines/xs/install";
import { Worker } from "../../../simulator/engines/xs/worker";
import { runMachine } from "../../../simulator/xsbug/watch";
import { readShared } from "../../support/engine";
import { suiteEntry, swaps } from "./bundle";
import { isIdleLine, judge } from "./verdict";

const IS_SANITIZED = process.env.PORTHOLE_SANITIZE === "true";
/** copies.c stands between the core and these functions of the binding. */
const WRAPPED = ["Bytes", "Stretch", "Buffers", "Text", "Integer", "Return"];
const SANITIZED: CoreBuild = {
  flags: ["-O1", ...SANITIZERS],
  bindingFlags: WRAPPED.map((name) => `-Dhost${name}=bound${name}`),
  sources: [sourcePath("test/shim/xs/copies.c")],
};

function answer(path: Buffer) {
  const bytes = readShared(path.toString());
  return bytes ? Buffer.concat([Buffer.of(1), bytes]) : Buffer.of(0);
}

/** Runs a portable test file on xsnap. */
export async function runOnXs(file: string, { timeoutMs, xsbugPort = undefined }) {
  const program = await installXsnap(undefined, IS_SANITIZED ? SANITIZED : undefined);
  const script = await bundleScript(`import "./test/shim/xs/xsnap"; ${suiteEntry(file)}`, { plugins: [swaps] });
  async function launch(port, onFault) {
    const worker = new Worker({ program, xsbugPort: port, answer, onFault, showsErrors: IS_SANITIZED });
    worker.evaluate(script);
    // This runs when the script has no work left, whether its suites have ended or not.
    worker.evaluate('trace("idle\\n")');
    return worker;
  }
  return judge(await runMachine(launch, { until: isIdleLine, timeoutMs, xsbugPort }));
}
