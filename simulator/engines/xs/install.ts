import { execFile, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { withLock } from "../../../nvs/lock";
import { cacheFolder, digest } from "../cache";
import { compileObjects, coreFiles, produce, sourcesDigest } from "../core";
import { sourcePath } from "../sources";

const RECIPE = sourcePath("simulator/engines/xs/xsnap");
const PACKAGE_FILES = ["package.json", "package-lock.json"];
const BUILD_FILES = ["heap.c", "objects.mk"];
const PLATFORM = ({ linux: "lin", darwin: "mac" } as Record<string, string | undefined>)[process.platform];
const MAKE_FOLDER = `xsnap/xsnap-native/xsnap/makefiles/${PLATFORM}`;
const BINDING = [sourcePath("hosts/moddable/core/portholeCore.c"), join(RECIPE, "core.c")];

/** How the core and its binding are built into a worker. */
export interface CoreBuild {
  readonly flags: readonly string[];
  readonly bindingFlags: readonly string[];
  /** More sources to link. */
  readonly sources: readonly string[];
}

const PLAIN: CoreBuild = { flags: ["-O2"], bindingFlags: [], sources: [] };
/** For xsnap/core.c. */
const COUNT_BLOCKS = "-fsanitize-coverage=trace-pc";

/** In XS 13.3 a negated class that starts at NUL, as `[^\0-\x7f]` does, matches everything. The SDK's XS has it right. */
const NEGATED_CLASS_FIX = {
  file: "moddable/xs/sources/xsre.c",
  from: "\t\t\tcharacter = end;\n\t\t}\n",
  to: "\t\t}\n\t\tcharacter = end;\n",
};

const run = promisify(execFile);

/** Where XS is compiled, once. Each state of core/ is linked with it into a worker of its own. */
function xsFolder(): string {
  const recipe = [...PACKAGE_FILES, ...BUILD_FILES].map((name) => readFileSync(join(RECIPE, name), "utf8"));
  return cacheFolder("xsnap", digest(JSON.stringify([process.arch, recipe, NEGATED_CLASS_FIX])));
}

function workerPath(build: CoreBuild): string {
  const sources = sourcesDigest([...coreFiles(".c"), ...BINDING, ...build.sources]);
  return join(xsFolder(), `worker-${digest(JSON.stringify([build.flags, build.bindingFlags, sources]))}`);
}

/** Why XS is neither built nor can be built on this machine, if so. */
export function whyNoXsnap(): string | undefined {
  if (PLATFORM === undefined) return "@agoric/xsnap builds on Linux and macOS only";
  if (existsSync(workerPath(PLAIN))) return undefined;
  const missing = ["cc", "make"].filter((tool) => spawnSync(tool, ["--version"]).status !== 0);
  if (missing.length === 0) return undefined;
  return (
    `XS is compiled on first use, and there is no ${missing.join(" or ")} on the PATH: ` +
    "install build-essential (Debian, Ubuntu) or run `xcode-select --install` (macOS)"
  );
}

/** The path of xsnap's worker program. The first call fetches its sources from npm and compiles them. */
export async function installXsnap(onNotice: (text: string) => void = console.error, build = PLAIN): Promise<string> {
  const obstacle = whyNoXsnap();
  if (obstacle) throw new Error(`${obstacle}.`);
  const worker = workerPath(build);
  if (existsSync(worker)) return worker;
  const folder = xsFolder();
  await withLock(folder, async () => {
    if (!existsSync(join(folder, MAKE_FOLDER, "flags.txt"))) {
      onNotice(`Fetching @agoric/xsnap and compiling XS into ${folder}. Later runs use it from there.`);
      await compileXs(folder);
    }
    await link(join(folder, MAKE_FOLDER), worker, build);
  });
  return worker;
}

async function compileXs(folder: string): Promise<void> {
  for (const name of PACKAGE_FILES) copyFileSync(join(RECIPE, name), join(folder, name));
  // The package's own script would compile twice, one file at a time, and without heap.c.
  await run("npm", ["ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
  const xsnap = join(folder, "xsnap");
  rmSync(xsnap, { recursive: true, force: true });
  renameSync(join(folder, "node_modules/@agoric/xsnap"), xsnap);
  rmSync(join(folder, "node_modules"), { recursive: true });
  const { file, from, to } = NEGATED_CLASS_FIX;
  writeFileSync(join(xsnap, file), readFileSync(join(xsnap, file), "utf8").replace(from, to));

  const cwd = join(folder, MAKE_FOLDER);
  for (const name of BUILD_FILES) copyFileSync(join(RECIPE, name), join(cwd, name));
  const makefiles = ["-f", "xsnap-worker.mk", "-f", "objects.mk"];
  const settings = ["GOAL=release", `MODDABLE=${join(xsnap, "moddable")}`, 'CC=cc -w "-D__has_builtin(x)=1"'];
  await run("make", [`-j${availableParallelism()}`, ...makefiles, ...settings, "objects"], { cwd });
}

async function link(makeFolder: string, worker: string, build: CoreBuild): Promise<void> {
  const lines = readFileSync(join(makeFolder, "flags.txt"), "utf8").trim().split("\n");
  const [xsFlags, xsObjects] = lines.map((line) => line.split(" "));
  const core = await compileObjects(["cc", ...build.flags, COUNT_BLOCKS], coreFiles(".c"));
  const more = await compileObjects(["cc", "-O1"], build.sources);
  const binding = await compileObjects(["cc", "-w", ...xsFlags, ...build.bindingFlags], BINDING);
  await produce(worker, ["cc", ...build.flags], [...core, ...more, ...binding, ...xsObjects]);
}
