// Usage: node strip-types.mjs MAKEFILE TSC
// Writes the JavaScript that mcconfig's makefile expects for each of Porthole's sources, where that is out of date.
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const TYPESCRIPT_RULE = /^\$\(TMP_DIR\)(\/tsc\/\S+\.js) : (\S+\.ts) /gm;
const ROOT = new URL("../../../", import.meta.url);
const FOLDERS = ["modules/", "hosts/", "examples/"].map((path) => fileURLToPath(new URL(path, ROOT)));

const [makefile, tsc] = process.argv.slice(2);
const tsconfig = join(dirname(makefile), "modules/tsconfig-base.json");
const changedAt = (path) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const stale = [...fs.readFileSync(makefile, "utf8").matchAll(TYPESCRIPT_RULE)]
  .map(([, target, source]) => ({ target: join(dirname(makefile), target), source }))
  .filter(({ source }) => FOLDERS.some((folder) => fs.realpathSync(source).startsWith(folder)))
  .filter(({ target, source }) => changedAt(target) < Math.max(changedAt(source), changedAt(tsconfig)));

// Without a tsc, make's own rule fails and names it.
if (stale.length > 0 && tsc) {
  // A git include has no node_modules, so the compiler is the one that mcconfig would run.
  const ts = createRequire(fs.realpathSync(tsc))("typescript");
  const { target: language, module } = JSON.parse(fs.readFileSync(tsconfig, "utf8")).compilerOptions;
  for (const { target, source } of stale) {
    const { outputText, sourceMapText } = ts.transpileModule(fs.readFileSync(source, "utf8"), {
      fileName: source,
      compilerOptions: { target: language, module, sourceMap: true },
    });
    const sourceMap = { ...JSON.parse(sourceMapText), sources: [relative(dirname(target), source)] };
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(`${target}.map`, JSON.stringify(sourceMap));
    fs.writeFileSync(target, outputText);
  }
}
