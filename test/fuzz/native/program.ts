// Builds a native scanner with its driver, either to trace it or for libFuzzer, which needs clang.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";

export interface NativeTarget {
  /** The driver in this folder, and the scanner's own file. */
  readonly driver: string;
  readonly scanner: string;
  readonly env?: object;
  /** The cases that libFuzzer starts from. */
  readonly samples: readonly string[];
}

export const hasCompiler = () => spawnSync("cc", ["--version"]).status === 0;

function withProgram({ driver, scanner, env }: NativeTarget, compiler, flags, use) {
  const folder = mkdtempSync(join(tmpdir(), "porthole-scan-"));
  const program = join(folder, "scan");
  const sources = ["-I", dirname(sourcePath(scanner)), sourcePath(scanner), sourcePath(`test/fuzz/native/${driver}`)];
  try {
    execFileSync(compiler, ["-g", "-O1", ...flags, ...sources, "-o", program]);
    return use((args, options) => execFileSync(program, args, { env: { ...process.env, ...env }, ...options }), folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The line that the driver writes for each case. */
export function traceCases(target: NativeTarget, cases: Uint8Array[]): string[] {
  const input = Buffer.concat(cases.flatMap((it) => [Uint8Array.of(it.length >> 8, it.length), it]));
  const flags = ["-DTRACE", sourcePath("test/fuzz/native/trace.c")];
  return withProgram(target, "cc", flags, (run) => String(run([], { input, maxBuffer: 1 << 28 })).split("\n"));
}

export function fuzzNative(target: NativeTarget, seconds: number) {
  withProgram(target, "clang", ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"], (run, folder) => {
    const corpus = mkdtempSync(join(folder, "corpus-"));
    target.samples.forEach((sample, at) => writeFileSync(join(corpus, `${at}`), sample));
    run([corpus, `-max_total_time=${seconds}`, "-max_len=512"], { stdio: "inherit" });
  });
}
