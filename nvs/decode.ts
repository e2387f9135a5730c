import { quote } from "../modules/base/failure";
import { ENTRY, hex, NAMES_NAMESPACE, NUMBER_CODE, NumberType, TYPE_CODE, widthOf } from "./format";
import { NvsImage } from "./image";
import { RawItem, Scan, scanImage } from "./scan";
import { Value } from "./value";

export interface Decoded extends Pick<Scan, "leftovers" | "damage"> {
  /** Every key that is intact. */
  readonly image: NvsImage;
}

const NUMBER_TYPES = Object.keys(NUMBER_CODE) as NumberType[];

/** Throws when the bytes as a whole are not plain NVS. */
export function decodeImage(bytes: Buffer): Decoded {
  const { items, version, leftovers, damage } = scanImage(bytes);
  // A new value is written before the old one is erased, so the later of two counts.
  const latest = new Map<string, RawItem>();
  const chunks = new Map<string, Buffer>();
  for (const item of items) {
    if (item.entry[ENTRY.type] === TYPE_CODE.blobChunk) {
      chunks.set(idOf(item, item.entry[ENTRY.chunk]), item.data);
      continue;
    }
    const older = latest.get(idOf(item));
    if (older && older.entry[ENTRY.type] !== item.entry[ENTRY.type]) {
      leftovers.push(`an older ${quote(item.key)} has another type`);
    }
    latest.set(idOf(item), item);
  }

  const names = new Map<number, string>();
  for (const { key, entry } of latest.values()) {
    if (entry[ENTRY.namespace] !== NAMES_NAMESPACE) continue;
    if (entry[ENTRY.type] === NUMBER_CODE.u8 && !names.has(entry[ENTRY.data])) names.set(entry[ENTRY.data], key);
    else damage.push(`namespace ${quote(key)} has no number of its own`);
  }

  // Current firmware writes chunks into version 1 pages too.
  const image = new NvsImage(bytes.length, chunks.size > 0 ? 2 : version);
  for (const item of latest.values()) {
    const index = item.entry[ENTRY.namespace];
    if (index === NAMES_NAMESPACE) {
      image.declare(item.key);
      continue;
    }
    const namespace = names.get(index);
    const value = readValue(item, chunks);
    if (namespace === undefined) damage.push(`${quote(item.key)} is in no namespace`);
    else if (typeof value === "string") damage.push(`${quote(item.key)} ${value}`);
    else image.set(namespace, item.key, value);
  }
  return { image, leftovers, damage };
}

/** The image, unless writing it back could lose a key. */
export function requireIntact({ image, damage }: Decoded, advice = ""): NvsImage {
  if (damage.length === 0) return image;
  const more = damage.length > 1 ? `, and ${damage.length - 1} more` : "";
  throw new Error(`The image is damaged: ${damage[0]}${more}. ${advice}`.trim());
}

function idOf({ entry, key }: RawItem, chunk?: number): string {
  return `${entry[ENTRY.namespace]}/${chunk ?? ""}/${key}`;
}

/** The value, or what is wrong with it. */
function readValue(item: RawItem, chunks: Map<string, Buffer>): Value | string {
  const { entry, data } = item;
  switch (entry[ENTRY.type]) {
    case TYPE_CODE.string:
      return data.at(-1) === 0 ? { type: "string", bytes: data.subarray(0, -1) } : "is a string without an end";
    case TYPE_CODE.wholeBlob:
      return { type: "blob", bytes: data };
    case TYPE_CODE.blobIndex: {
      const ids = Array.from({ length: entry[ENTRY.chunkCount] }, (_, n) => idOf(item, entry[ENTRY.firstChunk] + n));
      const bytes = Buffer.concat(ids.flatMap((id) => chunks.get(id) ?? []));
      return bytes.length === entry.readUInt32LE(ENTRY.data) ? { type: "blob", bytes } : "has lost a chunk";
    }
  }
  const type = NUMBER_TYPES.find((name) => NUMBER_CODE[name] === entry[ENTRY.type]);
  if (!type) return `has the unknown type ${hex(entry[ENTRY.type])}`;
  return { type, bytes: entry.subarray(ENTRY.data, ENTRY.data + widthOf(type)) };
}
