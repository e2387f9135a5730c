// Release builds for the desktop simulator. The tests' builds have the debugger in, which costs time and flash.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { ModuleKind, ScriptTarget, transpileModule } from "typescript";
import { messageOf } from "../modules/base/failure";
import { withLock } from "../nvs/lock";
import { cacheFolder, digest } from "../simulator/engines/cache";
import { mcsim } from "../simulator/engines/moddable/mcsim";
import { findSdk } from "../simulator/engines/moddable/sdk";
import { Skipped } from "./figure";

const TYPESCRIPT_RULE = /^\$\(TMP_DIR\)(\/tsc\/\S+\.js) : (\S+\.ts) /gm;
const COMPILER_OPTIONS = { target: ScriptTarget.ESNext, module: ModuleKind.ESNext };
const RUN_TIMEOUT_MS = 90_000;

export function requireSdk(): void {
  try {
    findSdk();
  } catch (error) {
    throw new Skipped(messageOf(error).split(". ")[0]);
  }
}

export function runTool(command: string, args: string[]): Promise<unknown> {
  const env = { ...process.env, PATH: findSdk().tools + delimiter + process.env.PATH };
  return promisify(execFile)(command, args, { env, maxBuffer: 64 << 20 });
}

/** Leaves a file that is right already alone, so that make sees no change. */
function update(path: string, text: string): void {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export interface Project {
  readonly makefile: string;
  readonly binary: string;
  /** The JavaScript of each TypeScript file in the app, by the path of that file. */
  readonly scripts: Map<string, string>;
}

/** Resolves `manifests` as one app and strips its types, as `tsc` would but without its start-up for each file. */
export async function configure(manifests: string[]): Promise<Project> {
  const folder = cacheFolder("bench", digest(JSON.stringify([findSdk().root, manifests])));
  const manifest = join(folder, "app/manifest.json");
  update(manifest, JSON.stringify({ include: manifests, typescript: { compiler: "true" } }));
  await runTool("mcconfig", ["-p", "lin", "-t", "build", "-o", folder, manifest]);
  const makefile = join(folder, "tmp/lin/mc/release/app/makefile");
  const scripts = new Map<string, string>();
  for (const [, target, source] of readFileSync(makefile, "utf8").matchAll(TYPESCRIPT_RULE)) {
    const options = { compilerOptions: COMPILER_OPTIONS, fileName: basename(source) };
    update(join(dirname(makefile), target), transpileModule(readFileSync(source, "utf8"), options).outputText);
    scripts.set(source, join(dirname(makefile), target));
  }
  return { makefile, scripts, binary: join(folder, "bin/lin/mc/release/app/mc.so") };
}

/** Gives the path of the app's `mc.so`. XS itself is compiled once for all apps. */
export function buildRelease(manifest: string): Promise<string> {
  const { root } = findSdk();
  const xs = cacheFolder("bench", digest(root + readFileSync(join(root, "tools/VERSION"))));
  return withLock(xs, async () => {
    const { makefile, binary } = await configure([manifest]);
    await runTool("make", ["-j2", "-f", makefile, `LIB_DIR=${xs}`, "build"]);
    return binary;
  });
}

/** Starts an app that includes app/probe, hands it `job`, and gives its report. */
export async function runJob<Report>(binary: string, job: object): Promise<Report> {
  let resolve!: (line: string) => void;
  let fail!: (reason: string) => void;
  const reported = new Promise<string>((yes, no) => ([resolve, fail] = [yes, (reason) => no(new Error(reason))]));
  const machine = await mcsim(binary, {
    env: { BENCH_JOB: JSON.stringify(job) },
    onSockets: (reports) =>
      createInterface({ input: reports })
        .on("error", () => {})
        .once("line", resolve),
  })(0, fail);
  const timer = setTimeout(fail, RUN_TIMEOUT_MS, "The simulator gave no report.");
  try {
    const report = JSON.parse(await reported);
    if (report.error) throw new Error(report.error);
    return report;
  } finally {
    clearTimeout(timer);
    machine.close();
  }
}
