// Compiles core/ for the builds that are not the SDK's: WebAssembly, xsnap and the fuzz targets.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { cacheFolder, digest } from "./cache";
import { sourcePath } from "./sources";

/** A compiler, and then its flags. */
export type Compiler = readonly [string, ...string[]];

/** The committed WebAssembly is what this version makes. */
export const CLANG = "clang-14";
export const STRICT_FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror"];
export const SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

const INCLUDE = /^#include "(.+)"/gm;

const run = promisify(execFile);

/** The paths of the core's files with one of these endings, in the same order everywhere. */
export function coreFiles(...endings: string[]): string[] {
  const names = readdirSync(sourcePath("core"), { recursive: true }) as string[];
  return names
    .filter((name) => endings.some((ending) => name.endsWith(ending)))
    .sort()
    .map((name) => sourcePath(`core/${name}`));
}

/** Changes with the content of `sources`, and of what they include by a relative path. */
export function sourcesDigest(sources: readonly string[]): string {
  const paths = new Set(sources);
  const contents = [];
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    contents.push(relative(sourcePath("."), path), text);
    for (const [, name] of text.matchAll(INCLUDE)) {
      if (existsSync(join(dirname(path), name))) paths.add(join(dirname(path), name));
    }
  }
  return digest(JSON.stringify(contents));
}

/** The object file of each source, from the cache where it is there. */
export async function compileObjects(compiler: Compiler, sources: readonly string[]): Promise<string[]> {
  const { stdout: version } = await run(compiler[0], ["--version"]);
  const folder = cacheFolder("objects", digest(JSON.stringify([version, compiler])));
  const jobs = sources.map((source) => ({ source, object: join(folder, `${sourcesDigest([source])}.o`) }));
  const waiting = jobs.values();
  const work = async (): Promise<void> => {
    for (const { source, object } of waiting)
      await produce(object, compiler, ["-c", relative(sourcePath("."), source)]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return jobs.map(({ object }) => object);
}

/** Makes `path` unless it is there. Another process may be making it too, so it appears in one step. */
export async function produce(path: string, [command, ...flags]: Compiler, inputs: readonly string[]): Promise<void> {
  if (existsSync(path)) return;
  const partial = `${path}.${process.pid}`;
  await run(command, [...flags, ...inputs, "-o", partial], { cwd: sourcePath(".") });
  renameSync(partial, path);
}
