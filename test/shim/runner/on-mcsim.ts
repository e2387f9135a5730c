import type { Plugin } from "esbuild";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { cacheFolder, digest } from "../../../simulator/engines/cache";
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

/** Builds one app that holds all of modules/, preloaded, and the suites of `files`. */
export async function buildSuites(files: string[]) {
  const folder = cacheFolder("suites", digest(JSON.stringify([MODULES, files])));
  const modules = Object.fromEntries(deviceModules().map((name) => [`porthole/${name}`, join(MODULES, name)]));
  const preload = Object.keys(modules);
  function add(name: string, code: string) {
    modules[name] = join(folder, name);
    fs.writeFileSync(join(folder, `${name}.js`), code);
  }

  add(
    "fast-check",
    await bundle('export * from "fast-check"; export { default } from "fast-check";', { format: "esm" }),
  );
  const unbuilt = new Map<string, string>();
  for (const [index, file] of files.entries()) {
    await bundleSuite(file, [], { format: "esm", external: ["fast-check", "porthole/*"], plugins: [fromFlash] }).then(
      (code) => add(`suite${index}`, code),
      (error) => unbuilt.set(file, error.message),
    );
  }
  const manifest = join(folder, "manifest.json");
  fs.writeFileSync(
    manifest,
    JSON.stringify({ include: join(dirname(__dirname), "mcsim/manifest.json"), modules, preload }),
  );
  const { binary, warnings } = await buildApp({ manifest });

  async function run(file: string, { timeoutMs, xsbugPort = undefined }) {
    if (unbuilt.has(file)) return failure(unbuilt.get(file));
    const home = fs.mkdtempSync(join(tmpdir(), "porthole-suite-"));
    try {
      fs.writeFileSync(join(home, "suite"), `suite${files.indexOf(file)}`);
      fs.symlinkSync(sourcePath("../shared/data"), join(home, "shared"));
      return judge(await runMcsim(binary, { home, until: isIdleLine, timeoutMs, xsbugPort }));
    } finally {
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    }
  }
  return { warnings, run };
}
