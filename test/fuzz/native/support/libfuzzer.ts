// Builds a target with the core under the sanitizers, and runs it. core/README.md says how to add one.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { cacheFolder, digest } from "../../../../simulator/engines/cache";
import { CLANG, compileObjects, coreFiles, produce, SANITIZERS } from "../../../../simulator/engines/core";

/** What NAME.ts may export beside NAME.c. */
interface Settings {
  /** The cases that libFuzzer starts from. */
  readonly samples?: readonly (string | Uint8Array)[];
  readonly maxLength?: number;
  readonly env?: object;
  readonly libraries?: readonly string[];
}

const FOLDER = join(__dirname, "..");
const COMPILER = [CLANG, "-O1", "-D_GNU_SOURCE", ...SANITIZERS, "-fsanitize=fuzzer"] as const;
const DEFAULT_MAX_LENGTH = 1024;
/** One case that takes longer is a finding. */
const TIMEOUT_SECONDS = 20;

export function hasLibFuzzer(): boolean {
  const flags = ["-fsanitize=fuzzer", "-x", "c", "-", "-lz", "-o", join(cacheFolder("fuzz"), "probe")];
  return spawnSync(CLANG, flags, { input: "int LLVMFuzzerTestOneInput(void) { return 0; }" }).status === 0;
}

export function targetNames(): string[] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith(".c"))
    .map((name) => basename(name, ".c"));
}

async function build(name: string, libraries: readonly string[]): Promise<string> {
  const core = coreFiles(".c").filter((path) => !path.endsWith("-exports.c"));
  const objects = await compileObjects(COMPILER, [...core, join(__dirname, "host.c"), join(FOLDER, `${name}.c`)]);
  const program = join(cacheFolder("fuzz"), `${name}-${digest(objects.join())}`);
  await produce(program, COMPILER, [...objects, ...libraries]);
  return program;
}

/** Runs the target with libFuzzer's `flags`, and gives its count of runs. A finding is thrown, with its report. */
export async function fuzz(name: string, flags: readonly string[], replay?: string): Promise<number> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const settings: Settings = existsSync(join(FOLDER, `${name}.ts`)) ? require(join(FOLDER, name)) : {};
  const { samples = [], maxLength = DEFAULT_MAX_LENGTH, env, libraries = [] } = settings;
  const program = await build(name, libraries);
  const corpus = mkdtempSync(join(tmpdir(), "porthole-corpus-"));
  try {
    samples.forEach((sample, at) => writeFileSync(join(corpus, `${at}`), sample));
    const findings = `-artifact_prefix=${cacheFolder("fuzz", "findings")}/${name}-`;
    const limits = [`-max_len=${maxLength}`, `-timeout=${TIMEOUT_SECONDS}`, "-verbosity=0", "-print_final_stats=1"];
    const child = spawn(program, [replay ?? corpus, findings, ...limits, ...flags], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "ignore", "pipe"],
    });
    let report = "";
    child.stderr.on("data", (text) => (report += text));
    const [status] = await once(child, "close");
    if (status !== 0) throw new Error(`The target ${name} has a finding:\n${report}`);
    return Number(/number_of_executed_units: (\d+)/.exec(report)[1]);
  } finally {
    rmSync(corpus, { recursive: true });
  }
}
