import type { Files } from "../../base/ports";
import { requireFile } from "../../files/path";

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
