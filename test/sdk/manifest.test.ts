// All of a board's build that needs no ESP-IDF.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { link, type Linked } from "./support/link";

const root = join(__dirname, "../..");
const firmware = join(root, "hosts/firmware/manifest.json");
const folder = fs.mkdtempSync(join(tmpdir(), "porthole-manifest-"));

function app(manifest: object): string {
  const path = join(fs.mkdtempSync(join(folder, "app-")), "manifest.json");
  fs.writeFileSync(path, JSON.stringify(manifest));
  return path;
}

/** Preloading a module preloads what it imports, and a preload wildcard never matches TypeScript. */
function assertSound({ imports, preloads, warnings, missingNatives }: Linked): void {
  const preloaded = new Set(preloads);
  for (const name of preloaded) for (const imported of imports.get(name) ?? []) preloaded.add(imported);
  const ours = [...imports.keys()].filter((name) => name.startsWith("porthole/"));
  assert.ok(ours.includes("porthole/moddable/host") && preloaded.has("embedded:io/socket/tcp"));
  assert.equal(
    {
      warnings,
      missingNatives,
      missingImports: [...imports.values()].flat().filter((name) => !imports.has(name)),
      inTheBuildButNotPreloaded: ours.filter((name) => !preloaded.has(name)),
    },
    { warnings: [], missingNatives: [], missingImports: [], inTheBuildButNotPreloaded: [] },
  );
}

test.after(() => fs.rmSync(folder, { recursive: true }));

for (const board of ["nodemcu", "esp32s3", "esp32c3"]) {
  test(`the firmware links for esp32/${board}, all of it preloaded, with its own partition table`, async () => {
    const linked = await link(firmware, `esp32/${board}`);
    assertSound(linked);
    assert.ok(linked.imports.has("embedded:network/interface/wifi"));
    assert.match(linked.partitions!, /^nvs, +data, +nvs, +0x9000, +0x6000,/m);
    assert.match(linked.partitions!, /^storage, +data, +spiffs, +0x280000, +0x180000,/m);
  });
}

for (const platform of ["lin", "mac", "win"]) {
  test(`the firmware links for ${platform}, with nothing that could send Wi-Fi or NTP packets`, async () => {
    // Off Windows, mcconfig writes no makefile for it unless it is given one to build on.
    const build = { MAKE_FRAGMENT: "$(MODDABLE)/tools/mcconfig/make.lin.mk" };
    const linked = await link(platform === "win" ? app({ include: firmware, build }) : firmware, platform);
    assertSound(linked);
    assert.equal(
      [...linked.imports.keys()].filter((name) => /udp|wifi|^sntp|^setup\/network/.test(name)),
      [],
    );
  });
}

test("the library alone brings no optional group, peripheral or network set-up", async () => {
  const library = await link(app({ include: join(root, "manifest.json") }), "esp32");
  assertSound(library);
  const unwanted =
    /^porthole\/(console|read\/(jq|markup)|providers|device)\/|^(setup|pins)\/|wifi|sntp|provider\/builtin/;
  const names = [...library.imports.keys()];
  assert.equal(
    names.filter((name) => unwanted.test(name) || /^porthole\/groups\/(cap_|\w+\/)/.test(name)),
    ["porthole/groups/cap_http_request"],
  );
});

test.run();
