// What a newcomer meets in the first build and the first start.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildGenerated } from "../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { findSdk } from "../../simulator/engines/moddable/sdk";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "../support/loopback";

const START = `
  import { createPorts } from "porthole/moddable/host";
  try { createPorts(); trace("started\\n"); } catch (error) { trace(error.message + "\\n"); }`;

/** The files that `make` would give to `tsc`, in a first build. */
function compiledOneByOne(manifest) {
  const out = scratchFolder();
  const env = { ...process.env, PATH: [sourcePath("node_modules/.bin"), process.env.PATH].join(delimiter) };
  execFileSync(join(findSdk().tools, "mcconfig"), ["-d", "-p", "lin", "-t", "build", "-o", out, manifest]);
  const tmp = dirname(fs.readdirSync(out, { recursive: true }).find((name) => name.endsWith("manifest_flat.json")));
  const plan = execFileSync("make", ["--dry-run", "-f", join(out, tmp, "makefile"), "build"], {
    env,
    maxBuffer: Infinity,
  });
  return Array.from(String(plan).matchAll(/^tsc -p \S+\/modules\/(\S+)-tsconfig\.json/gm), ([, name]) => name).sort();
}

async function start(manifests, stack) {
  const manifest = { include: manifests.map(sourcePath), preload: [] };
  const creation = stack && { ...ESP32_CREATION, stack };
  const { binary } = await buildGenerated(`stack ${manifests}`, { main: START }, manifest, { creation });
  return (await runMcsim(binary, { until: () => true, timeoutMs: 60_000 })).lines[0];
}

test("from a checkout, tsc runs for the app's own files and for none of Porthole's", () => {
  for (const app of ["hosts/firmware", "examples/agent"]) {
    assert.equal(compiledOneByOne(sourcePath(`${app}/manifest.json`)), []);
  }
  const app = scratchFolder();
  const manifest = { include: sourcePath("manifest.json"), modules: { "*": "./main" } };
  fs.writeFileSync(join(app, "manifest.json"), JSON.stringify(manifest));
  fs.writeFileSync(join(app, "main.ts"), "export {};");
  assert.equal(compiledOneByOne(join(app, "manifest.json")), ["main"]);
});

test("createPorts refuses a stack that is too small, and says what to set", async () => {
  assert.match(
    await start(["manifest.json"], 383),
    /has 383\. Set "stack" to 384 or more in the manifest's "creation"/,
  );
});

test("the readers of documents need a larger stack, which the library's manifest gives the desktop too", async () => {
  const manifests = ["manifest.json", "modules/groups/cap_web_fetch.manifest.json"];
  assert.match(await start(manifests, 479), /with web_fetch, read_file or the providers.*Set "stack" to 480/);
  assert.is(await start(manifests, undefined), "started");
});

test.run();
