// The manual's Moddable app, outside the checkout, on the package as a user gets it.
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cacheFolder, digest } from "../../simulator/engines/cache";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { findSdk } from "../../simulator/engines/moddable/sdk";
import { sourcePath } from "../../simulator/engines/sources";
import { reply } from "../support/bytes";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { examples, install, pack, repository, run, userEnv } from "../support/package";
import { link } from "./support/link";

const GREETING = "hello from loopback";
const [MANIFEST] = examples("app.md", "json");
// Builds are cached by path, so the project is always in the same place.
const project = join(cacheFolder("installed", digest(sourcePath("."))), "hello");
let server;
let checkout;

function writeApp(folder, manifest) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, "main.js"), examples("app.md", "js", server)[0]);
  fs.writeFileSync(join(folder, "manifest.json"), manifest);
  return join(folder, "manifest.json");
}

async function assertGreets(binary) {
  const { lines, abort } = await runMcsim(binary, { until: (line) => line === GREETING, timeoutMs: 60_000 });
  assert.equal({ last: lines.at(-1), abort }, { last: GREETING, abort: undefined });
}

test.before(async () => {
  server = await loopbackServer(() => reply(GREETING));
  checkout = await repository();
  fs.rmSync(project, { recursive: true, force: true });
  await install(await pack(checkout), project);
  writeApp(project, MANIFEST);
});
test.after(() => server.close());

test("the manual's app runs on a stock heap, with the library from node_modules", async () => {
  const { binary, warnings } = await buildApp({ manifest: join(project, "manifest.json"), creation: ESP32_CREATION });
  assert.equal(warnings, []);
  await assertGreets(binary);
});

test("from node_modules, every optional part passes the real tsc and links for an ESP32", async () => {
  const library = join(project, "node_modules/xs-porthole");
  const parts = fs
    .readdirSync(join(library, "modules"), { recursive: true })
    .filter((it) => /manifest\.json$/.test(it));
  const include = [join(library, "examples/agent/manifest.json"), ...parts.map((it) => join(library, "modules", it))];
  const { imports, warnings } = await link(
    writeApp(join(scratchFolder(), "all"), JSON.stringify({ include })),
    "esp32",
  );
  const missing = [...imports.values()].flat().filter((name) => !imports.has(name));
  assert.ok(imports.has("porthole/providers/index"));
  assert.equal({ warnings, missing }, { warnings: [], missing: [] });
});

test("mcconfig clones the library for a git include, and the app passes the real tsc and links", async () => {
  const manifest = JSON.stringify({ ...JSON.parse(MANIFEST), include: [{ git: `file://${checkout}` }] });
  const { imports, warnings } = await link(writeApp(join(scratchFolder(), "cloned"), manifest), "lin");
  assert.equal(warnings, []);
  assert.equal(
    imports.get("main").map((name) => imports.has(name)),
    [true, true],
  );
});

test("the installed command runs a call with --engine moddable", async () => {
  const call = ["call", "http_request", JSON.stringify({ url: server.url() }), "--allow", "127.0.0.1"];
  const output = await run(project, ["node_modules/.bin/porthole", ...call, "--engine", "moddable"]);
  assert.is(JSON.parse(output).body, GREETING);
});

test("the manual's app runs when mcconfig -m builds it, and no tsc is run", async () => {
  const [out, first] = [scratchFolder(), scratchFolder()];
  fs.writeFileSync(join(first, "tsc"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const PATH = [first, findSdk().tools, process.env.PATH].join(delimiter);
  const env = userEnv({ PATH });
  await run(project, ["mcconfig", "-d", "-m", "-p", "lin", "-t", "build", "-o", out], env);
  await assertGreets(join(out, "bin/lin/mc/debug/hello/mc.so"));
});

test.run();
