import type { Plugin } from "esbuild";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { cacheFolder, digest, withLock } from "../../../simulator/engines/cache";
import { buildApp } from "../../../simulator/engines/moddable/build";
import { runMcsim } from "../../../simulator/engines/moddable/mcsim";
import { sourcePath } from "../../../simulator/engines/sources";
import { bundle, bundleSuite } from "./bundle";
import { failure, isIdleLine, judge } from "./verdict";

const MODULES = sourcePath("modules");

/** Leaves modules/ out of a suite's bundle, so that the suite imports it from flash as an app would. */
const fromFlash: Plugin = {
  name: "from-flash",
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const name = relative(MODULES, join(resolveDir, path));
      return name.startsWith("..") ? undefined : { path: `porthole/${name}`, external: true };
    });
  },
};

function deviceModules() {
  const names = fs.readdirSync(MODULES, { recursive: true, encoding: "utf8" });
  return names.filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => name.slice(0, -".ts".length));
}

const moduleOf = (file: string) => `suite-${digest(file)}`;

/** Writes an app's sources into `folder`. Returns the files that could not be bundled, with the reason. */
async function writeApp(folder: string, files: string[]) {
  const modules = Object.fromEntries(deviceModules().map((name) => [`porthole/${name}`, join(MODULES, name)]));
  const preload = Object.keys(modules);
  function add(name: string, code: string) {
    modules[name] = join(folder, name);
    const path = join(folder, `${name}.js`);
    if (!fs.existsSync(path) || fs.readFileSync(path, "utf8") !== code) fs.writeFileSync(path, code);
  }

  const fastCheck = 'export * from "fast-check"; export { default } from "fast-check";';
  add("fast-check", await bundle(fastCheck, { format: "esm" }));
  const unbundled = new Map<string, string>();
  for (const file of files) {
    await bundleSuite(file, [], { format: "esm", external: ["fast-check", "porthole/*"], plugins: [fromFlash] }).then(
      (code) => add(moduleOf(file), code),
      (error) => unbundled.set(file, error.message),
    );
  }
  const include = join(__dirname, "../mcsim/manifest.json");
  fs.writeFileSync(join(folder, "manifest.json"), JSON.stringify({ include, modules, preload }));
  return unbundled;
}

/** Builds one app that holds all of modules/, preloaded, and the suites of `files`, which are those under `source`. */
export async function buildSuites(source: string, files: string[]) {
  const folder = cacheFolder("suites", digest(MODULES + source));
  const { unbundled, binary, warnings } = await withLock(folder, async () => ({
    unbundled: await writeApp(folder, files),
    ...(await buildApp({ manifest: join(folder, "manifest.json") })),
  }));

  async function run(file: string, { timeoutMs, xsbugPort = undefined }) {
    if (unbundled.has(file)) return failure(unbundled.get(file));
    const home = fs.mkdtempSync(join(tmpdir(), "porthole-suite-"));
    try {
      fs.writeFileSync(join(home, "suite"), moduleOf(file));
      fs.symlinkSync(sourcePath("../shared/data"), join(home, "shared"));
      return judge(await runMcsim(binary, { home, until: isIdleLine, timeoutMs, xsbugPort }));
    } finally {
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    }
  }
  return { warnings, run };
}
