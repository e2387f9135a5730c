// Builds a file of our C with its driver, either to trace it or for libFuzzer, which needs clang.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";

export interface NativeTarget {
  /** The driver in this folder, and the file that it drives. */
  readonly driver: string;
  readonly source: string;
  /** What the driver links under libFuzzer. */
  readonly libraries?: readonly string[];
  readonly env?: object;
  /** The cases that libFuzzer starts from. */
  readonly samples: readonly (string | Uint8Array)[];
}

export const hasCompiler = () => spawnSync("cc", ["--version"]).status === 0;

function withProgram({ driver, source, env }: NativeTarget, compiler, flags, use) {
  const folder = mkdtempSync(join(tmpdir(), "porthole-scan-"));
  const program = join(folder, "scan");
  const sources = ["-I", dirname(sourcePath(source)), sourcePath(source), sourcePath(`test/fuzz/native/${driver}`)];
  try {
    execFileSync(compiler, ["-g", "-O1", ...sources, ...flags, "-o", program]);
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
