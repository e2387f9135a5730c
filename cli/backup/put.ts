// Copies a backup's contents into a device. Each step is whole or not made, and what is there already is skipped, so a
// run that was cut off can be repeated.
import { Failure, quote } from "../../modules/base/failure";
import { KEYS } from "../../modules/device/keys";
import { AUDIT_FOLDER, OWN_FOLDER } from "../../modules/files/temporary";
import { APPLIED_KEY } from "../../modules/fleet/journal";
import type { Item } from "../../nvs/image";
import { formatBytes } from "../reporter";
import { type Contents, sha256, sum } from "./contents";
import type { Storage } from "./storage";
import type { ShowProgress } from "./take";

/** A round writes what differs. The restore is done when one finds nothing, which the second does unless the app writes. */
const MAX_ROUNDS = 5;
/** The files of the audit log, or of one history, make sense only together. */
const FILE_SET = /^[^/]+\/(audit\/|history\/[^./]+\.)/;

export interface RestoreOptions {
  /** Removes what the device has and the backup lacks. */
  readonly replace: boolean;
  /** Undefined where the device cannot tell. */
  readonly freeBytes?: number;
  readonly show: ShowProgress;
}

/** What the device has and the backup lacks, and has been left there. */
export interface Kept {
  readonly keys: string[];
  readonly files: string[];
}

interface Plan {
  readonly kept: Kept;
  /** The device's files, with their sizes. */
  readonly sizes: ReadonlyMap<string, number>;
  /** Those inside a folder come before it. */
  readonly removedPaths: string[];
  readonly removedKeys: Item[];
  /** Those with no file in them. */
  readonly folders: string[];
  readonly files: [path: string, bytes: Buffer][];
  readonly keys: Item[];
}

function fileSetOf(path: string): string | undefined {
  return path.startsWith(`${OWN_FOLDER}/`) ? FILE_SET.exec(path)?.[0] : undefined;
}

/** A Wi-Fi password belongs to one network, and a fleet's serial to the settings that its bundle brought. */
function isOutdatedBy({ keys }: Contents, { namespace, key }: Item): boolean {
  if (key === KEYS.password) return !!keys.get(namespace, KEYS.ssid);
  return key === APPLIED_KEY && keys.items().some((item) => item.namespace === namespace);
}

/** The folders that writing these files makes. */
function foldersAround(files: Iterable<string>): Set<string> {
  return new Set([...files].flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))));
}

async function compare(storage: Storage, backup: Contents, replace: boolean): Promise<Plan> {
  const { folders, sizes } = await storage.list();
  const backupSets = new Set([...backup.files.keys()].map(fileSetOf).filter(Boolean));
  const mustGo = (path: string): boolean => replace || backupSets.has(fileSetOf(path));
  const extraFiles = [...sizes.keys()].filter((path) => !backup.files.has(path));
  const filled = foldersAround(backup.files.keys());
  const wanted = new Set([...backup.folders, ...filled]);
  const extraFolders = folders.filter((path) => !wanted.has(path));
  const inTheWay = [...extraFiles, ...extraFolders].find((it) => backup.files.has(it) || wanted.has(it));
  if (inTheWay && !mustGo(inTheWay)) {
    const message = `${quote(inTheWay)} is a file in one of the device and the backup, and a folder in the other.`;
    throw new Failure("DestinationExists", message, "Remove it from the device, or use --replace.");
  }

  const files: Plan["files"] = [];
  for (const [path, bytes] of backup.files) {
    if (sizes.get(path) !== bytes.length || (await storage.checksum(path)) !== sha256(bytes)) files.push([path, bytes]);
  }
  const stored = await storage.readKeys();
  const extraKeys = stored.items().filter(({ namespace, key }) => !backup.keys.get(namespace, key));
  const keyMustGo = (item: Item): boolean => replace || isOutdatedBy(backup, item);
  return {
    kept: {
      keys: extraKeys.filter((item) => !keyMustGo(item)).map(({ namespace, key }) => `${namespace}/${key}`),
      files: extraFiles.filter((path) => !mustGo(path) && !path.startsWith(`${OWN_FOLDER}/`)),
    },
    sizes,
    removedPaths: [...extraFiles, ...extraFolders.reverse()].filter(mustGo),
    removedKeys: extraKeys.filter(keyMustGo),
    folders: backup.folders.filter((path) => !filled.has(path) && path !== AUDIT_FOLDER && !folders.includes(path)),
    files,
    keys: backup.keys.items().filter((item) => !stored.holds(item)),
  };
}

function growthOf({ sizes }: Plan, [path, bytes]: Plan["files"][number]): number {
  return bytes.length - (sizes.get(path) ?? 0);
}

function requireRoom(plan: Plan, freeBytes = Infinity): void {
  const freed = sum(plan.removedPaths.map((path) => plan.sizes.get(path) ?? 0));
  const lacking = sum(plan.files.map((file) => growthOf(plan, file))) - freed - freeBytes;
  if (lacking <= 0) return;
  const hint = "Nothing was changed. To make room, use --replace, or reset the device first.";
  throw new Failure("NoSpace", `The device's flash lacks ${formatBytes(lacking)} for this backup.`, hint);
}

async function writeFile(
  storage: Storage,
  plan: Plan,
  file: string,
  bytes: Buffer,
  show: (bytes: number) => void,
): Promise<void> {
  try {
    await storage.writeFile(file, bytes, show);
  } catch (error) {
    if ((error as Failure).code !== "NoSpace" || !plan.sizes.has(file)) throw error;
    // The flash has no room for both the old file and the new one.
    await storage.remove({ file });
    await storage.writeFile(file, bytes, show);
  }
}

/** The keys go last, so that an empty device does not join its network with half of its files. */
async function carryOut(storage: Storage, plan: Plan, show: ShowProgress): Promise<void> {
  for (const file of plan.removedPaths) await storage.remove({ file });
  const total = sum(plan.files.map(([, bytes]) => bytes.length));
  let done = 0;
  // Files that shrink make room for those that grow.
  for (const [file, bytes] of plan.files.sort((a, b) => Math.sign(growthOf(plan, a)) - Math.sign(growthOf(plan, b)))) {
    await writeFile(storage, plan, file, bytes, (count) => show(done + count, total));
    done += bytes.length;
  }
  for (const folder of plan.folders) await storage.makeFolder(folder);
  for (const { namespace, key } of plan.removedKeys) await storage.remove({ namespace, key });
  for (const item of plan.keys) await storage.writeKey(item);
}

function isDone({ removedPaths, removedKeys, folders, files, keys }: Plan): boolean {
  return [removedPaths, removedKeys, folders, files, keys].every((steps) => !steps.length);
}

/** Leaves the device stopped: the caller restarts it. Throws before any change if the backup cannot go there. */
export async function putCopy(storage: Storage, backup: Contents, options: RestoreOptions): Promise<Kept> {
  requireRoom(await compare(storage, backup, options.replace), options.freeBytes);
  await storage.beginRestore();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const plan = await compare(storage, backup, options.replace);
    if (isDone(plan)) return plan.kept;
    await carryOut(storage, plan, options.show);
  }
  throw new Error("The device's app keeps changing what has been restored. Reset the device, and restore again.");
}
