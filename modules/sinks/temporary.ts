import type { Files } from "../ports";

/** Unfinished work lies in the root under this prefix, and nowhere else. */
export const TEMPORARY_PREFIX = ".porthole-";

export function temporaryName(): string {
  return TEMPORARY_PREFIX + Math.random().toString(36).slice(2);
}

/** Recurses as deep as a checked path goes: `MAX_PATH_DEPTH`. */
export function removeTree(files: Files, path: string): void {
  if (files.stat(path)?.isFolder) {
    for (const name of Array.from(files.list(path))) removeTree(files, `${path}/${name}`);
  }
  files.remove(path);
}

/** Removes what a power cut left behind. Call it at boot, before any call. */
export function clearTemporaryFiles(files: Files): void {
  const leftovers: string[] = [];
  for (const name of files.list("")) if (name.startsWith(TEMPORARY_PREFIX)) leftovers.push(name);
  for (const name of leftovers) removeTree(files, name);
}
