import { existsSync } from "node:fs";
import { join } from "node:path";

// This file runs from simulator/engines, or compiled, from dist/simulator/engines.
const ROOT = join(__dirname, existsSync(join(__dirname, "../../package.json")) ? "../.." : "../../..");

/** The path of one of the package's source files. The XS engines are built from source. */
export function sourcePath(path: string): string {
  return join(ROOT, path);
}
