// What a boot does with whatever the `storage` partition holds, and where in it an app's files are.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, type Device, firmware, provision, switchOffAll } from "./rig/device";
import { inApp } from "./rig/files";
import type { Flash } from "./rig/flash";
import { http, serve } from "./rig/servers";

const BLOCK = 4096;
const SUPERBLOCKS = [0, BLOCK];
/** Longer than an audit entry waits for flash. */
const AUDIT_MS = 31_000;
const FORMAT = { command: "format", confirm: true };
/** All of the partition is free but the superblocks. */
const FORMATTED = { ready: true, free_bytes: 382 * BLOCK };

const noise = (bytes: number) => createHash("shake128", { outputLength: bytes }).digest();
const storageOf = async (device: Device) => (await device.send({ command: "status" })).storage;

function save(device: Device, save_path: string) {
  serve(device, () => reply("kept"));
  return device.call("http_request", { url: http(), save_path });
}

async function flashWith(...paths: string[]) {
  const device = await boot();
  for (const path of paths) assertHas(await save(device, path), { saved_bytes: 4 });
  device.switchOff();
  return device.flash;
}

function changed(flash: Flash, change: (storage: Buffer) => void) {
  const copy = flash.copy();
  change(copy.storage);
  return copy;
}

function flipping(...offsets: number[]) {
  return (storage: Buffer) => SUPERBLOCKS.forEach((block) => offsets.forEach((at) => (storage[block + at] ^= 0x10)));
}

function filling(value: number, start: number, end: number) {
  return (storage: Buffer) => SUPERBLOCKS.forEach((block) => storage.fill(value, block + start, block + end));
}

async function assertLeftAlone(what: string, flash: Flash, problem = /damaged/) {
  const before = Buffer.from(flash.storage);
  const device = await boot({ flash });
  assertHas(await storageOf(device), { ready: false, problem }, what);
  assertHas(await save(device, "new"), { code: "StorageFailed", error: problem }, what);
  assert.ok(flash.storage.equals(before), `${what}: the partition changed`);
  device.switchOff();
}

async function assertFormats(what: string, flash: Flash) {
  const device = await boot({ flash });
  assert.equal(await storageOf(device), FORMATTED, what);
  assertHas(await save(device, "a/new"), { saved_bytes: 4 }, what);
  device.switchOff();
}

test.after.each(switchOffAll);

const DAMAGE = {
  "a bit of the revision count": flipping(0),
  "a bit of the first tag": flipping(5),
  "a bit of the magic string": flipping(9),
  "a bit in each byte of the magic string": flipping(8, 9, 10, 11, 12, 13, 14, 15),
  "a bit of the version": flipping(22),
  "a bit of the block count": flipping(28),
  "a bit of the CRC": flipping(49),
  "a bit of the second commit": flipping(75),
  "zeros for the magic string": filling(0, 8, 16),
  "zeros for the first commit": filling(0, 0, 64),
};

test("damage to both superblocks leaves every byte as it is, wherever it hits", async () => {
  const flash = await flashWith("one", "two");
  for (const [what, damage] of Object.entries(DAMAGE)) await assertLeftAlone(what, changed(flash, damage));
});

test("a folder is left as it is when both superblocks are gone, and the superblocks when a folder is", async () => {
  const flash = await flashWith("a/one");
  await assertLeftAlone("erased superblocks", changed(flash, filling(0xff, 0, BLOCK)));
  await assertLeftAlone("zeroed superblocks", changed(flash, filling(0, 0, BLOCK)));
  await assertLeftAlone(
    "a zeroed folder",
    changed(flash, (storage) => storage.fill(0, 2 * BLOCK)),
  );
});

test("a bit in the only superblock that lists files does not bring back the empty one", async () => {
  const flash = await flashWith("one");
  await assertLeftAlone(
    "the second superblock",
    changed(flash, (storage) => (storage[BLOCK + 9] ^= 1)),
  );
});

test("a bit in the superblock that is out of use costs nothing", async () => {
  const device = await boot({ flash: changed(await flashWith("one"), (storage) => (storage[9] ^= 1)) });
  assertHas(await device.call("read_file", { path: "one" }), { body: "kept" });
});

test("a file system that was made for a partition of another size is left as it is", async () => {
  const flash = await flashWith("one");
  flash.resizeStorage(flash.storage.length - BLOCK);
  await assertLeftAlone("a smaller partition", flash, /another size/);
});

test("with damaged storage, calls without files work and are counted, and the files return with the bits", async () => {
  const flash = changed(await flashWith("one"), flipping(9));
  const device = await boot({ flash });
  serve(device, () => reply("ok"));
  for (const tool of ["http_request", "web_fetch"]) assertHas(await device.call(tool, { url: http() }), { body: "ok" });
  for (const [tool, input] of Object.entries({
    list_files: {},
    read_file: { path: "one" },
    delete_file: { path: "one" },
    download: { url: http(), path: "two" },
  })) {
    assertHas(await device.call(tool, input), { code: "StorageFailed", error: /damaged/, hint: /format/ }, tool);
  }
  await device.idle(AUDIT_MS);
  assertHas((await device.send({ command: "audit" })).entries[0], { tool: "http_request", status: 200 });
  assertHas(await device.send({ command: "audit", from: 0 }), { code: "StorageFailed", error: /damaged/ });
  assertHas(await device.send({ command: "limits", set: "calls=1" }), { error: undefined });
  const limited = [
    await device.call("http_request", { url: http() }),
    await device.call("http_request", { url: http() }),
  ];
  assertHas(limited[1], { code: "RateLimited" });
  await device.send({ command: "limits", set: "" });
  device.switchOff();

  const mended = await boot({ flash: changed(flash, flipping(9)) });
  assertHas(await mended.call("read_file", { path: "one" }), { body: "kept" });
});

