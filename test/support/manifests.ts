import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import * as assert from "uvu/assert";

const list = (value): string[] => [value ?? []].flat();
const isOurs = (path: string) => !path.startsWith("$(");

/** Our TypeScript modules by specifier, and what is preloaded, as `mcconfig` reads a manifest. */
export function resolveManifest(
  path: string,
  platform: string,
  found = { modules: new Map<string, string>(), preloads: [] },
) {
  const manifest = JSON.parse(fs.readFileSync(path, "utf8"));
  for (const part of [manifest, manifest.platforms?.[platform] ?? manifest.platforms?.["..."] ?? {}]) {
    for (const include of list(part.include).filter(isOurs))
      resolveManifest(join(dirname(path), include), platform, found);
    found.preloads.push(...list(part.preload));
    for (const [target, sources] of Object.entries(part.modules ?? {})) {
      for (const source of list(sources).filter(isOurs)) {
        const folder = join(dirname(path), dirname(source));
        const names = fs.readdirSync(folder).map((file) => [file.replace(/\.\w+$/, ""), file]);
        const matches = names.filter(([name, file]) => ["*", name, file].includes(basename(source)));
        assert.ok(matches.length > 0, `${path}: nothing matches ${source}`);
        for (const [name, file] of matches.filter(([, file]) => /(?<!\.d)\.ts$/.test(file))) {
          found.modules.set(target.replace("*", name), join(folder, file));
        }
      }
    }
  }
  return found;
}
