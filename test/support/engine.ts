// What a portable suite may ask of the engine it runs on. This is Node's; the XS shim swaps in test/shim/xs/engine.ts.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export const engineName: "node" | "xs" | "moddable" = "node";

/** A file of the reference data that may lie beside the checkout, or undefined. */
export function readShared(path) {
  const file = join(__dirname, "../../../shared/data", path);
  return existsSync(file) ? new Uint8Array(readFileSync(file)) : undefined;
}

/** Call this in place of declaring a test that cannot run here. */
export function skipped(what, why) {
  console.log(`skipped: ${what} (${why})`);
}

/** The heap in use after a collection. Exact on XS; on a busy machine, Node's drifts by up to 1 MB. */
export function liveHeapBytes() {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  // The second collection waits for the first to free its array buffers.
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/**
 * Only xsnap has one. `stop` gives the most that the live slots and chunks have grown since `start`, and the deepest stack.
 * It looks whenever an allocation would pass `slots` or `bytes`, once a step has been allocated since it last did.
 */
export const heapWatch:
  | {
      start(slots: number, bytes: number, stepSlots: number, stepBytes: number): void;
      stop(): { slots: number; bytes: number; stack: number };
    }
  | undefined = undefined;
