import type { Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";

/** The code that runs the suites of a test file on XS, once `testHost` is there. */
export function suiteEntry(file: string) {
  return `import "./test/shim/xs/console";
    import { runSuites } from "./test/shim/suite";
    runSuites(() => require(${JSON.stringify(file)})).then(testHost.finish);`;
}

/** What a suite's bundle needs to differ in from what Node loads. */
export const swaps: Plugin = {
  name: "swaps",
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /^\..*\/engine$/ }, ({ path, resolveDir }) => {
      if (join(resolveDir, path) === sourcePath("test/support/engine"))
        return { path: sourcePath("test/shim/xs/engine.ts") };
    });
    // uvu has two builds, and the shim and the suite must share one.
    onResolve({ filter: /^uvu$/ }, () => ({ path: require.resolve("uvu") }));
    // In flash Error.prototype is frozen, and `this.name = …` throws unless the class has a field of that name.
    onLoad({ filter: /uvu.assert.index\.m?js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("class Assertion extends Error {", "$& name;"),
    }));
  },
};
