import { invalidInput, quote } from "../../base/failure";
import type { Files } from "../../base/ports";

/** The size of the file at a checked path. Throws if there is none. */
export function requireFile(files: Files, path: string): number {
  const found = files.stat(path);
  if (found && !found.isFolder) return found.size;
  const message = found ? `${quote(path)} is a folder, not a file.` : `There is no file ${quote(path)}.`;
  throw invalidInput(message, "List the files to see their paths.");
}

/** Takes the folders that it leaves empty with it: no list shows them, and each uses flash. */
export function removeFile(files: Files, path: string): void {
  requireFile(files, path);
  files.remove(path);
  try {
    for (let end; (end = path.lastIndexOf("/")) > 0;) files.remove((path = path.slice(0, end)));
  } catch {
    // That folder holds more.
  }
}
