// What the board's settings have to see to.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, reply, sameBytes, textOf } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, switchOffAll } from "./rig/device";
import { readStored } from "./rig/files";
import { ResetReason, ToChip } from "./rig/messages";
import { http, serve } from "./rig/servers";

const TWO_MINUTES = 120_000;

test.after.each(switchOffAll);

test("a console line that comes while the flash is being erased loses nothing", async () => {
  const device = await boot();
  const requests = serve(device, ({ target }) => reply(target === "/file" ? patternBytes(100_000) : "ok"));
  const saving = device.call("http_request", { url: http("/file"), save_path: "file" });
  await device.until("request", () => requests.length > 0);
  await device.idle(100);
  const body = Array.from({ length: 700 }, (_, at) => at).join();
  assertHas(await device.call("http_request", { url: http(), method: "POST", body }), { body: "ok" });
  assert.is(textOf(requests[1].body), body);
  assertHas(await saving, { saved_bytes: 100_000 });
});

for (const [fault, how, reason, cause] of [
  ["hang", ToChip.Hang, ResetReason.Watchdog, "watchdog"],
  ["native crash", ToChip.Crash, ResetReason.Panic, "crash"],
] as const) {
  test(`a ${fault} restarts the chip, and the status then gives the cause`, async () => {
    const device = await boot();
    assertHas(await device.send({ command: "status" }), { last_reset: "power-on" });
    const reset = await device.breakDown(how, TWO_MINUTES);
    assert.is(reset.reason, reason);
    const restarted = await boot({ flash: device.flash, resetReason: reset.reason });
    assertHas(await restarted.send({ command: "status" }), { last_reset: cause });
  });
}

test("the watchdog leaves alone a device that is idle, or that waits for a silent server", async () => {
  const device = await boot();
  serve(device, () => undefined);
  await device.idle(TWO_MINUTES);
  assertHas(await device.call("http_request", { url: http(), timeout_ms: TWO_MINUTES }), { code: "Timeout" });
});

test("1 MB that the flash cannot take in time fails with a timeout_ms that does", async () => {
  const device = await boot();
  serve(device, () => reply(patternBytes(1_000_000)));
  const input = { url: http(), save_path: "big" };
  const failure = await device.call("http_request", { ...input, timeout_ms: 5000 });
  assertHas(failure, { code: "Timeout", hint: /\d bytes.*timeout_ms/ });
  const timeout_ms = Number(/timeout_ms\D+(\d+)/.exec(failure.hint)![1]);
  assertHas(await device.call("http_request", { ...input, timeout_ms }), { saved_bytes: 1_000_000 });
});

test("a file larger than the flash fails, and leaves the old file and its room", async () => {
  const device = await boot();
  serve(device, ({ target }) => reply(patternBytes(Number(target.slice(1)))));
  const save = (bytes, save_path) =>
    device.call("http_request", { url: http(`/${bytes}`), save_path, timeout_ms: TWO_MINUTES });
  await save(3000, "kept");
  assertHas(await save(2_000_000, "kept"), { code: "NoSpace" });
  assert.ok(sameBytes(await readStored(device, "kept"), patternBytes(3000)));
  assertHas(await save(500_000, "next"), { saved_bytes: 500_000 });
});

test.run();
