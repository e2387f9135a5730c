// A backup on the computer's disk: backup.json, nvs.bin, files/ and SHA256SUMS. docs/maintenance.md has the format.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, quote } from "../../modules/base/failure";
import { checkStoredPath } from "../../modules/device/transfer/place";
import { decodeImage, requireIntact } from "../../nvs/decode";
import { encodeImage, smallestSize } from "../../nvs/encode";
import { PRIVATE_FOLDER, writeNewFile } from "../../nvs/file";
import { UsageError } from "../io";
import { type Contents, MAX_BACKUP_BYTES, sha256 } from "./contents";

const FORMAT = 1;
const INDEX = "backup.json";
const KEYS = "nvs.bin";
const SUMS = "SHA256SUMS";
const SUM_LINE = /^([\da-f]{64}) [ *](.+?)\r?$/gm;
/** What some file system cannot have in a name, or takes for something else. */
const UNSAFE = /[\0-\x1f\x7f%<>:"\\|?*~]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./gi;
/** File systems take 255 bytes. This leaves room for the number that tells two names apart. */
const MAX_NAME_BYTES = 240;

/** Where a backup is from. It is for people, and a restore does not use it. */
export interface Origin {
  readonly made: string;
  readonly version: string;
  readonly chip_id: string | null;
}

interface Index extends Origin {
  readonly format: number;
  readonly folders: string[];
  readonly files: string[];
}

function safeName(name: string): string {
  const escape = (char: string): string => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return Buffer.from(name.replace(UNSAFE, escape) || "%").toString("utf8", 0, MAX_NAME_BYTES);
}

/** Where each of the device's files is in the backup. Names that a disk could take for the same get a number. */
function placesOf({ folders, files }: Pick<Index, "folders" | "files">): string[] {
  const placeOf = (path: string): string => `files/${path.split("/").map(safeName).join("/")}`;
  const folded = (place: string): string => place.normalize().toUpperCase().toLowerCase();
  const taken = new Set(folders.map(placeOf).map(folded));
  return files.map(placeOf).map((place, at) => {
    if (taken.has(folded(place))) return `${place}~${at}`;
    taken.add(folded(place));
    return place;
  });
}

/** Makes the folder, for its owner alone. Throws if it holds anything, so that no backup replaces an earlier one. */
export function prepareFolder(folder: string): void {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  if (stats && (!stats.isDirectory() || fs.readdirSync(folder).length)) {
    throw new UsageError(`${folder} is ${stats.isDirectory() ? "not empty" : "a file"}. Name a new folder.`);
  }
  fs.mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  fs.chmodSync(folder, PRIVATE_FOLDER);
}

/** The checksums are written last, so a backup that was cut off is never taken for a whole one. */
export function writeBackup(folder: string, { keys, folders, files }: Contents, origin: Origin): void {
  const index: Index = { format: FORMAT, ...origin, folders: [...folders], files: [...files.keys()] };
  const places = placesOf(index);
  keys.size = Math.max(keys.size, smallestSize(keys));
  const parts: [string, Buffer][] = [
    [INDEX, Buffer.from(`${JSON.stringify(index, undefined, 2)}\n`)],
    [KEYS, encodeImage(keys)],
    ...[...files.values()].map((bytes, at): [string, Buffer] => [places[at], bytes]),
  ];
  parts.push([SUMS, Buffer.from(parts.map(([place, bytes]) => `${sha256(bytes)}  ${place}\n`).join(""))]);
  for (const [place, bytes] of parts) {
    fs.mkdirSync(dirname(join(folder, place)), { recursive: true, mode: PRIVATE_FOLDER });
    writeNewFile(join(folder, place), bytes);
  }
}

/** Reads all of a backup, and checks each part against its checksum. */
export function readBackup(folder: string): Contents {
  if (![INDEX, KEYS, SUMS].some((name) => fs.existsSync(join(folder, name)))) {
    throw new UsageError(`${folder} is not a backup. Name a folder that \`porthole backup\` has written.`);
  }
  const damaged = (place: string, why: string): Error =>
    new Error(`The backup is damaged or unfinished: ${quote(place)} ${why}. The device was not changed.`);
  let room = 2 * MAX_BACKUP_BYTES;
  function read(place: string): Buffer {
    const stats = fs.statSync(join(folder, place), { throwIfNoEntry: false });
    if (!stats?.isFile()) throw damaged(place, "is missing");
    if ((room -= stats.size) < 0) throw damaged(place, "is too large");
    return fs.readFileSync(join(folder, place));
  }
  const sums = new Map(Array.from(read(SUMS).toString().matchAll(SUM_LINE), ([, hash, place]) => [place, hash]));
  function checked(place: string): Buffer {
    const bytes = read(place);
    if (sha256(bytes) !== sums.get(place)) throw damaged(place, `does not match its checksum in ${SUMS}`);
    return bytes;
  }

  const index = parseIndex(checked(INDEX));
  const keys = requireIntact(decodeImage(checked(KEYS)));
  const files = new Map(placesOf(index).map((place, at) => [index.files[at], checked(place)]));
  return { keys, folders: index.folders, files };
}

function parseIndex(bytes: Buffer): Index {
  try {
    const index = JSON.parse(bytes.toString()) as Index;
    if (index.format !== FORMAT) throw new Error(`it has format ${index.format}, and this Porthole reads ${FORMAT}`);
    for (const path of [...index.folders, ...index.files]) checkStoredPath(path);
    return index;
  } catch (error) {
    throw new Error(`The backup's ${INDEX} cannot be used: ${messageOf(error)}`, { cause: error });
  }
}