test("the owner formats damaged storage with a confirmation, and it works at once and after a restart", async () => {
  const flash = changed(await flashWith("a/one"), flipping(9));
  const before = Buffer.from(flash.storage);
  const device = await boot({ flash });
  for (const request of [{}, { confirm: "no" }, { confirm: true, path: "a" }]) {
    assertHas(await device.send({ command: "format", ...request }), { code: "InvalidInput", hint: /"confirm": true/ });
  }
  assertHas(await device.call("format", { confirm: true }), { code: "UnknownTool" });
  assert.ok(flash.storage.equals(before));

  assert.equal(await device.send(FORMAT), FORMATTED);
  await save(device, "two");
  assertHas(await device.send(FORMAT), { code: "InvalidInput", error: /does not mount/ });
  device.switchOff();
  const restarted = await boot({ flash });
  assert.equal((await restarted.call("list_files", {})).files, [{ path: "two", size: 4 }]);
});

/** Each is laid out as its format has it, as far as a boot could tell. */
const FOREIGN: Record<string, (storage: Buffer) => unknown> = {
  "erased flash": () => {},
  zeros: (storage) => storage.fill(0),
  "random bytes": (storage) => noise(storage.length).copy(storage),
  SPIFFS(storage) {
    // A block starts with the ids of its pages, and that lookup page ends with a magic number and an erase count.
    for (let block = 0, count = storage.length / BLOCK; block < count; block++) {
      storage.writeUInt16LE((0x20140529 ^ 256 ^ (count - block)) & 0xffff, block * BLOCK + 252);
      storage.writeUInt16LE(0, block * BLOCK + 254);
    }
    storage.write("018001000100", 0, "hex");
    storage.write("01800000f8000000f601000001", 256, "hex");
    storage.write("/littlefs.txt\0", 269);
    noise(512).copy(storage, 512);
  },
  FAT(storage) {
    storage.fill(0, 0, 6 * BLOCK);
    storage.write("\xeb\xfe\x90MSDOS5.0\x00\x10\x01\x01\x00\x01\x00\x02\x30\x01\xf8\x01\x00", 0, "latin1");
    storage.write("NO NAME    FAT     ", 43);
    storage.write("55aa", 510, "hex");
    storage.write("f8ffffff0f", BLOCK, "hex");
    storage.write("CONFIG  TXT ", 2 * BLOCK);
  },
  "the code of an old app": (storage) => readFileSync(firmware().elf).copy(storage, 0, 16 * BLOCK),
  "the part of an old app that names littlefs"(storage) {
    const app = readFileSync(firmware().elf);
    app.copy(storage, 0, app.indexOf("littlefs\0") - 1000);
  },
};

test("a new or second-hand board formats by itself", async () => {
  const flash = await provision();
  for (const [what, content] of Object.entries(FOREIGN)) await assertFormats(what, changed(flash, content));
});

for (const what of ["erased flash", "random bytes"]) {
  test(`a first format of ${what} that is cut at any step is done again`, async () => {
    const flash = changed(await provision(), FOREIGN[what]);
    const cuts = await flash.powerCutsIn(async () => (await boot({ flash })).switchOff());
    let count = 0;
    for (const cut of cuts) await assertFormats(`${++count}: ${cut.when}`, cut.flash);
    assert.ok(count >= 8, `${count} cuts`);
  });
}

const AUDITED_TOOLS = `new (importNow("porthole/audit/log").AuditLog)(ports, {}).read().entries.map((it) => it.tool)`;

test("an app's root is a folder of its own, and its audit log stays at the top of the partition", async () => {
  // The firmware stores as an app did whose root was the whole partition.
  const device = await boot();
  await save(device, "config.json");
  await device.idle(AUDIT_MS);

  assert.equal(await inApp(device, {}, `[Array.from(files.list("")), !!files.stat("config.json")]`), [[], false]);
  assert.equal(await inApp(device, {}, AUDITED_TOOLS), ["http_request"]);
  assert.is(await inApp(device, {}, `(files.create("saved").close(), files.stat("saved").size)`), 0);
  for (const filesRoot of ["/", ""]) {
    assert.is(await inApp(device, { filesRoot }, `files.stat("config.json").size`), 4);
    assert.equal(await inApp(device, { filesRoot }, AUDITED_TOOLS), ["http_request"]);
  }
  const { files } = await device.call("list_files", {});
  assert.equal(files.map(({ path }) => path).sort(), ["config.json", "porthole-files/saved"]);
});

test("an app that names its root has Porthole's own files in that root", async () => {
  const device = await boot();
  await save(device, "data/.porthole-own/history/chat.openai/0");
  const size = `files.stat(".porthole-own/history/chat.openai/0").size`;
  assert.is(await inApp(device, { filesRoot: "data" }, size), 4);
});

test("an app's ports leave damaged storage as it is, through its clean-up at boot", async () => {
  const flash = changed(await flashWith("one"), flipping(9));
  const before = Buffer.from(flash.storage);
  const device = await boot({ flash });
  const cleanUp = `(importNow("porthole/files/temporary").clearTemporaryFiles(files), "booted")`;
  assert.is(await inApp(device, {}, cleanUp), "booted");
  assert.match(await inApp(device, {}, `files.create("new")`), /damaged/);
  assert.ok(flash.storage.equals(before));
});

test.run();
