// What a portable suite may ask of the engine it runs on. This is Node's; the XS shim swaps in its own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A file of the reference data that may lie beside the checkout, or undefined. */
export function readShared(path) {
  const file = join(__dirname, "../../../shared/data", path);
  return existsSync(file) ? new Uint8Array(readFileSync(file)) : undefined;
}

/** Call this in place of declaring a test that cannot run here. */
export function skipped(what, why) {
  console.log(`skipped: ${what} (${why})`);
}
