import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { transformSync } from "esbuild";
import { withLock } from "../../../nvs/lock";
import { cacheFolder, digest } from "../cache";
import type { Creation } from "./creation";
import { findMbedTls } from "./mbedtls";
import { findSdk, type Sdk } from "./sdk";

export interface BuildOptions {
  /** The path of the app's manifest. */
  readonly manifest: string;
  /** Replaces the manifest's own `creation`. */
  readonly creation?: Creation;
  /** Compile TypeScript as `mcconfig` does for a user, with one type-checking `tsc` a file. Slow. */
  readonly typeCheck?: boolean;
  /** Called when the cache does not hold the app, before compiling starts. */
  onCompile?(): void;
}

export interface Build {
  /** The path of `mc.so`. */
  readonly binary: string;
  /** What the linker could not keep in flash. */
  readonly warnings: string[];
}

/** The SHA-256 of each source file, by path. */
type Sources = Record<string, string>;

const KEPT_BUILDS = 4;
const MAX_OUTPUT_BYTES = 64 << 20;
const TYPESCRIPT_RULE = /^\$\(TMP_DIR\)(\/tsc\/\S+\.js) : (\S+\.ts) /gm;
const CHATTER = /^(?:# (?:cc|xsc|xsid|xsl|tsc|copy|mcrez) .*|.*cannot optimize native!|Total resource size.*)\n/gm;
// A debug build leaves XS unoptimised, which makes every run several times slower.
const OPTIMISE_XS = "$(XS_OBJECTS): C_FLAGS += -O2 -g0 -w\nporthole-xs: $(XS_OBJECTS)\n";

/** Builds an app for the desktop simulator, with the debugger in, or finds it in the cache. */
export async function buildApp(options: BuildOptions): Promise<Build> {
  const sdk = findSdk();
  const manifest = resolve(options.manifest);
  const folder = cacheFolder("apps", digest(JSON.stringify([sdk.root, manifest, options.creation, options.typeCheck])));
  return withLock(folder, () => new Project(sdk, folder, { ...options, manifest }).build());
}

/**
 * Builds an app whose modules are generated: `code` has each one's JavaScript by specifier, and `manifest` the rest,
 * with absolute paths. Builds that share a `name` share their intermediate files.
 */
export function buildGenerated(
  name: string,
  code: Record<string, string>,
  manifest: { include: string[]; preload: string[]; modules?: Record<string, string> },
  options: Omit<BuildOptions, "manifest"> = {},
): Promise<Build> {
  const folder = cacheFolder("generated", digest(name));
  return withLock(folder, () => {
    const modules = { ...manifest.modules };
    for (const [specifier, text] of Object.entries(code)) {
      modules[specifier] = join(folder, specifier);
      write(join(folder, `${specifier}.js`), text);
    }
    write(join(folder, "manifest.json"), JSON.stringify({ ...manifest, modules }));
    return buildApp({ ...options, manifest: join(folder, "manifest.json") });
  });
}

/** One app's folder in the cache. `make` works there incrementally, and results are filed by their sources. */
class Project {
  private readonly name: string;
  private readonly tmp: string;

  constructor(
    private readonly sdk: Sdk,
    private readonly folder: string,
    private readonly options: BuildOptions,
  ) {
    this.name = basename(dirname(options.manifest));
    this.tmp = join(folder, "tmp/lin/mc/debug", this.name);
  }

  async build(): Promise<Build> {
    // Without -m this only writes the makefile, which names every source.
    await this.run("mcconfig", ["-d", "-p", "lin", "-t", "build", "-o", this.folder, this.writeManifest()]);
    const makefile = fs.readFileSync(join(this.tmp, "makefile"), "utf8");
    const flatManifest = fs.readFileSync(join(this.tmp, "manifest_flat.json"), "utf8");
    const sources = this.hashSources(makefile);
    const inputs = [makefile, flatManifest, sources, findMbedTls().stamp];
    const result = join(this.folder, "builds", digest(JSON.stringify(inputs)));
    const [binary, report] = [join(result, "mc.so"), join(result, "warnings.json")];
    if (!fs.existsSync(report)) {
      this.options.onCompile?.();
      const output = await this.compile(makefile, sources);
      // What was built from a file that changed meanwhile must not be filed under its old content.
      if (changedPaths(sources, this.hashSources(makefile)).length > 0) return this.build();
      fs.mkdirSync(result, { recursive: true });
      fs.renameSync(join(this.folder, "bin/lin/mc/debug", this.name, "mc.so"), binary);
      fs.writeFileSync(report, JSON.stringify(output.match(/^### warning.*/gm) ?? []));
    }
    fs.utimesSync(result, new Date(), new Date());
    keepNewest(dirname(result), KEPT_BUILDS);
    return { binary, warnings: JSON.parse(fs.readFileSync(report, "utf8")) };
  }

  private writeManifest(): string {
    const { manifest, creation, typeCheck } = this.options;
    if (typeCheck && !creation) return manifest;
    const path = join(this.folder, "app", this.name, "manifest.json");
    // `true` does nothing in tsc's place; `transpile` has written its output by then.
    write(path, JSON.stringify({ include: [manifest], creation, typescript: typeCheck ? {} : { compiler: "true" } }));
    return path;
  }

  private hashSources(makefile: string): Sources {
    const paths = [...new Set(makefile.match(/(?<=\s)\/[^\s\\:]+/g))].filter(
      (path) => !path.startsWith(this.folder) && !path.startsWith(this.sdk.tools) && isFile(path),
    );
    paths.push(join(this.sdk.root, "tools/VERSION"));
    return Object.fromEntries(paths.map((path) => [path, digest(fs.readFileSync(path))]));
  }

  private async compile(makefile: string, sources: Sources): Promise<string> {
    const record = join(this.folder, "sources.json");
    const changed = changedPaths(sources, isFile(record) ? JSON.parse(fs.readFileSync(record, "utf8")) : {});
    fs.rmSync(record, { force: true });
    if (!this.options.typeCheck) this.transpile(makefile, changed);

    // XS itself is the same for every app with the same compiler flags, so it is compiled once.
    const flags = /^C_FLAGS = .*/m.exec(makefile)?.[0] ?? "";
    const xs = cacheFolder("xs", digest(this.sdk.root + sources[join(this.sdk.root, "tools/VERSION")] + flags));
    write(join(this.tmp, "xs.mk"), OPTIMISE_XS);
    const make = ["-f", join(this.tmp, "makefile"), "-f", join(this.tmp, "xs.mk"), `LIB_DIR=${xs}`];
    await withLock(xs, () => this.run("make", [...make, "porthole-xs"]));

    // Only a link prints warnings, and make trusts file times, which an npm install resets.
    fs.rmSync(join(this.tmp, "mc.xs.c"), { force: true });
    const output = await this.run("make", [...make, ...changed.map((path) => `--assume-new=${path}`), "build"]);
    write(record, JSON.stringify(sources));
    return output;
  }

  private transpile(makefile: string, changed: string[]): void {
    for (const [, target, source] of makefile.matchAll(TYPESCRIPT_RULE)) {
      const path = join(this.tmp, target);
      if (isFile(path) && !changed.includes(source)) continue;
      const { code, map } = transformSync(fs.readFileSync(source, "utf8"), {
        loader: "ts",
        sourcefile: relative(dirname(path), source),
        sourcemap: true,
        sourcesContent: false,
      });
      // xsc crashes on the empty map of a file that holds only types.
      write(path, JSON.parse(map).mappings ? `${code}//# sourceMappingURL=${basename(path)}.map\n` : code);
      write(`${path}.map`, map);
    }
  }

  private run(command: string, args: string[]): Promise<string> {
    const PATH = [this.sdk.tools, ...(this.options.typeCheck ? [tscFolder()] : []), process.env.PATH].join(delimiter);
    return new Promise((resolve, reject) => {
      execFile(command, args, { env: { ...process.env, PATH }, maxBuffer: MAX_OUTPUT_BYTES }, (error, out, err) => {
        const output = `${out}${err}`;
        if (!error) return resolve(output);
        const cause = output.replace(CHATTER, "").trim() || error.message;
        reject(new Error(`Building ${this.options.manifest} failed:\n${cause}`));
      });
    });
  }
}

function tscFolder(): string {
  return join(require.resolve("typescript/package.json"), "../../.bin");
}

function changedPaths(now: Sources, before: Sources): string[] {
  return Object.keys(now).filter((path) => now[path] !== before[path]);
}

function isFile(path: string): boolean {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Leaves a file that is right already alone, so that make sees no change. */
function write(path: string, text: string): void {
  if (isFile(path) && fs.readFileSync(path, "utf8") === text) return;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

function keepNewest(folder: string, count: number): void {
  const paths = fs.readdirSync(folder).map((name) => join(folder, name));
  paths.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const path of paths.slice(count)) fs.rmSync(path, { recursive: true });
}
