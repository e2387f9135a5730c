// `npm run test:sdk`: the portable suites in mcsim, and test/sdk. See docs/testing.md.
import { findSdk } from "../simulator/engines/moddable/sdk";
import { sourcePath } from "../simulator/engines/sources";
import { buildSuites } from "./shim/runner/on-mcsim";
import { runOnNode } from "./shim/runner/on-node";
import { type Job, nameOf, readPlan, runJobs, testFiles } from "./shim/runner/plan";
import { failure } from "./shim/runner/verdict";

const { files, portable, jobs, settings } = readPlan(["moddable", "node"]);

async function mcsimJobs(): Promise<Job[]> {
  const suites = files("moddable");
  if (suites.length === 0) return [];
  // All are built, whatever the filter, so that every run finds the same app in the cache.
  const { warnings, run } = await buildSuites(portable, testFiles(portable));
  const linked =
    warnings.length > 0 ? failure(warnings.join("\n")) : { passed: 1, failed: 0, skipped: [], details: [] };
  return [
    { engine: "moddable", name: "all of modules/ stays in flash", run: async () => linked },
    ...suites.map((file) => ({ engine: "moddable", name: nameOf(file), run: () => run(file, settings) })),
  ];
}

function nodeJobs(): Job[] {
  return files("node", sourcePath("test/sdk")).map((file) => ({
    engine: "node",
    name: nameOf(file),
    run: () => runOnNode(file, settings),
  }));
}

function failed(name: string, error): Job[] {
  return [{ engine: "moddable", name, run: async () => failure(error.message) }];
}

async function allJobs(): Promise<Job[]> {
  findSdk();
  return [...nodeJobs(), ...(await mcsimJobs().catch((error) => failed("building the portable suites", error)))];
}

allJobs()
  .catch((error) => failed("finding the SDK", error))
  .then((all) => runJobs(all, jobs));
