// XS counts the work that it does, and gives the same count on every run and machine.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleScript } from "../../simulator/engines/bundle";
import { installXsnap } from "../../simulator/engines/xs/install";
import { Worker } from "../../simulator/engines/xs/worker";
import { type Launch, runMachine } from "../../simulator/xsbug/watch";

export type Counts = Record<string, number>;

const BASELINE = join(__dirname, "baseline.json");
const ENTRY = 'import { countAll } from "./bench/work/cases"; countAll().catch((it) => trace(`failed: ${it}\\n`));';
const LAST_LINE = /^(counts|failed:) /;

export async function countWork(): Promise<Counts> {
  const [program, script] = await Promise.all([installXsnap(), bundleScript(ENTRY)]);
  const launch: Launch = async (xsbugPort, onFault) => {
    const worker = new Worker({ program, xsbugPort, onFault, answer: () => new Uint8Array(0) });
    worker.evaluate(script);
    return worker;
  };
  const { lines, abort } = await runMachine(launch, { until: (line) => LAST_LINE.test(line), timeoutMs: 120_000 });
  const last = lines.at(-1);
  if (!last?.startsWith("counts ")) throw new Error(`XS gave no counts: ${abort ?? last ?? "it timed out"}`);
  return JSON.parse(last.slice("counts ".length));
}

export function readBaseline(): Counts {
  return JSON.parse(readFileSync(BASELINE, "utf8"));
}

export function writeBaseline(counts: Counts): void {
  writeFileSync(BASELINE, `${JSON.stringify(counts, null, 2)}\n`);
}
