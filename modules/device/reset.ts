import type { Files, Ports, RawSettings } from "../base/ports";
import { removeTree } from "../files/temporary";

async function eraseFiles(files: Files): Promise<void> {
  if (files.erase) return files.erase();
  for (const name of Array.from(files.list(""))) removeTree(files, name);
}

/** Removes every file and key. The keys go last, because the files take a while, in which the app may store a key. */
export async function eraseAll({ files, auditFiles }: Ports, keys: RawSettings): Promise<void> {
  try {
    await eraseFiles(files);
    if (auditFiles) await eraseFiles(auditFiles);
  } finally {
    keys.erase();
  }
}
