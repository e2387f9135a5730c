import fc from "fast-check";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { decodeImage } from "../../../nvs/decode";
import { encodeImage } from "../../../nvs/encode";
import { NUMBER_CODE, widthOf } from "../../../nvs/format";
import { NvsImage } from "../../../nvs/image";
import { plainValue, stringValue } from "../../../nvs/value";

export const SAMPLES = ["allowlist", "allowlist-320", "mixed", "mixed-v1", "empty"];

const root = mkdtempSync(join(tmpdir(), "porthole-nvs-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export const fixturePath = (name) => join(__dirname, "../../fixtures/nvs", name);
export const fixture = (name) => readFileSync(fixturePath(name));
export const newFolder = () => mkdtempSync(join(root, "t"));

/** A path in a folder of its own; with `content`, the file is there. */
export function scratch(name, content?) {
  const path = join(newFolder(), name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

/** `{"namespace/key": value}` of an image that must be intact. */
export function keysOf(bytesOrPath) {
  const { image, damage } = decodeImage(Buffer.isBuffer(bytesOrPath) ? bytesOrPath : readFileSync(bytesOrPath));
  assert.equal(damage, []);
  return flatten(image);
}

export function flatten(image) {
  return Object.fromEntries(
    image.items().map((item) => [`${item.namespace}/${item.key}`, plainValue(item.value).value]),
  );
}

/** An image of strings in the namespace `app`. */
export function imageOf(strings, size?) {
  const image = new NvsImage(size);
  for (const [key, text] of Object.entries<string>(strings)) image.set("app", key, stringValue(text));
  return encodeImage(image);
}

/** The mixed sample with one bit of `wifi/ssid` flipped. */
export function damagedSample() {
  const bytes = fixture("mixed.bin");
  bytes[bytes.indexOf("Example Network")] ^= 1;
  return bytes;
}

/** What NVS encryption leaves: a plain header and state table, and entries of noise. */
export function encryptedSample() {
  const bytes = fixture("allowlist.bin");
  for (let at = 64; at < 192; at++) bytes[at] = (at * 151 + 7) % 251;
  return bytes;
}

export function assertFails(result, pattern, status = 1) {
  assert.match(result.stderr, pattern);
  assert.is(result.status, status);
}

export function assertOk(result) {
  assert.is(result.status, 0, result.stderr);
  return result;
}

const bytesOf = (minLength, maxLength) =>
  fc.uint8Array({ minLength, maxLength, size: "max" }).map((bytes) => Buffer.from(bytes));
const anyName = fc.oneof(fc.constantFrom("a", "b", "__proto__", "#", "ключ"), fc.stringMatching(/^[!-~]{1,15}$/));

export const anyNumber = (types = Object.keys(NUMBER_CODE)) =>
  fc.constantFrom<never>(...(types as never[])).chain((type) => {
    return bytesOf(widthOf(type), widthOf(type)).map((bytes) => ({ type, bytes }));
  });
export const anyBytes = (type, most) => bytesOf(0, most).map((bytes) => ({ type, bytes }));

export const anyImage = (anyValue, version: 1 | 2 = 2) =>
  fc.array(fc.tuple(anyName, anyName, anyValue), { maxLength: 12 }).map((items) => {
    const image = new NvsImage(0x20000, version);
    for (const [namespace, key, value] of items) image.set(namespace, key, value as never);
    return image;
  });
