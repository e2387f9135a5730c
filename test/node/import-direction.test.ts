// The rules that `npm run lint` holds imports to, on a small tree with faults planted in it.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "../support/loopback";

const TYPE = "export type A = 1;";
const ALLOWED = {
  "tsconfig.json": '{"compilerOptions": {"paths": {"porthole/moddable/*": ["./hosts/moddable/*"]}}}',
  "cli/a.ts": 'import "../simulator/a"; export type A = 1;',
  "simulator/a.ts": 'import "../hosts/moddable/a";',
  "hosts/moddable/a.ts": 'import "../../modules/index";',
  "modules/index.ts": 'import "./groups/a";',
  "modules/groups/a.ts": 'import "../porthole"; import "../read/a";',
  "modules/porthole.ts": `import "./net/a"; ${TYPE}`,
  "modules/read/a.ts": TYPE,
  "modules/net/a.ts": TYPE,
  "modules/base/a.ts": TYPE,
  "modules/new/a.ts": TYPE,
  "test/a.ts": TYPE,
};
const PLANTED = [
  ["no-cycle", "modules/base/one.ts", 'import type { A } from "./two"; export type B = A;'],
  [undefined, "modules/base/two.ts", 'import type { B } from "./one"; export type A = B;'],
  ["no-upward-import", "modules/base/up.ts", 'import type { A } from "../net/a";'],
  ["no-upward-import", "modules/read/up.ts", 'import type { A } from "../porthole";'],
  ["no-upward-import", "nvs/export.ts", 'export * from "../cli/a";'],
  ["no-upward-import", "nvs/dynamic.ts", 'void import("./../cli/a");'],
  ["no-upward-import", "nvs/require.ts", 'require("../cli/a");'],
  ["no-upward-import", "nvs/type.ts", 'export type A = import("../cli/a").A;'],
  ["no-upward-import", "nvs/alias.ts", 'import "porthole/moddable/a";'],
  ["no-upward-import", "cli/tests.ts", 'import "../test/a";'],
  ["in-a-layer", "cli/new.ts", 'import "../modules/new/a";'],
  ["portable", "modules/base/node.ts", 'import "node:fs";'],
];

test("lint fails on a cycle and on each way to import upward, and on nothing else", () => {
  const cwd = scratchFolder();
  for (const [path, text] of [...Object.entries(ALLOWED), ...PLANTED.map((it) => it.slice(1))]) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const command = [sourcePath("node_modules/.bin/depcruise"), "--config", sourcePath(".dependency-cruiser.cjs"), "."];
  const { status, stdout } = spawnSync(process.execPath, command, { cwd, encoding: "utf8" });
  const found = [...stdout.matchAll(/error.*? ([a-z-]+).*?: .*?([\w/]+\.ts)/g)].map((it) => `${it[1]} ${it[2]}`);
  assert.equal(found.sort(), PLANTED.flatMap(([rule, path]) => (rule ? `${rule} ${path}` : [])).sort());
  assert.is(status, found.length);
});

test("the architecture page names every folder of code in modules/", () => {
  const page = readFileSync(sourcePath("docs/architecture.md"), "utf8");
  const sources = readdirSync(sourcePath("modules"), { recursive: true }).filter((path) => path.endsWith(".ts"));
  const folders = new Set(sources.map((path) => basename(dirname(join("modules", path)))));
  assert.equal(
    [...folders].filter((name) => !page.includes(`\`${name}/\``)),
    [],
  );
});

test.run();
