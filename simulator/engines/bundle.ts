import { build, type BuildOptions, type Plugin } from "esbuild";
import { join, relative } from "node:path";
import { sourcePath } from "./sources";

/** Leaves modules/ out of a bundle, which then imports it from flash as an app does. */
const fromFlash: Plugin = {
  name: "from-flash",
  setup({ onResolve }) {
    onResolve({ filter: /^porthole\// }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const name = relative(sourcePath("modules"), join(resolveDir, path));
      return name.startsWith("..") ? undefined : { path: `porthole/${name}`, external: true };
    });
  },
};

/** xsnap links the core's C, so its scripts do without the WebAssembly. */
const linkedCore: Plugin = {
  name: "linked-core",
  setup({ onLoad }) {
    onLoad({ filter: /modules.base.core.native\.[jt]s$/ }, () => ({
      contents: "export const { native } = globalThis;",
    }));
  },
};

/** One script for xsnap. The relative imports of `code` start at the package's root; one of Node's is an error. */
export function bundleScript(code: string, options: BuildOptions = {}): Promise<string> {
  const plugins = [...(options.plugins ?? []), linkedCore];
  return bundle(code, { ...options, plugins, format: "iife", banner: { js: '"use strict";' } });
}

/** Likewise, one module for a Moddable app. */
export function bundleModule(code: string, options: BuildOptions = {}): Promise<string> {
  return bundle(code, { ...options, format: "esm", plugins: [...(options.plugins ?? []), fromFlash] });
}

async function bundle(contents: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    stdin: { contents, resolveDir: sourcePath(".") },
    absWorkingDir: sourcePath("."),
    bundle: true,
    platform: "neutral",
    mainFields: ["module", "main"],
    target: "es2022",
    logLevel: "silent",
    write: false,
  });
  return outputFiles[0].text;
}
