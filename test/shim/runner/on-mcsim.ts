import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleModule } from "../../../simulator/engines/bundle";
import { digest } from "../../../simulator/engines/cache";
import { buildGenerated } from "../../../simulator/engines/moddable/build";
import { runMcsim } from "../../../simulator/engines/moddable/mcsim";
import { sourcePath } from "../../../simulator/engines/sources";
import { suiteEntry, swaps } from "./bundle";
import { failure, isIdleLine, judge } from "./verdict";

/** The core as WebAssembly is for Node. The Moddable host has its own `native`. */
const FOR_NODE = /^base.core.(imports|instance|native|wasm)\./;

/** Every other file of modules/, by specifier. */
function deviceModules() {
  const names = readdirSync(sourcePath("modules"), { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.d)\.ts$/.test(name) && !FOR_NODE.test(name))
    .map((name) => name.slice(0, -".ts".length));
  return Object.fromEntries(names.sort().map((name) => [`porthole/${name}`, sourcePath(`modules/${name}`)]));
}

/** The XS linker takes 8,192 names in all, and a variable's name is one. */
const FEW_NAMES = { minifyIdentifiers: true };

const specifierOf = (file: string) => `suite-${digest(file)}`;

/** Builds one app that holds the suites of `files`, which are those under `folder`, and all of modules/, preloaded. */
export async function buildSuites(folder: string, files: string[]) {
  const code = {
    "fast-check": await bundleModule('export * from "fast-check"; export { default } from "fast-check";', FEW_NAMES),
  };
  const unbundled = new Map<string, string>();
  for (const file of files) {
    await bundleModule(suiteEntry(file), { ...FEW_NAMES, external: ["fast-check"], plugins: [swaps] }).then(
      (text) => (code[specifierOf(file)] = text),
      (error) => unbundled.set(file, error.message),
    );
  }
  const modules = deviceModules();
  const include = [sourcePath("test/shim/mcsim/manifest.json")];
  const { binary, warnings } = await buildGenerated(folder, code, { include, modules, preload: Object.keys(modules) });

  async function run(file: string, { timeoutMs, xsbugPort = undefined }) {
    if (unbundled.has(file)) return failure(unbundled.get(file));
    function furnish(home: string) {
      writeFileSync(join(home, "suite"), specifierOf(file));
      symlinkSync(sourcePath("../shared/data"), join(home, "shared"));
    }
    return judge(await runMcsim(binary, { furnish, until: isIdleLine, timeoutMs, xsbugPort }));
  }
  return { warnings, run };
}
