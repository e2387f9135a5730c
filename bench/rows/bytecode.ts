import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "../../test/support/loopback";
import { atomsOf } from "../../test/support/xsb";
import { type Figure, formatValue } from "../figure";
import { configure, requireSdk, runTool } from "../release";

const ROOT = sourcePath("manifest.json");

async function size(label: string, scripts: string[]): Promise<Figure> {
  const folder = scratchFolder();
  const names = new Set<string>();
  let value = 0;
  for (const script of scripts) {
    await runTool("xsc", [script, "-c", "-e", "-o", folder, "-r", "module"]);
    const parts = atomsOf(readFileSync(join(folder, "module.xsb")));
    value += (parts.get("CODE") as Buffer).length;
    for (const name of (parts.get("SYMB") as Buffer).toString("latin1", 2).split("\0")) names.add(name);
  }
  const note = `${scripts.length} modules, and ${formatValue([...names].join("\0").length, "bytes")} of names`;
  return { label, value, unit: "bytes", note };
}

/** The manifests that an app may include beside the root one. */
function optionalManifests(): string[] {
  const included = readFileSync(sourcePath("hosts/moddable/manifest.json"), "utf8");
  return ["modules", "hosts/moddable"].flatMap((folder) =>
    (readdirSync(sourcePath(folder), { recursive: true }) as string[])
      .filter((path) => path.endsWith("manifest.json") && dirname(path) !== "." && !included.includes(`./${path}`))
      .sort()
      .map((path) => sourcePath(join(folder, path))),
  );
}

async function ourScripts(...manifests: string[]): Promise<[source: string, script: string][]> {
  const { scripts } = await configure(manifests);
  return [...scripts].map(([source, script]) => [relative(sourcePath("."), source), script]);
}

export async function* bytecode(): AsyncGenerator<Figure> {
  requireSdk();
  const core = await ourScripts(ROOT);
  const under = (pattern: RegExp): string[] => core.filter(([source]) => pattern.test(source)).map((it) => it[1]);
  yield size("Bytecode of the root manifest", under(/^/));
  yield size("  modules/, with cap_http_request", under(/^modules/));
  yield size("  the Moddable host", under(/^hosts/));
  for (const manifest of optionalManifests()) {
    const added = (await ourScripts(ROOT, manifest)).filter(([source]) => !core.some((it) => it[0] === source));
    const name =
      basename(manifest) === "manifest.json" ? basename(dirname(manifest)) : basename(manifest).split(".")[0];
    yield size(
      `Added by ${name}`,
      added.map((it) => it[1]),
    );
  }
}
