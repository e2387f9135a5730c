import { ESLint } from "eslint";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";

const eslint = new ESLint({ cwd: sourcePath(".") });

async function isRefused(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  return messages.some(({ ruleId }) => ruleId === "porthole/import-direction");
}

test("lint lets a folder import those below it, and no other", async () => {
  const layers = ["cli", "simulator", "hosts", "nvs", "modules"];
  for (const [at, from] of layers.entries()) {
    for (const to of [...layers, "test", "bench", "examples"]) {
      const refused = await isRefused(`${from}/a/b.ts`, `import "../../${to}/c";`);
      assert.is(refused, !layers.slice(at).includes(to), `${from} → ${to}`);
    }
  }
});

test("lint sees every way to import", async () => {
  for (const code of [
    'import type { A } from "../cli/a";',
    'export * from "../cli/a";',
    'void import("./../cli/a");',
    'require("../cli/a");',
    'export type A = import("../cli/a").A;',
    'import "porthole/moddable/host";',
  ]) {
    assert.ok(await isRefused("nvs/b.ts", code), code);
  }
});

test.run();
