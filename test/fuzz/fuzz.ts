import { buildSync } from "esbuild";
import { Worker } from "node:worker_threads";

const MAX_FINDINGS = 3;
const HEAP_MB = 256;

/** The script of a thread that runs the `TARGETS` of `module`. */
export function workerScript(module = "./all-targets") {
  const contents = `import { TARGETS } from ${JSON.stringify(module)}; import { work } from "./worker"; work(TARGETS);`;
  const stdin = { contents, resolveDir: __dirname };
  return buildSync({ stdin, bundle: true, platform: "node", write: false }).outputFiles[0].text;
}

/** Runs seeds until the last or the first finding. A hang can only be seen, and ended, from another thread. */
async function watch(script, job, hangMs) {
  const current = new Uint32Array(new SharedArrayBuffer(8));
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB };
  const worker = new Worker(script, { eval: true, workerData: { ...job, current }, resourceLimits });
  let watchdog;
  const problem = await new Promise((resolve) => {
    // Zero is no seed: the thread is still starting.
    let seen = 0;
    watchdog = setInterval(() => {
      if (seen && seen === current[0]) resolve(`No answer in ${hangMs / 1000} s.`);
      seen = current[0];
    }, hangMs);
    worker.on("message", () => resolve(undefined));
    worker.on("error", (error) => resolve(`${error?.name}: ${error?.message}`));
    worker.on("exit", () => resolve("A promise never settled."));
  });
  clearInterval(watchdog);
  await worker.terminate();
  return { seed: current[0] || job.first, accepted: current[1], problem };
}

/** Gives the target `name` the inputs of `count` seeds from `first`, or fewer if it keeps failing. */
export async function fuzz(script, name, { first = 1, count, hangMs = 30_000 }) {
  const report = { inputs: 0, accepted: 0, findings: [] };
  while (report.inputs < count && report.findings.length < MAX_FINDINGS) {
    const job = { name, first: first + report.inputs, last: first + count - 1 };
    const { seed, accepted, problem } = await watch(script, job, hangMs);
    report.inputs = seed - first + 1;
    report.accepted += accepted;
    if (problem) report.findings.push({ seed, problem });
  }
  return report;
}
