// What Porthole takes for granted of the installed SDK. A failure here means that a workaround or a list needs another look.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";

const sdkPath = (path) => join(process.env.MODDABLE, path);
const read = (path) => readFileSync(path, "utf8");

test("each workaround names this SDK's version", () => {
  const folder = sourcePath("hosts/moddable/workarounds");
  const version = read(sdkPath("tools/VERSION")).trim();
  const files = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  assert.ok(files.length > 0);
  for (const name of files) assert.match(read(join(folder, name)), `SDK ${version}`, name);
});

test("XS still allocates a match's scratch space twice", () => {
  const source = /^txInteger\* fxAllocateRegExpData[^]*?^}/m.exec(read(sdkPath("xs/sources/xsre.c")))[0];
  assert.match(source, /fxNewChunk[^]*c_malloc/);
  assert.not.match(source, /\belse\b/);
});

test("a chip's XS still keeps property names", () => {
  assert.match(read(sdkPath("xs/sources/xsCommon.h")), /#define mxKeysGarbageCollection 0/);
  assert.not.match(read(sdkPath("xs/platforms/esp/xsPlatform.h")), "mxKeysGarbageCollection");
});

test("the boards that keep the SDK's creation are those with PSRAM", () => {
  const targets = sdkPath("build/devices/esp32/targets");
  const withPsram = readdirSync(targets).filter((board) => {
    const settings = join(targets, board, "sdkconfig/sdkconfig.defaults");
    return existsSync(settings) && /^CONFIG_SPIRAM=y/m.test(read(settings));
  });
  const { platforms } = JSON.parse(read(sourcePath("hosts/moddable/creation.json")));
  const keeping = Object.keys(platforms).filter((name) => !platforms[name].creation);
  assert.equal(keeping.sort(), withPsram.map((board) => `esp32/${board}`).sort());
});

test.run();
