// The board's side of a restart that is asked for, and of the chip's id.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, switchOffAll } from "./rig/device";
import { MAC } from "./rig/emulator";
import { http, serve } from "./rig/servers";

test.after.each(switchOffAll);

test("a restart that was asked for is answered first and named so, and the device goes on with its settings", async () => {
  const first = await boot();
  serve(first, () => reply("ok"));
  assert.equal(await first.send({ command: "restart" }), { restarting: true });
  const device = await first.restarted();
  assertHas(await device.untilOnline(), { last_reset: "restart" });
  assertHas(await device.call("http_request", { url: http() }), { body: "ok" });
});

test("a heap that is nearly full cannot keep the owner from a restart or a reset", async () => {
  for (const request of [{ command: "restart" }, { command: "reset", confirm: true }]) {
    const device = await boot();
    serve(device, () => {});
    const call = device.call("http_request", { url: http(), timeout_ms: 120_000 });
    await device.idle(1000);
    device.runScript(`
      const ballast = new ArrayBuffer(importNow("porthole/moddable/heap").Heap.freeBytes() - 6000);
      importNow("timer").set(() => ballast, 600000);`);
    await device.idle(100);
    assertHas(await device.send({ command: "tools" }), { code: "Busy" });
    assert.equal(await device.send(request), { restarting: true });
    assertHas(await call, { code: "Cancelled" });
    assertHas(await (await device.restarted()).send({ command: "status" }), { last_reset: "restart" });
  }
});

test("an abort of the script after such a restart is named as an abort", async () => {
  const first = await boot();
  assert.equal(await first.send({ command: "restart" }), { restarting: true });
  const second = await first.restarted();
  second.runScript('importNow("timer").set(() => { throw new Error("uncaught"); }, 0);');
  const third = await second.restarted();
  assertHas(await third.send({ command: "status" }), { last_reset: "script-abort" });
});

test("the chip's id is its factory address", async () => {
  assertHas(await (await boot()).send({ command: "status" }), { chip_id: MAC });
});

test.run();
