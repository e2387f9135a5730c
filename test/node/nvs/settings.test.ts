import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createImageIfMissing, NvsFileSettings } from "../../../nvs/settings";
import { damagedSample, fixture, imageOf, keysOf, scratch } from "./support";

const failsWith = (code) => (error) => error.code === code;

test("a new image is the generator's empty one, private, and made only once", () => {
  const path = scratch("nvs.bin");
  createImageIfMissing(path);
  assert.ok(readFileSync(path).equals(fixture("empty.bin")));
  assert.is(statSync(path).mode & 0o077, 0);
  new NvsFileSettings(path).set("app", "k", "v");
  createImageIfMissing(path);
  assert.equal(keysOf(path), { "app/k": "v" });
});

test("set and remove keep every other key and leave no other file", () => {
  const path = scratch("nvs.bin", fixture("mixed.bin"));
  const before = keysOf(path);
  const settings = new NvsFileSettings(path);
  settings.set("other", "k", "世界");
  assert.equal(keysOf(path), { ...before, "other/k": "世界" });
  settings.remove("other", "k");
  settings.remove("other", "never there");
  assert.equal(keysOf(path), before);
  assert.equal(readdirSync(dirname(path)), ["nvs.bin"]);
});

test("an edit from outside counts at once", () => {
  const path = scratch("nvs.bin", imageOf({}));
  const settings = new NvsFileSettings(path);
  assert.is(settings.get("app", "k"), undefined);
  writeFileSync(path, imageOf({ k: "v" }));
  assert.is(settings.get("app", "k"), "v");
});

test("a linked image stays a link", () => {
  const [real, link] = [scratch("real.bin", imageOf({})), scratch("link.bin")];
  symlinkSync(real, link);
  new NvsFileSettings(link).set("app", "k", "v");
  assert.ok(lstatSync(link).isSymbolicLink());
  assert.equal(keysOf(real), { "app/k": "v" });
});

test("a full partition is NoSpace and keeps the old value", () => {
  const settings = new NvsFileSettings(scratch("nvs.bin", imageOf({ a: "a".repeat(3900), b: "b", c: "c" }, 0x3000)));
  assert.throws(() => settings.set("app", "b", "b".repeat(3999)), failsWith("NoSpace"));
  assert.is(settings.get("app", "b"), "b");
});

test("another type, a damaged image and a missing one are StorageFailed", () => {
  const failed = failsWith("StorageFailed");
  assert.throws(() => new NvsFileSettings(scratch("nvs.bin", fixture("mixed.bin"))).get("wifi", "channel"), failed);
  assert.throws(() => new NvsFileSettings(scratch("nvs.bin")).get("app", "k"), failed);
  const path = scratch("nvs.bin", damagedSample());
  assert.throws(() => new NvsFileSettings(path).get("app", "http_allowlist"), failed);
  assert.throws(() => new NvsFileSettings(path).set("app", "k", "v"), failed);
  assert.ok(readFileSync(path).equals(damagedSample()));
});

test.run();
