// Today's firmware is flashed over what the releases left, and has to find the files that were in use last.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, sameBytes } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, type Device, provision, switchOffAll } from "./rig/device";
import { contentOf, inApp, readStored, store, writeFiles } from "./rig/files";
import { type Flash, type Layout, releasedTable, STORAGE_OFFSETS } from "./rig/flash";
import { LARGE_IMAGE_BYTES, runRelease, SMALL_IMAGE_BYTES, upgrade, upgradedFromLayout1 } from "./rig/upgrade";

const BLOCK = 4096;
const BLOCKS = { 1: 384, 2: 304 };
/** Longer than an audit entry waits for flash. */
const AUDIT_MS = 31_000;
const HISTORY = ".porthole-own/history/chat.openai/0";
/** A whole turn of the partition takes about 20. */
const MAX_FILLER_STEPS = 64;

type Sizes = Record<string, number | null>;
type Step = (flash: Flash) => Promise<unknown>;

/** Files of 16 blocks each, named for `prefix`. */
const bulk = (prefix: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${prefix}-${at}`, 65_000]));
const release = (layout: Layout, sizes: Sizes, imageBytes?: number) => (flash: Flash) =>
  runRelease(flash, layout, (device) => writeFiles(device, sizes), imageBytes);

/** Each leaves a file that is named for it. */
const first = (more: Sizes = {}) => release(1, { first: 5000, ...more });
const agent = (more: Sizes = {}) => release(1, { agent: 5000, [HISTORY]: 900, ...more });
const second = (more: Sizes = {}, imageBytes = LARGE_IMAGE_BYTES) =>
  release(2, { second: 5000, ".porthole-own/audit/0": 700, ...more }, imageBytes);
const smallSecond = (more: Sizes = {}) => second(more, SMALL_IMAGE_BYTES);
async function today(flash: Flash) {
  (await boot({ flash: upgrade(flash) })).switchOff();
}

async function boardAfter(...steps: Step[]) {
  const flash = await provision();
  for (const step of steps) await step(flash);
  return upgrade(flash);
}

const superblocks = (flash: Flash, layout: Layout) =>
  flash.image.subarray(STORAGE_OFFSETS[layout]).subarray(0, 2 * BLOCK);

async function replaceNvs(flash: Flash) {
  flash.nvs.set((await provision()).nvs);
  return flash;
}

/** Boots, and checks that the boot changes nothing in `storage` and finds the file `name`. */
async function assertFinds(name: string, flash: Flash, what = name) {
  const before = Buffer.from(flash.storage);
  const device = await boot({ flash });
  assert.ok(flash.storage.equals(before), `${what}: the partition changed`);
  assertHas((await device.send({ command: "status" })).storage, { ready: true, problem: undefined }, what);
  assert.ok(sameBytes((await readStored(device, name)) ?? Buffer.of(), contentOf(5000)), what);
  return device;
}

async function assertLeftAlone(what: string, flash: Flash, problem = /damaged/) {
  const before = Buffer.from(flash.image.subarray(0xf000));
  const device = await boot({ flash });
  assertHas((await device.send({ command: "status" })).storage, { ready: false, problem }, what);
  assertHas(await device.call("write_file", { path: "new", content: "x" }), { code: "StorageFailed" }, what);
  assert.ok(flash.image.subarray(0xf000).equals(before), `${what}: the flash changed`);
  device.switchOff();
}

test.after.each(switchOffAll);

for (const layout of [1, 2] as const) {
  test(`a nearly full flash with layout ${layout} keeps its files, history and audit log, through a cut in the first boot`, async () => {
    const history = readFileSync(join(__dirname, "../fixtures/released/0.2.0/histories", HISTORY));
    const files = { "notes/a/binary": patternBytes(9000), tiny: patternBytes(30) };
    const sizes = bulk("bulk", Math.floor((BLOCKS[layout] - 32) / 16));
    let audit, listing;
    const flash = await runRelease(await provision(), layout, async (device) => {
      await store(device, { ...files, history });
      await device.idle(AUDIT_MS);
      await writeFiles(device, { ...sizes, [HISTORY]: 0 });
      device.runScript(`importNow("embedded:storage/files").move("history", "${HISTORY}");`);
      await device.idle(2000);
      audit = await device.send({ command: "audit", from: 0 });
      listing = await device.send({ command: "files" });
    });
    assert.is(audit.entries.length, 3);
    assert.ok(listing.free_bytes > 0 && listing.free_bytes < 16 * BLOCK, `${listing.free_bytes} bytes are free`);
    const stored = Buffer.from(upgrade(flash).storage);

    const cuts = [...(await flash.powerCutsIn(async () => (await boot({ flash })).switchOff()))];
    assert.ok(cuts.length >= 4, `${cuts.length} cuts`);
    for (const cut of [...cuts, { when: "with other settings", flash: await replaceNvs(flash) }]) {
      const device = await boot({ flash: cut.flash });
      assert.ok(cut.flash.storage.equals(stored), cut.when);
      assert.equal(await device.send({ command: "files" }), listing, cut.when);
      assert.equal(await device.send({ command: "audit", from: 0 }), audit, cut.when);
      device.switchOff();
    }

    const erases = flash.erases.slice();
    const device = await boot({ flash });
    assert.equal(flash.erases, erases, "a later boot erases nothing");
    await store(device, { added: patternBytes(3000) });
    const contents = { ...files, added: patternBytes(3000) };
    for (const [path, size] of Object.entries(sizes)) contents[path] = contentOf(size);
    for (const [path, content] of Object.entries(contents))
      assert.ok(sameBytes(await readStored(device, path), content), path);
    const sum = `((bytes) => bytes.subarray(0, files.open("${HISTORY}").read(bytes)))(new Uint8Array(4096))
      .reduce((sum, byte) => (sum * 31 + byte) | 0, 0)`;
    assert.is(
      await inApp(device, { filesRoot: "/" }, sum),
      history.reduce((sum, byte) => (sum * 31 + byte) | 0, 0),
    );
  });
}

const HISTORIES: [string, string, Step[]][] = [
  ["0.1.0, then 0.2.0", "second", [first({ "a/b": 9000 }), second()]],
  ["0.1.0, then a small image with layout 2", "second", [first({ "a/b": 9000 }), smallSecond()]],
  [
    "the agent, then a small image that has filled layout 2",
    "second",
    [agent(bulk("old", 20)), smallSecond(bulk("new", 18))],
  ],
  [
    "the agent, then a small image that has filled layout 2 and emptied it",
    "second",
    [agent(bulk("old", 20)), smallSecond({ gone: 1_100_000 }), smallSecond({ gone: null })],
  ],
  ["0.2.0, then the agent", "agent", [second(), agent()]],
  ["0.2.0, then 0.1.0", "first", [second(), first()]],
  ["0.2.0 with many files, then the agent with some", "agent", [second(bulk("old", 17)), agent(bulk("new", 6))]],
  ["a small image with layout 2, then the agent, which fills it", "agent", [smallSecond(), agent(bulk("new", 23))]],
  ["0.1.0, today's firmware, and back to 0.2.0", "second", [first(), today, second()]],
  ["0.2.0, today's firmware, and back to the agent", "agent", [second(), today, agent()]],
];

for (const [history, name, steps] of HISTORIES) {
  test(`the files that were in use last are found, at every boot: ${history}`, async () => {
    const flash = await boardAfter(...steps);
    const device = await assertFinds(name, flash);
    await store(device, { later: contentOf(5000) });
    device.switchOff();
    await assertFinds("later", await replaceNvs(flash));
  });
}

test("two whole file systems of unknown order are left as they are, until the owner erases the superblocks of one", async () => {
  const flash = await boardAfter(agent(), smallSecond());
  await assertLeftAlone("both", flash, /another that may be newer/);
  for (const [stale, name] of [
    [1, "second"],
    [2, "agent"],
  ] as const) {
    const copy = flash.copy();
    superblocks(copy, stale).fill(0xff);
    await assertFinds(name, copy);
  }
});

/** Has the device download the superblocks of a layout 2 as two files, which land where layout 2 has them. */
async function storeLookalike(device: Device) {
  const other = await runRelease(await provision(), 2, (it) => writeFiles(it, { forged: 100 }));
  const lookalike = superblocks(other, 2);
  const start = BLOCKS[1] - BLOCKS[2];
  // littlefs gives out free blocks in a circle, and erases each. Where it starts depends on the times in the audit log.
  // It skips blocks that are in use, so each step goes only a part of the way, and frees the blocks of the step before.
  for (let step = 0, block; block !== start - 1 && step < MAX_FILLER_STEPS; step++) {
    const before = device.flash.erases.slice();
    const ahead = block === undefined ? 1 : (start - 1 - block + BLOCKS[1]) % BLOCKS[1];
    await writeFiles(device, { filler: Math.ceil(ahead / 4) * (BLOCK - 8) });
    const erased = (at) =>
      device.flash.erases[STORAGE_OFFSETS[1] / BLOCK + at] > before[STORAGE_OFFSETS[1] / BLOCK + at];
    block = Array.from({ length: BLOCKS[1] }, (_, at) => (start - 1 - at + BLOCKS[1]) % BLOCKS[1]).find(
      (at) => at > 1 && erased(at),
    );
  }
  await store(device, { one: lookalike.subarray(0, BLOCK), two: lookalike.subarray(BLOCK) });
  assert.ok(superblocks(device.flash, 2).equals(lookalike), "the files are where layout 2 starts");
}

test("stored files that look like layout 2 are not mounted, if they were stored before the upgrade", async () => {
  const flash = await boardAfter(first(), (it) => runRelease(it, 1, storeLookalike));
  await assertFinds("first", flash);
});

test("nor if they are stored after it, and then deleted, and the real file system is damaged", async () => {
  const flash = await upgradedFromLayout1({ first: contentOf(5000) });
  const device = await boot({ flash });
  await storeLookalike(device);
  await writeFiles(device, { one: null, two: null });
  device.switchOff();
  (await assertFinds("first", await replaceNvs(flash))).switchOff();
  for (const value of [0, 0xff]) {
    const copy = flash.copy();
    superblocks(copy, 1).fill(value);
    await assertLeftAlone(`superblocks of ${value}`, copy);
  }
});

const DAMAGE: Record<string, (flash: Flash, layout: Layout) => void> = {
  "a bit in each superblock": (flash, layout) => [9, BLOCK + 9].forEach((at) => (superblocks(flash, layout)[at] ^= 1)),
  "zeros for the first commits": (flash, layout) =>
    superblocks(flash, layout)
      .fill(0, 0, 64)
      .fill(0, BLOCK, BLOCK + 64),
  "a bit in a folder"({ image }) {
    // The folder has had one commit before the file's, in the same block.
    const block = image.indexOf("in-live-folder") & -BLOCK;
    image[block + 5] ^= 1;
  },
};

for (const [history, layout, steps] of [
  ["layout 2 alone", 2, [second({ "folder/in-live-folder": 10 })]],
  ["layout 2 over a whole layout 1", 2, [first(), smallSecond({ "folder/in-live-folder": 10 })]],
  ["layout 1 over a whole layout 2", 1, [second(), agent({ "folder/in-live-folder": 10 })]],
] as const) {
  test(`damage is left as it is, before the first boot or after it: ${history}`, async () => {
    const flash = await boardAfter(...steps);
    for (const when of ["before", "after"]) {
      for (const [what, damage] of Object.entries(DAMAGE)) {
        const copy = flash.copy();
        damage(copy, layout);
        await assertLeftAlone(`${what}, ${when}`, copy);
      }
      await today(flash);
    }
  });
}

test("a new board gets the whole partition, whatever another firmware left in the record's sector", async () => {
  for (const content of [Buffer.of(0xff), Buffer.of(0), patternBytes(BLOCK)]) {
    const flash = await provision();
    flash.image.fill(content, 0xf000, 0x10000);
    const device = await boot({ flash });
    assertHas(await device.send({ command: "files" }), { free_bytes: (BLOCKS[1] - 2) * BLOCK });
  }
});

test("an app with a table of its own looks for no file system inside its partition", async () => {
  const flash = await boardAfter(second());
  await assertLeftAlone("its own table", flash.install(releasedTable(1), SMALL_IMAGE_BYTES));
});

test.run();
