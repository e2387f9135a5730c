import { build, type BuildOptions, type Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";

const SHIM = join(__dirname, "..");

/** Bundles `contents` for XS, where an import of Node is an error. */
export async function bundle(contents: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: SHIM },
    absWorkingDir: sourcePath("."),
    bundle: true,
    platform: "neutral",
    mainFields: ["module", "main"],
    target: "es2022",
    logLevel: "silent",
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/** One script that runs the suites of a test file, after the modules of `prelude`. */
export function bundleSuite(file: string, prelude: string[], options: BuildOptions): Promise<string> {
  const imports = [...prelude, "./xs/console"].map((path) => `import ${JSON.stringify(path)};`).join("");
  const run = `runSuites(() => require(${JSON.stringify(file)})).then(testHost.finish);`;
  return bundle(`${imports} import { runSuites } from "./suite"; ${run}`, {
    ...options,
    plugins: [swaps, ...(options.plugins ?? [])],
  });
}

const swaps: Plugin = {
  name: "swaps",
  setup({ onLoad, onResolve }) {
    // In flash Error.prototype is frozen, and `this.name = …` throws unless the class has a field of that name.
    onLoad({ filter: /uvu.assert.index\.m?js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("class Assertion extends Error {", "$& name;"),
    }));
    // uvu has two builds, and the shim and the suite must share one.
    onResolve({ filter: /^uvu$/ }, () => ({ path: require.resolve("uvu") }));
    onResolve({ filter: /^\..*\/engine$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path) === sourcePath("test/support/engine") ? { path: join(SHIM, "xs/engine.ts") } : undefined,
    );
  },
};
