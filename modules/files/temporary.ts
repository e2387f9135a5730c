import type { Files, Ports } from "../base/ports";

/** Unfinished work lies in the root under this prefix, and nowhere else. */
export const TEMPORARY_PREFIX = ".porthole-";
/** What Porthole keeps for itself. It has that prefix because no tool's path ever could, so it hides no user's file. */
export const OWN_FOLDER = ".porthole-own";
export const AUDIT_FOLDER = `${OWN_FOLDER}/audit`;
/** The same under `Ports.auditFiles`. */
export const VIRTUAL_AUDIT_FOLDER = "log";

const MAX_NAME_TRIES = 64;

/** A name that is free. Chance alone does not give one: XS's random numbers can start alike at every boot. */
export function temporaryName({ files, instance = "" }: Pick<Ports, "files" | "instance">): string {
  for (let tries = 0; tries < MAX_NAME_TRIES; tries++) {
    const name = TEMPORARY_PREFIX + instance + Math.random().toString(36).slice(2);
    if (!files.stat(name)) return name;
  }
  throw new Error("old temporary files are in the way");
}

/** Recurses as deep as a checked path goes: `MAX_PATH_DEPTH`. */
export function removeTree(files: Files, path: string): void {
  if (files.stat(path)?.isFolder) {
    for (const name of Array.from(files.list(path))) removeTree(files, `${path}/${name}`);
  }
  files.remove(path);
}

/** Removes a temporary file or folder. Never throws. */
export function discard(files: Files, path: string): void {
  try {
    removeTree(files, path);
  } catch {
    // The next boot clears it.
  }
}

/** Removes what a power cut left behind. Call it at boot, before any call. Never throws. */
export function clearTemporaryFiles(files: Files): void {
  const leftovers: string[] = [];
  try {
    for (const name of files.list(""))
      if (name.startsWith(TEMPORARY_PREFIX) && name !== OWN_FOLDER) leftovers.push(name);
    for (const name of leftovers) removeTree(files, name);
  } catch {
    // A device with broken storage still has to boot. Each call that needs a file gives the cause.
  }
}
