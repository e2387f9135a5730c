// What can be said of the manifests without the SDK. test/sdk/manifest.test.ts links them.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { resolveManifest } from "../support/manifests";

const root = join(__dirname, "../..");
const PLATFORMS = ["esp32", "lin", "mac", "win"];
const OUR_IMPORT = /^(?:import|export)\b(?:[^"';]*\bfrom)?\s*"((?:\.|porthole\/)[^"]*)"/gm;

for (const manifest of ["manifest.json", "hosts/firmware/manifest.json"]) {
  test(`${manifest} maps every module of ours that its modules import or preload, on each platform`, () => {
    for (const platform of PLATFORMS) {
      const { modules, preloads } = resolveManifest(join(root, manifest), platform);
      const wanted = [...modules].flatMap(([specifier, path]) =>
        [...fs.readFileSync(path, "utf8").matchAll(OUR_IMPORT)].map(([, name]) =>
          name.startsWith(".") ? join(dirname(specifier), name) : name,
        ),
      );
      assert.ok(wanted.includes("porthole/moddable/platform"));
      // No wildcard either: in `preload` one does not match TypeScript.
      wanted.push(...preloads.filter((name) => name.startsWith("porthole/")));
      assert.equal([platform, wanted.filter((name) => !modules.has(name))], [platform, []]);
    }
  });
}

test("the library's manifest leaves out what is optional", () => {
  const names = [...resolveManifest(join(root, "manifest.json"), "esp32").modules.keys()];
  assert.equal(
    names.filter((name) =>
      /^porthole\/((console|read\/(jq|markup)|providers|groups\/\w+|device)\/|groups\/cap_)/.test(name),
    ),
    ["porthole/groups/cap_http_request"],
  );
});

test("a chip's manifest for the desktop has the XS heap that the library gives a chip, and leaves a chip alone", () => {
  const read = (path) => JSON.parse(fs.readFileSync(join(root, "hosts/moddable", path), "utf8")).platforms;
  assert.equal(read("desktop/heap.json"), { esp32: {}, "...": read("creation.json").esp32 });
  assert.is(read("creation.json")["..."].creation.stack, read("creation.json").esp32.creation.stack);
});

test("the firmware's partitions fill 4 MB end to end, starting with NVS where provisioning writes it", () => {
  const rows = fs
    .readFileSync(join(root, "hosts/moddable/device/partitions.csv"), "utf8")
    .split("\n")
    .filter((line) => /^\w/.test(line))
    .map((line) => line.split(/, */))
    .map(([name, , , offset, size]) => ({ name, offset: Number(offset), size: Number(size) }));
  assert.equal(rows[0], { name: "nvs", offset: 0x9000, size: 0x6000 });
  assert.ok(rows.some(({ name }) => name === "storage"));
  assert.equal(
    rows.map(({ offset, size }) => offset + size),
    [...rows.slice(1).map(({ offset }) => offset), 4 << 20],
  );
});

test.run();
