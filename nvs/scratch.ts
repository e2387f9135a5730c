// Private folders that name their process, so that a later run can tell which were left by one that was killed.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

export interface Scratch {
  readonly path: string;
  readonly isAbandoned: boolean;
}

const OWNER = /^(\d+)-\w{6}$/;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function makeScratch(folder: string, prefix: string): string {
  return mkdtempSync(join(folder, `${prefix}${process.pid}-`));
}

export function findScratch(folder: string, prefix: string): Scratch[] {
  return readdirSync(folder).flatMap((name) => {
    const owner = name.startsWith(prefix) && OWNER.exec(name.slice(prefix.length));
    return owner ? { path: join(folder, name), isAbandoned: !isRunning(Number(owner[1])) } : [];
  });
}

/** Leaves another user's where it is. */
export function removeScratch(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (!["EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
