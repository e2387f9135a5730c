// `porthole backup` and `porthole restore` over the chip's serial port: real NVS and littlefs, and the heap of a C3.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { agentWorld, setupOptions, turnOf } from "../support/agent-world";
import { runCli } from "../support/cli";
import { skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { scratchFolder } from "../support/loopback";
import { addKeysOfEveryType, keysIn, noise, storedIn } from "../support/stored";
import { C3, LEAST_STACK_SLOTS } from "./rig/boards";
import { Cable } from "./rig/cable";
import { blankFlash, boot, Device, provision, provisionFor, switchOffAll, switchOn } from "./rig/device";
import { report } from "./rig/figures";
import { assertHolds, contentOf, store, writeFiles } from "./rig/files";
import { ResetReason } from "./rig/messages";
import { serve, trusting } from "./rig/servers";

let cable;

test.after.each(() => {
  cable?.unplug();
  switchOffAll();
});

test("keys of every type and binary files go from one board to another, and to a virtual device", async () => {
  const flash = (await provision()).editKeys(addKeysOfEveryType);
  const keys = keysIn(flash.nvs);
  const files = { "a.bin": noise(100_000), "one/piece.bin": noise(3072, 2), "one/two/empty": Buffer.alloc(0) };
  const first = await boot({ flash });
  await store(first, files);
  cable = await Cable.to(first);
  const saved = await first.measure(() => cable.backUp());
  report("a backup of 100 KB and keys of every type", saved.meters);
  const backup = saved.result;
  assert.equal(backup.keys, keys);

  const second = await switchOn({ flash: blankFlash() });
  cable.plugInto(second);
  await cable.succeed("restore", backup.folder);
  assert.equal(keysIn(second.flash.nvs), keys);
  const restored = await second.restarted();
  await restored.untilOnline();
  await assertHolds(restored, files);

  const virtual = join(scratchFolder(), "device");
  assertHas(await runCli(["restore", backup.folder, "--device", virtual]), { status: 0 });
  assert.equal(storedIn(virtual).keys, keys);
  assert.ok(readFileSync(join(virtual, "flash/a.bin")).equals(files["a.bin"]));
  assert.ok(saved.meters.xsStackSlots <= LEAST_STACK_SLOTS, `${saved.meters.xsStackSlots} slots of stack`);
});

test("a damaged backup writes no flash, and a restore that loses its power is run again", async () => {
  const files = { "first.bin": noise(9000), "second.bin": noise(30_000, 2) };
  const older = noise(20_000, 3);
  let device = await boot();
  await store(device, files);
  cable = await Cable.to(device);
  const backup = await cable.backUp();

  cable.plugInto((device = await boot()));
  await store(device, { "second.bin": older });
  await device.idle(60_000);
  const before = Buffer.from(device.flash.image);
  const path = join(backup.folder, "files/second.bin");
  writeFileSync(path, older);
  assertHas(await cable.run(["restore", backup.folder]), { status: 1, stderr: /second\.bin/ });
  assert.ok(device.flash.image.equals(before));
  writeFileSync(path, files["second.bin"]);

  const half = files["second.bin"].subarray(15_000, 15_032);
  const { onOutput } = device;
  const isHalfWritten = new Promise<void>((resolve) => {
    device.onOutput = (bytes) => (device.flash.storage.includes(half) ? resolve() : onOutput(bytes));
  });
  const restoring = cable.run(["restore", backup.folder]);
  await Promise.race([isHalfWritten, restoring]);
  device.switchOff();
  cable.plugInto((device = await boot({ flash: device.flash })));
  assertHas(await restoring, { status: 1, stderr: /restarted/ });
  await assertHolds(device, { "second.bin": older });

  await cable.succeed("restore", backup.folder);
  device = await device.restarted();
  await device.untilOnline();
  await assertHolds(device, files);
});

test("a file is restored where the flash has no room for its old and its new content", async () => {
  let device = await boot();
  const wanted = noise(60_000);
  await store(device, { "data.bin": wanted });
  cable = await Cable.to(device);
  const backup = await cable.backUp();
  await writeFiles(device, { "data.bin": 60_000 });
  const { free_bytes } = (await device.send({ command: "status" })).storage;
  const size = free_bytes - 30_000;
  await writeFiles(device, { "filler.bin": size });

  assert.match(await cable.succeed("restore", backup.folder), /Kept 1 file.*filler\.bin/);
  device = await device.restarted();
  await device.untilOnline();
  await assertHolds(device, { "data.bin": wanted, "filler.bin": contentOf(size) });
});

test("a board whose computer leaves in a restore restarts by itself, with its files", async () => {
  const first = await boot();
  const files = { "notes.txt": Buffer.from("mine") };
  await store(first, files);
  assert.equal(await first.send({ command: "restore", begin: true }), {});
  assert.equal(await first.send({ command: "restore", file: "notes.txt", size: 6, data: "AAAA" }), {});
  await first.idle(50_000);
  const device = await first.restarted();
  assertHas(await device.untilOnline(), { last_reset: "restart" });
  await assertHolds(device, files);
});

const AGENT = "the reference agent answers during a backup, and remembers the talk after a reset and a restore";
if (!process.env.PORTHOLE_CHIP_AGENT) skipped(AGENT, "it needs --agent BUILD_DIR");
else
  test(AGENT, async () => {
    const firmware = JSON.parse(process.env.PORTHOLE_CHIP_AGENT!);
    const flash = await provisionFor(firmware, ...trusting(), ...setupOptions());
    let device = new Device({ firmware, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
    let sentToModel;
    const script = (body) => ((sentToModel = body), { role: "assistant", content: `You said: ${turnOf(body).prompt}` });
    const world = agentWorld({ script, after: (ms, action) => device.after(ms, action) });
    const connect = () =>
      serve(device, (request, socket) => world.answer({ ...request, socket }, (it) => socket.write(it)));
    const answered = (text) =>
      device.until(`answer to ${text}`, () => world.bot.sent.at(-1)?.text === `You said: ${text}`, 180_000);
    connect();
    await device.untilReady();
    await writeFiles(device, { "photo.jpg": 100_000 });
    world.bot.write("The ferns need water.");
    await answered("The ferns need water.");

    cable = await Cable.to(device);
    device.after(3000, () => world.bot.write("The cat is fed."));
    const { result: backup, meters } = await device.measure(() => cable.backUp());
    report("a backup of 100 KB beside a turn of the agent", meters);
    assert.is(world.bot.sent.length, 2, "the answer came during the backup");

    assert.equal(await device.send({ command: "reset", confirm: true }), { restarting: true });
    cable.plugInto((device = await device.restarted()));
    assert.not.ok(device.flash.image.includes("ferns"));
    await cable.succeed("restore", backup.folder);
    device = await device.restarted();
    connect();
    world.bot.write("What is left to do?");
    await answered("What is left to do?");
    assert.match(JSON.stringify(sentToModel.messages), /ferns need water.*cat is fed.*left to do/);
    assert.is(world.bot.sent.length, 3, "no message was answered twice");
  });

test.run();
