// Runs libFuzzer, which needs clang, on the JSON scanner's twin in C: ts-node test/fuzz/native/json-scan.ts [SECONDS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GRAMMAR_TEXT } from "../../../modules/json/grammar";
import { sourcePath } from "../../../simulator/engines/sources";
import { JSON_DOCUMENTS } from "../samples";

/** Builds json-scan.c in a new folder, and gives `use` a way to run it. */
export function withScanProgram(compiler, flags, use) {
  const folder = mkdtempSync(join(tmpdir(), "porthole-scan-"));
  const program = join(folder, "scan");
  const sources = ["test/fuzz/native/json-scan.c", "hosts/moddable/json/portholeJsonScan.c"].map((it) =>
    sourcePath(it),
  );
  const env = { ...process.env, GRAMMAR: GRAMMAR_TEXT };
  try {
    execFileSync(compiler, ["-g", "-O1", ...flags, "-I", sourcePath("hosts/moddable/json"), ...sources, "-o", program]);
    return use((args, options) => execFileSync(program, args, { env, ...options }), folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (require.main === module) {
  withScanProgram("clang", ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"], (run, folder) => {
    const corpus = mkdtempSync(join(folder, "corpus-"));
    JSON_DOCUMENTS.forEach((text, at) => writeFileSync(join(corpus, `${at}`), `\x07\x21${text}`));
    run([corpus, `-max_total_time=${process.argv[2] ?? 60}`, "-max_len=512"], { stdio: "inherit" });
  });
}
