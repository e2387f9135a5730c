// What a device stores, for tests of backups and resets.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { decodeImage, requireIntact } from "../../nvs/decode";
import { integerValue, plainValue, stringValue } from "../../nvs/value";

/** Bytes of every value, which differ with `seed`. */
export function noise(length: number, seed = 1) {
  return createHash("shake128", { outputLength: length }).update(String(seed)).digest();
}

/** Adds a key of each type that ESP-IDF has, and values of the least and greatest sizes. */
export function addKeysOfEveryType(image) {
  for (const type of ["u8", "u16", "u32", "u64"]) {
    image.set("numbers", type, integerValue(type, 2n ** BigInt(type.slice(1)) - 2n));
    image.set("numbers", `i${type.slice(1)}`, integerValue(`i${type.slice(1)}`, -100n));
  }
  image.set("other", "empty", stringValue(""));
  image.set("other", "longest", stringValue("é".repeat(1999) + "x"));
  image.set("other", "latin", { type: "string", bytes: Buffer.from([0x63, 0xe9]) });
  image.set("other", "blob", { type: "blob", bytes: noise(5000) });
  return image;
}

/** An NVS image's keys, whatever their order. */
export function keysIn(bytes: Buffer) {
  const items = requireIntact(decodeImage(bytes)).items();
  return Object.fromEntries(items.map(({ namespace, key, value }) => [`${namespace}/${key}`, plainValue(value)]));
}

/** Each file under a folder as hex, and each folder as null. */
export function treeOf(folder: string) {
  const entry = (path) => (statSync(path).isDirectory() ? null : readFileSync(path, "hex"));
  const paths = readdirSync(folder, { recursive: true });
  return Object.fromEntries(paths.map((path) => [path.split(sep).join("/"), entry(join(folder, path))]));
}

/** All that a virtual device stores. */
export function storedIn(device: string) {
  return {
    keys: keysIn(readFileSync(join(device, "nvs.bin"))),
    flash: treeOf(join(device, "flash")),
    audit: treeOf(join(device, "audit")),
  };
}
