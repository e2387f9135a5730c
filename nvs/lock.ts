// One writer at a time for a folder of images. A writer's claim is the scratch folder in which it stages its files.
// So removing a claim is always safe: if its writer is alive after all, it has nothing left to put in place.
import { existsSync, lstatSync } from "node:fs";
import { findScratch, makeScratch, removeScratch } from "./scratch";

const PREFIX = ".porthole-nvs-";
/** A claim that has not changed for this long is dead, even if some process has its id by now. */
const STALE_MS = 10_000;
const MAX_WAIT_MS = 30_000;
const MAX_PAUSE_MS = 50;

export function isStale(path: string): boolean {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_MS;
}

/** Claims first and looks second, so that of two that come together, at least one sees the other and steps back. */
function tryClaim(folder: string): string | undefined {
  const claim = makeScratch(folder, PREFIX);
  let isAlone = true;
  for (const { path, isAbandoned } of findScratch(folder, PREFIX)) {
    if (path === claim) continue;
    if (isAbandoned || isStale(path)) removeScratch(path);
    else isAlone = false;
  }
  if (isAlone) return claim;
  removeScratch(claim);
  return undefined;
}

function waitForClaim(folder: string): string {
  const deadline = performance.now() + MAX_WAIT_MS;
  do {
    const claim = tryClaim(folder);
    if (claim) return claim;
    // The settings port is synchronous, so this has to block.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
  } while (performance.now() < deadline);
  throw new Error(`Other commands kept writing in ${folder} for ${MAX_WAIT_MS / 1000} seconds. Nothing was changed.`);
}

/** Runs `write` as the only writer in `folder`. It must make its files in `staging` and rename them from there. */
export function withLock<T>(folder: string, write: (staging: string) => T): T {
  const claim = waitForClaim(folder);
  try {
    return write(claim);
  } catch (error) {
    if (existsSync(claim)) throw error;
    throw new Error(`This command stalled, and another took over ${folder}. Run it again.`, { cause: error });
  } finally {
    removeScratch(claim);
  }
}
