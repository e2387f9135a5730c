// Copies a device's contents while its app goes on running.
import { NvsImage } from "../../nvs/image";
import { type Contents, sha256, sum } from "./contents";
import type { Storage } from "./storage";

/** The first round copies everything, and each later one what has changed since. */
const MAX_ROUNDS = 5;

export type ShowProgress = (bytes: number, total: number) => void;

export interface Copy {
  readonly contents: Contents;
  /** What still changed in the last round. Without any, the copy is the device as it was at one moment. */
  readonly unsettled: string[];
}

async function update(storage: Storage, old: Contents, show: ShowProgress): Promise<Copy> {
  const { folders, sizes } = await storage.list();
  const total = sum(sizes.values());
  const files = new Map<string, Buffer>();
  const unsettled = [...old.files.keys()].filter((path) => !sizes.has(path));
  let done = 0;
  for (const [path, size] of sizes) {
    let bytes = old.files.get(path);
    if (bytes?.length !== size || sha256(bytes) !== (await storage.checksum(path))) {
      bytes = await storage.readFile(path, (count) => show(done + count, total));
      unsettled.push(path);
    }
    if (bytes) files.set(path, bytes);
    show((done += size), total);
  }
  const keys = await storage.readKeys();
  if (!keys.sameKeys(old.keys)) unsettled.push("its keys");
  return { contents: { keys, folders, files }, unsettled };
}

export async function takeCopy(storage: Storage, show: ShowProgress): Promise<Copy> {
  let copy = await update(storage, { keys: new NvsImage(), folders: [], files: new Map() }, show);
  for (let round = 1; round < MAX_ROUNDS && copy.unsettled.length; round++) {
    copy = await update(storage, copy.contents, show);
  }
  return copy;
}
