import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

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
