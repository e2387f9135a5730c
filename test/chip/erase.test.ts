// Free space, and giving up the files: `Files.erase` and the console's `format`.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../support/fake-device";
import { boot, type Device, provision, switchOffAll } from "./rig/device";
import { inApp, store, storeManyFiles, writeFiles } from "./rig/files";
import { type Flash, STORAGE_OFFSETS } from "./rig/flash";
import { runRelease, SMALL_IMAGE_BYTES, upgrade } from "./rig/upgrade";

const BLOCK = 4096;
/** All but the superblocks. */
const EMPTY = { files: [], free_bytes: 382 * BLOCK };
const FORMAT = { command: "format", confirm: true };
const ERASED = "the erase has ended";

const listing = (device: Device) => device.send({ command: "files" });
const isErased = (flash: Flash) => flash.storage.every((byte) => byte === 0xff);

/** A board whose file "live" is in the given layout, with a whole file system of the other left beside it. */
async function boardWithStale(layout: 1 | 2) {
  const flash = await provision();
  await runRelease(flash, layout === 1 ? 2 : 1, (device) => writeFiles(device, { stale: 5000 }));
  await runRelease(flash, layout, (device) => writeFiles(device, { live: 5000 }), SMALL_IMAGE_BYTES);
  (await boot({ flash: upgrade(flash) })).switchOff();
  return flash;
}

function damage(flash: Flash, layout: 1 | 2) {
  for (const at of [9, BLOCK + 9]) flash.image[STORAGE_OFFSETS[layout] + at] ^= 1;
  return flash;
}

/** `before` and `during` are statements that may use `files`. `say` keeps a text in NVS. */
async function erase(device: Device, before = "", during = "") {
  const count = () => device.flash.nvs.toString("latin1").split(ERASED).length;
  const earlier = count();
  device.runScript(`
    const { files, settings } = importNow("porthole/moddable/host").createPorts({ filesRoot: "/", memoryBytes: 16384 });
    const say = (text) => settings.set("app", "http_blocklist", text);
    ${before}
    files.erase().then(() => settings.set("rig", "done", "${ERASED} " + ${earlier}));
    ${during}`);
  await device.until("end of the erase", () => count() > earlier);
}

test.after.each(switchOffAll);

test("the free bytes follow the blocks that files take, and a save that cannot fit erases nothing", async () => {
  const device = await boot();
  assertHas(await listing(device), EMPTY);
  await writeFiles(device, { large: 370 * (BLOCK - 8), inline: 100 });
  assertHas(await listing(device), { free_bytes: 12 * BLOCK });
  const before = Buffer.from(device.flash.storage);
  const refusal = await store(device, { more: Buffer.alloc(13 * BLOCK) }).catch((error) => error.message);
  assert.match(refusal, /needs 53248 bytes and 49152 are free/);
  assert.ok(device.flash.storage.equals(before));
  await store(device, { more: Buffer.alloc(11 * BLOCK) });
  await writeFiles(device, { large: null, more: null });
  assertHas(await listing(device), { free_bytes: EMPTY.free_bytes });
});

test("asking whether a few blocks are free does not walk through the files", async () => {
  const device = await boot();
  await storeManyFiles(device, 100);
  await writeFiles(device, { block: BLOCK });
  const readsFor = async (enough) => {
    const { result, meters } = await device.measure(() => inApp(device, {}, `files.freeBytes(${enough})`));
    assert.ok(result >= BLOCK, `${result}`);
    return meters.flashReads;
  };
  const [few, all] = [await readsFor(BLOCK), await readsFor("")];
  assert.ok(all > few + 500, `${few} and ${all} reads`);
});

for (const layout of [1, 2] as const) {
  test(`an erase of layout ${layout} clears every sector, stops all other use, and leaves the whole partition`, async () => {
    const flash = await boardWithStale(layout);
    const device = await boot({ flash });
    const erasing = erase(
      device,
      `const [small, large, reader] = [files.create("small"), files.create("large"), files.open("live")];
      small.write(new Uint8Array(10));
      large.write(new Uint8Array(5000));`,
      `const uses = [() => small.write(new Uint8Array(1)), () => large.flush(), () => reader.read(new Uint8Array(1)),
        () => files.stat("live"), () => files.create("new"), () => files.freeBytes(), () => files.format()];
      say(JSON.stringify(uses.map((use) => { try { use(); } catch (error) { return error.message; } })));
      importNow("timer").set(() => [small, large, reader].forEach((file) => file.close()), 10000);`,
    );
    await device.idle(2000);
    const messages = JSON.parse((await device.send({ command: "blocklist" })).list);
    assert.equal(messages, Array(7).fill("The device's owner is erasing its files."));
    assertHas(await device.call("read_file", { path: "live" }), { code: "StorageFailed", error: /erasing/ });
    assert.not(isErased(flash), "the console answers while the erase goes on");
    await erasing;
    assertHas(await device.call("write_file", { path: "a", content: "b" }), {
      code: "StorageFailed",
      error: /erasing/,
    });
    // The audit log tries to write those calls.
    await device.idle(31_000);
    assert.ok(isErased(flash));
    device.switchOff();
    assertHas(await listing(await boot({ flash })), EMPTY);
  });

  test(`a cut in an erase of layout ${layout} brings back nothing stale, and a second erase finishes`, async () => {
    const flash = await boardWithStale(layout);
    const first = await boot({ flash });
    const states: string[] = [];
    let count = 0;
    for (const cut of await flash.powerCutsIn(() => erase(first))) {
      // Every cut in the first five changes and from the last sector on, and some of the like ones between.
      if (++count > 10 && count <= 2 * (5 + 383) && count % 150) continue;
      const device = await boot({ flash: cut.flash });
      const { files, error } = await listing(device);
      states.push(files ? files.map(({ path }) => path).join() || "empty" : /being erased/.test(error) ? "cut" : error);
      if (count % 150 === 0 || count === 3) {
        await erase(device);
        assert.ok(isErased(cut.flash), cut.when);
      }
      device.switchOff();
    }
    assert.match(states.join(" "), /^(live )+(cut )+(empty ?)+$/);
  });

  test(`formatting a damaged layout ${layout} gives the whole partition, and a cut in it brings back nothing stale`, async () => {
    const flash = damage(await boardWithStale(layout), layout);
    const first = await boot({ flash });
    const cuts = await flash.powerCutsIn(() => first.send(FORMAT));
    assertHas(await listing(first), EMPTY);
    for (const cut of [...cuts, { when: "no cut", flash }]) {
      const device = await boot({ flash: cut.flash });
      if ((await listing(device)).error) await device.send(FORMAT);
      assertHas(await listing(device), EMPTY, cut.when);
      device.switchOff();
    }
  });
}

test("damaged storage is erased too, and so is that of an app with a table of its own", async () => {
  const damaged = await boot({ flash: damage(await boardWithStale(2), 2) });
  await erase(damaged);
  assert.ok(isErased(damaged.flash));
  const flash = await runRelease(await provision(), 2, async (device) => {
    await writeFiles(device, { "a/file": 5000 });
    await erase(device);
  });
  assert.ok(isErased(flash) && flash.image.subarray(0xf000, 0x10000).every((byte) => byte === 0xff));
});

test.run();
