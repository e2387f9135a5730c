// Between an image's items and the form in which ESP-IDF gives and takes them.
import type { RawKey } from "../modules/base/ports";
import { quote } from "../modules/base/failure";
import { NUMBER_CODE, type NumberType, TYPE_CODE, widthOf } from "./format";
import type { Item } from "./image";

const CODES = { ...NUMBER_CODE, string: TYPE_CODE.string, blob: TYPE_CODE.blobChunk };

export function toRaw({ namespace, key, value }: Item): { key: RawKey; bytes: Buffer } {
  const bytes = value.type === "string" ? Buffer.concat([value.bytes, Buffer.of(0)]) : value.bytes;
  return { key: { namespace, key, type: CODES[value.type], size: bytes.length }, bytes };
}

export function fromRaw({ namespace, key, type: code }: RawKey, given: Uint8Array): Item {
  const type = (Object.keys(CODES) as (keyof typeof CODES)[]).find((name) => CODES[name] === code);
  const bytes = Buffer.from(given);
  if (type === "string" && bytes.at(-1) === 0) return { namespace, key, value: { type, bytes: bytes.subarray(0, -1) } };
  if (type === "blob" || (type && type !== "string" && bytes.length === widthOf(type as NumberType))) {
    return { namespace, key, value: { type, bytes } };
  }
  throw new Error(`${quote(`${namespace}/${key}`)} has a type or size that NVS does not know.`);
}
