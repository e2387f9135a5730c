// What can be said of the manifests without the SDK. test/sdk/manifest.test.ts links them.
import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";

const root = join(__dirname, "../..");
const PLATFORMS = ["esp32", "lin", "mac", "win"];
const OUR_IMPORT = /^(?:import|export)\b(?:[^"';]*\bfrom)?\s*"((?:\.|porthole\/)[^"]*)"/gm;

const list = (value): string[] => [value ?? []].flat();
const isOurs = (path: string) => !path.startsWith("$(");

/** Our TypeScript modules by specifier, and what is preloaded, as `mcconfig` reads a manifest. */
function resolve(path: string, platform: string, found = { modules: new Map<string, string>(), preloads: [] }) {
  const manifest = JSON.parse(fs.readFileSync(path, "utf8"));
  for (const part of [manifest, manifest.platforms?.[platform] ?? manifest.platforms?.["..."] ?? {}]) {
    for (const include of list(part.include).filter(isOurs)) resolve(join(dirname(path), include), platform, found);
    found.preloads.push(...list(part.preload));
    for (const [target, sources] of Object.entries(part.modules ?? {})) {
      for (const source of list(sources).filter(isOurs)) {
        const folder = join(dirname(path), dirname(source));
        const names = fs.readdirSync(folder).map((file) => [file.replace(/\.\w+$/, ""), file]);
        const matches = names.filter(([name, file]) => ["*", name, file].includes(basename(source)));
        assert.ok(matches.length > 0, `${relative(root, path)}: nothing matches ${source}`);
        for (const [name, file] of matches.filter(([, file]) => /(?<!\.d)\.ts$/.test(file))) {
          found.modules.set(target.replace("*", name), join(folder, file));
        }
      }
    }
  }
  return found;
}

for (const manifest of ["manifest.json", "hosts/firmware/manifest.json"]) {
  test(`${manifest} maps every module of ours that its modules import or preload, on each platform`, () => {
    for (const platform of PLATFORMS) {
      const { modules, preloads } = resolve(join(root, manifest), platform);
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
  const names = [...resolve(join(root, "manifest.json"), "esp32").modules.keys()];
  assert.equal(
    names.filter((name) => /^porthole\/(console|extract|providers|groups|firmware)\//.test(name)),
    ["porthole/groups/cap_http_request"],
  );
});

test("the firmware's partitions fill 4 MB end to end, starting with NVS where provisioning writes it", () => {
  const rows = fs
    .readFileSync(join(root, "hosts/firmware/partitions.csv"), "utf8")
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
