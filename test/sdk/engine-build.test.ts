import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_C3_CREATION, ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";

const folder = fs.mkdtempSync(join(tmpdir(), "porthole-app-"));
const manifest = join(folder, "manifest.json");
const include = "$(MODDABLE)/examples/manifest_base.json";
fs.writeFileSync(manifest, JSON.stringify({ include, modules: { "*": "./*" }, preload: "flash" }));
fs.writeFileSync(join(folder, "types.ts"), "export type Word = string;");
const binaries = new Set<string>();

/** Builds and runs an app whose sources are dated as npm dates them. */
async function run(main: string, { flash = "export {};", ...options }: Record<string, unknown> = {}) {
  for (const [name, text] of Object.entries({ "main.ts": main, "flash.ts": flash })) {
    fs.writeFileSync(join(folder, name), String(text));
    fs.utimesSync(join(folder, name), new Date("1985-10-26"), new Date("1985-10-26"));
  }
  let compiled = false;
  const build = await buildApp({ manifest, creation: ESP32_CREATION, onCompile: () => (compiled = true), ...options });
  binaries.add(build.binary);
  return { compiled, ...build, ...(await runMcsim(build.binary, { until: () => true, timeoutMs: 60_000 })) };
}

test.after(() => {
  for (const path of [folder, ...[...binaries].map((binary) => join(binary, "../../.."))]) {
    fs.rmSync(path, { recursive: true, force: true });
  }
});

test("the cache goes by content and not by file times", async () => {
  const outcomes = [];
  for (const word of ["one", "two", "one"]) {
    const { lines, compiled } = await run(`trace("${word}\\n");`);
    outcomes.push([lines[0], compiled]);
  }
  assert.equal(outcomes.flat(), ["one", true, "two", true, "one", false]);
});

test("two builds of one app at once compile it once", async () => {
  const both = await Promise.all([run('trace("both\\n");'), run('trace("both\\n");')]);
  assert.equal(
    both.flatMap(({ lines }) => lines),
    ["both", "both"],
  );
  assert.is(both.filter(({ compiled }) => compiled).length, 1);
});

test("linker warnings come back, from the cache too", async () => {
  for (const fresh of [true, false]) {
    const { compiled, warnings } = await run('trace("\\n");', { flash: "export const loose = {};" });
    assert.equal([compiled, warnings], [fresh, ["### warning: flash: loose: not frozen"]]);
  }
});

test("70,000 bytes fit the heap of an ESP32 and abort an ESP32-C3", async () => {
  const main = "trace(`${new ArrayBuffer(70_000).byteLength}\\n`);";
  assert.equal((await run(main)).lines, ["70000"]);
  assert.match((await run(main, { creation: ESP32_C3_CREATION })).abort, /^memory full: Chunk allocation: 70\d+ bytes/);
});

test("the simulator's creations are those of the SDK's targets and of the library", () => {
  const creationOf = (target) => {
    const path = join(process.env.MODDABLE, "build/devices/esp32/targets", target, "manifest.json");
    return JSON.parse(fs.readFileSync(path, "utf8")).creation;
  };
  assert.equal(ESP32_CREATION, creationOf("nodemcu"));
  assert.equal(ESP32_CREATION, creationOf("esp32s3"));
  const { chunk, heap, stack } = ESP32_C3_CREATION;
  const library = JSON.parse(fs.readFileSync(join(__dirname, "../../hosts/moddable/creation.json"), "utf8"));
  const c3 = library.platforms.esp32.creation;
  assert.equal([chunk.initial, heap, stack], [1.5 * c3.chunk.initial, c3.heap, c3.stack]);
});

test("a type error fails a build only with the real compiler", async () => {
  const main = 'const count: number = "three"; trace(`${count}\\n`); export {};';
  assert.equal((await run(main)).lines, ["three"]);
  assert.equal((await run(main.replace("number", "string"), { typeCheck: true })).lines, ["three"]);
  assert.match(await run(main, { typeCheck: true }).catch((error) => error.message), /main\.ts.*TS2322/);
});

test.run();
