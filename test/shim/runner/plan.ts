import { Command, InvalidArgumentError, Option } from "commander";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { relative, resolve } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";
import { failure, type Verdict } from "./verdict";

export interface Job {
  readonly engine: string;
  readonly name: string;
  run(): Promise<Verdict>;
}

function positive(text: string) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above zero.");
  return Number(text);
}

/** Reads the command line of a test run that can use `engines`. */
export function readPlan(engines: string[], { timeoutSeconds = 300 } = {}) {
  const command = new Command()
    .argument("[filter...]", "run the test files whose path contains one of these")
    .addOption(new Option("--engine <name>", "run on this engine alone").choices(engines))
    .option("--portable <folder>", "take the portable suites from here", sourcePath("test/modules"))
    .option("--timeout <seconds>", "how long one file may run", positive, timeoutSeconds)
    .option("--jobs <count>", "how many files run at once", positive, availableParallelism())
    .option("--xsbug <port>", "show XS runs in the xsbug on this port too; it listens on 5002", positive)
    .parse();
  const { engine, portable, timeout, jobs, xsbug } = command.opts();

  const isChosen = (file: string) => command.args.length === 0 || command.args.some((it) => nameOf(file).includes(it));
  return {
    /** The chosen test files under `folder`, if `on` is a chosen engine. */
    files: (on: string, folder: string = portable) => ((engine ?? on) === on ? testFiles(folder).filter(isChosen) : []),
    portable: resolve(portable),
    jobs,
    settings: { timeoutMs: timeout * 1000, xsbugPort: xsbug },
  };
}

export function testFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".test.ts"))
    .map((name) => resolve(folder, name))
    .sort();
}

export const nameOf = (file: string) => relative(sourcePath("."), file);

/** Runs the jobs, prints the report and sets the exit status. */
export async function runJobs(jobs: Job[], atOnce: number) {
  const total = { passed: 0, failed: 0, skipped: [] as string[], failures: [] as string[] };
  const waiting = [...jobs];
  async function work() {
    for (let job; (job = waiting.shift());) {
      const started = Date.now();
      const {
        passed,
        failed,
        skipped,
        details,
        figures = [],
      } = await job.run().catch((error) => failure(error.message));
      const seconds = ((Date.now() - started) / 1000).toFixed(1);
      const label = `${job.name} on ${job.engine}`;
      console.log(
        `${failed ? "FAIL" : passed ? "ok  " : "skip"} ${label} (${passed} of ${passed + failed}, ${seconds} s)`,
      );
      for (const figure of figures) console.log(`     ${figure}`);
      if (failed) console.log(details.join("\n").replace(/^/gm, "     "));
      if (failed) total.failures.push(label);
      total.passed += passed;
      total.failed += failed;
      total.skipped.push(...skipped.map((what) => `${label}: ${what}`));
    }
  }
  await Promise.all(Array.from({ length: Math.ceil(atOnce) }, work));

  if (total.skipped.length > 0) console.log(["\nSkipped:", ...total.skipped].join("\n  "));
  if (total.failures.length > 0) console.log(["\nFailed:", ...total.failures].join("\n  "));
  if (total.passed + total.failed === 0) console.log("\nNo test ran.");
  console.log(`\n${total.passed} passed, ${total.failed} failed, ${total.skipped.length} skipped`);
  process.exitCode = total.failed === 0 && total.passed > 0 ? 0 : 1;
}
