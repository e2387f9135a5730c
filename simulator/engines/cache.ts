import { createHash } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const LOCK_POLL_MS = 100;

/** A folder for build products that outlive a run, made if need be. All of it is safe to delete. */
export function cacheFolder(...names: string[]): string {
  const { PORTHOLE_CACHE, XDG_CACHE_HOME } = process.env;
  const folder = join(PORTHOLE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "porthole"), ...names);
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 20);
}

/** Runs `work` while no other caller, in any process, works in `folder`. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const lock = join(folder, "lock");
  while (!tryLock(lock)) await sleep(LOCK_POLL_MS);
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryLock(lock: string): boolean {
  // A link appears whole, so no one ever reads a lock that does not yet name its holder.
  const claim = `${lock}.${process.pid}`;
  writeFileSync(claim, String(process.pid));
  try {
    linkSync(claim, lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    if (holderIsDead(lock)) rmSync(lock, { force: true });
    return false;
  } finally {
    rmSync(claim);
  }
}

function holderIsDead(lock: string): boolean {
  try {
    process.kill(Number(readFileSync(lock, "utf8")), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
