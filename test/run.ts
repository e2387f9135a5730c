// `npm test`: everything that needs no SDK. See docs/testing.md.
import { sourcePath } from "../simulator/engines/sources";
import { whyNoXsnap } from "../simulator/engines/xs/install";
import { runOnNode } from "./shim/runner/on-node";
import { runOnXs } from "./shim/runner/on-xs";
import { type Job, nameOf, readPlan, runJobs } from "./shim/runner/plan";
import { failure } from "./shim/runner/verdict";

const { files, jobs, settings } = readPlan(["node", "xs"]);

function nodeJobs(): Job[] {
  const nodeOnly = ["test/contract", "test/node"].flatMap((folder) => files("node", sourcePath(folder)));
  return [...files("node"), ...nodeOnly].map((file) => ({
    engine: "node",
    name: nameOf(file),
    run: () => runOnNode(file, settings),
  }));
}

function xsJobs(): Job[] {
  const suites = files("xs");
  const obstacle = suites.length > 0 ? whyNoXsnap() : undefined;
  if (!obstacle)
    return suites.map((file) => ({ engine: "xs", name: nameOf(file), run: () => runOnXs(file, settings) }));
  // CI must never pass on Node alone.
  const verdict =
    process.env.CI === "true" ? failure(obstacle) : { passed: 0, failed: 0, skipped: [obstacle], details: [] };
  return [{ engine: "xs", name: "every portable suite", run: async () => verdict }];
}

// XS goes first, so that it is compiled before a test on Node, whose time is limited, asks for it.
runJobs([...xsJobs(), ...nodeJobs()], jobs);
