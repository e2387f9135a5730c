import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, posix } from "node:path";
import { findSdk } from "../../../simulator/engines/moddable/sdk";

export interface Linked {
  /** What each module imports, by specifier. */
  imports: Map<string, string[]>;
  preloads: string[];
  /** What `mcconfig`, the compilers and the linker complained of. */
  warnings: string[];
  /** Native functions that script calls and no C file of the build defines. */
  missingNatives: string[];
  partitions?: string;
}

const MODULE_RULE = /^\$\(MODULES_DIR\)\/(\S+)\.xsb: (\S+)/gm;
const TYPESCRIPT_RULE = /^(\$\(TMP_DIR\)\/tsc\/\S+\.js) : (\S+\.ts) /gm;
const C_RULE = /^\$\(TMP_DIR\)\/\S+\.o: (\/\S+\.[cm]) /gm;
/** The macro of core/base/export.h. */
const EXPORT = /^EXPORT\((\w+)/gm;
const IMPORT = /^(?:import|export)\b(?:[^"';]*\bfrom)?\s*["']([^"']+)["']/gm;

/**
 * Builds an app for any platform as far as that goes without its C compiler: `mcconfig` resolves the manifest, `tsc`
 * checks the sources against the SDK's typings, `xsc` compiles them, and `xsl` links and preloads them.
 */
export async function link(manifest: string, platform: string): Promise<Linked> {
  const out = fs.mkdtempSync(join(tmpdir(), "porthole-link-"));
  try {
    let log = await run(tool("mcconfig"), ["-d", "-p", platform, "-t", "build", "-o", out, manifest]);
    const files = fs.readdirSync(out, { recursive: true }).map((name) => join(out, String(name)));
    const find = (name: string) => files.find((path) => basename(path) === name);
    const tmp = dirname(find("manifest_flat.json")!);
    const makefile = fs.readFileSync(join(tmp, "makefile"), "utf8");
    const modules = join(tmp, "modules");
    const emitted = await compileTypeScript(makefile, tmp);

    const imports = new Map<string, string[]>();
    const binaries: string[] = [];
    for (const [, target, prerequisite] of makefile.matchAll(MODULE_RULE)) {
      const source = emitted.get(prerequisite) ?? prerequisite;
      const folder = dirname(join(modules, target));
      fs.mkdirSync(folder, { recursive: true });
      log += await run(tool("xsc"), [source, "-d", "-c", "-e", "-o", folder, "-r", basename(target)]);
      binaries.push(join(modules, `${target}.xsb`));
      const text = fs.readFileSync(source, "utf8");
      if (text.replace(/^(?:export \{\};|\/\/.*)$/gm, "").trim())
        imports.set(specifierOf(target), importsOf(target, text));
    }

    // `xsl` keeps the property names that C uses, which it learns from `xsid`.
    const cFiles = Array.from(makefile.matchAll(C_RULE), ([, path]) => path);
    for (const path of cFiles) {
      log += await run(tool("xsid"), [path, "-o", tmp]);
      binaries.push(join(tmp, `${basename(path)}.xsi`));
    }

    const preloads = [...makefile.matchAll(/^\t-p (\S+?)\\?$/gm)].map(([, path]) => path);
    const options = preloads.flatMap((path) => ["-p", path]);
    log += await run(tool("xsl"), ["-b", modules, "-o", tmp, ...options, "-s", "*", ...binaries]);

    const code = cFiles.map((path) => fs.readFileSync(path, "latin1").replace(EXPORT, "void core_$1(")).join("\n");
    const natives = [...fs.readFileSync(join(tmp, "mc.xs.h"), "utf8").matchAll(/^extern void (\w+)\(/gm)];
    const partitions = find("partitions.csv");
    return {
      imports,
      preloads: preloads.map((path) => specifierOf(path.replace(/\.xsb$/, ""))),
      // A native call that `xsc` cannot inline works as well; the SDK's own listener.js has one.
      warnings: log.split("\n").filter((line) => /warning|error/i.test(line) && !line.endsWith("optimize native!")),
      missingNatives: natives
        .map(([, name]) => name)
        .filter((name) => !new RegExp(`void\\s+${name}\\s*\\(`).test(code)),
      partitions: partitions && fs.readFileSync(partitions, "utf8"),
    };
  } finally {
    fs.rmSync(out, { recursive: true, force: true });
  }
}

/** One run of `tsc` with `mcconfig`'s options, where `make` has one a file. Gives each output by its name in the makefile. */
async function compileTypeScript(makefile: string, tmp: string): Promise<Map<string, string>> {
  const rules = [...makefile.matchAll(TYPESCRIPT_RULE)];
  const [project, outDir] = [join(tmp, "tsconfig.json"), join(tmp, "emitted")];
  const config = {
    extends: "./modules/tsconfig-base.json",
    compilerOptions: { rootDir: "/", outDir, removeComments: true },
    files: rules.map(([, , source]) => source),
  };
  fs.writeFileSync(project, JSON.stringify(config));
  await run(process.execPath, [require.resolve("typescript/bin/tsc"), "-p", project]);
  return new Map(rules.map(([, target, source]) => [target, join(outDir, source.replace(/ts$/, "js"))]));
}

function importsOf(target: string, text: string): string[] {
  return [...text.matchAll(IMPORT)].map(([, name]) => (name[0] === "." ? posix.join(dirname(target), name) : name));
}

/** `mcconfig` files `embedded:io/x` under `~.embedded/io/x`. */
function specifierOf(target: string): string {
  return target.replace(/^~\.(\w+)\//, "$1:");
}

function tool(name: string): string {
  return join(findSdk().tools, name);
}

function run(command: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, (error, out, err) =>
      error ? reject(new Error(`${basename(command)} failed:\n${out}${err}`)) : resolve(`${out}${err}`),
    );
  });
}
