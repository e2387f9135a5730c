// Compiles core/ to WebAssembly: `npm run core`. With `--check` it changes nothing, and fails if the result is not what
// is committed, or if a source is not as clang-format has it. Other versions of the tools give other results.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, digest } from "../simulator/engines/cache";
import { CLANG, compileObjects, coreFiles, produce, STRICT_FLAGS } from "../simulator/engines/core";
import { sourcePath } from "../simulator/engines/sources";

const MODULE = "modules/base/core/wasm.ts";
const COMPILER = [CLANG, "--target=wasm32", "-ffreestanding", "-mbulk-memory", "-fvisibility=hidden", "-Os"] as const;
// With the stack first, running out of it is a trap, and overwrites no table. What is undefined is imported.
const LINKER = [
  "wasm-ld-14",
  "--no-entry",
  "--export-dynamic",
  "--export=__heap_base",
  "--allow-undefined",
  "--stack-first",
  "--strip-all",
] as const;

async function build(): Promise<string> {
  const objects = await compileObjects([...COMPILER, ...STRICT_FLAGS], coreFiles(".c"));
  const binary = join(cacheFolder("wasm"), `${digest(JSON.stringify([LINKER, objects]))}.wasm`);
  await produce(binary, LINKER, objects);
  const base64 = readFileSync(binary, "base64");
  return `// Written by \`npm run core\` from core/. Do not edit.\nexport const WASM_BASE64: string = "${base64}";\n`;
}

async function main(isCheck: boolean): Promise<void> {
  const format = isCheck ? ["--dry-run", "--Werror"] : ["-i"];
  execFileSync("clang-format-14", [...format, ...coreFiles(".c", ".h")], { stdio: "inherit" });
  const text = await build();
  if (!isCheck) writeFileSync(sourcePath(MODULE), text);
  else if (text !== readFileSync(sourcePath(MODULE), "utf8"))
    throw new Error(`${MODULE} is stale: run \`npm run core\`.`);
}

main(process.argv.includes("--check")).catch((error) => {
  console.error(error.stderr || error.message);
  process.exitCode = 1;
});
