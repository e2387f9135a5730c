// One writer at a time for a folder. A writer's claim is a scratch folder that names its process.
// proper-lockfile goes by a lock's age alone, so it waits for a holder that was killed and overrides one that is busy.
import { existsSync, lstatSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { findScratch, makeScratch, removeScratch } from "./scratch";

const PREFIX = ".porthole-nvs-";
/** A claim on images that has not changed for this long is dead, even if some process has its id by now. */
const STALE_MS = 10_000;
const MAX_WAIT_MS = 30_000;
const MAX_PAUSE_MS = 50;
const MAX_BUILD_PAUSE_MS = 200;

export function isStale(path: string): boolean {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_MS;
}

/** Claims first and looks second, so that of two that come together, at least one sees the other and steps back. */
function tryClaim(folder: string, hasExpired?: (claim: string) => boolean): string | undefined {
  const claim = makeScratch(folder, PREFIX);
  let isAlone = true;
  for (const { path, isAbandoned } of findScratch(folder, PREFIX)) {
    if (path === claim) continue;
    if (isAbandoned || hasExpired?.(path)) removeScratch(path);
    else isAlone = false;
  }
  if (isAlone) return claim;
  removeScratch(claim);
  return undefined;
}

function waitForClaim(folder: string): string {
  const deadline = performance.now() + MAX_WAIT_MS;
  do {
    const claim = tryClaim(folder, isStale);
    if (claim) return claim;
    // The settings port is synchronous, so this has to block.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
  } while (performance.now() < deadline);
  throw new Error(`Other commands kept writing in ${folder} for ${MAX_WAIT_MS / 1000} seconds. Nothing was changed.`);
}

/**
 * Runs `write` as the only writer in `folder`. It must make its files in `staging`, which is its claim, and rename them
 * from there. So removing a stale claim is safe: if its writer is alive after all, it has nothing left to put in place.
 */
export function withLockSync<T>(folder: string, write: (staging: string) => T): T {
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

/** Runs `work` while no other caller, in any process, works in `folder`. A build may hold it for any length of time. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  let claim;
  while (!(claim = tryClaim(folder))) await sleep(Math.random() * MAX_BUILD_PAUSE_MS);
  try {
    return await work();
  } finally {
    removeScratch(claim);
  }
}
