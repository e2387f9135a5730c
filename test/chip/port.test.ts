// `--port`, through a pseudo-terminal to the emulated core's UART.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { Cable } from "./rig/cable";
import { boot, switchOffAll } from "./rig/device";
import { http, serve } from "./rig/servers";

let cable;
let device;

test.before.each(async () => {
  device = await boot();
  cable = await Cable.to(device);
});

test.after.each(() => {
  cable.unplug();
  switchOffAll();
});

test("a call, the tools and the policy come from the chip", async () => {
  serve(device, () => reply("é".repeat(8000)));
  const { status, stdout } = await cable.run(["call", "http_request", JSON.stringify({ url: http() })]);
  assert.equal([status, JSON.parse(stdout).body], [0, "é".repeat(8000)]);
  assertHas(await cable.run(["tools"]), { status: 0, stdout: /"web_fetch"/ });
  assertHas(await cable.run(["policy"]), { status: 0, stdout: /Allowed: .*example\.test/ });
});

test("a script of 20 KB, three times the chip's buffer, loses nothing", async () => {
  const requests = serve(device, () => reply("ok"));
  const bodies = [..."abcde"].map((letter) => letter.repeat(4000));
  const lines = bodies.map((body) => `http_request ${JSON.stringify({ url: http(), method: "POST", body })}\n`);
  assert.is((await cable.run(["console"], { stdin: lines.join("") })).status, 0);
  assert.equal(
    requests.map(({ body }) => Buffer.from(body).toString()),
    bodies,
  );
});

test("a power cut in the middle of a call is reported", async () => {
  // Booting asks for the status too, which must not make up for the restart.
  await device.idle(60_000);
  serve(device, () => {
    const { flash } = device;
    device.switchOff();
    // Its ready event goes unheard, as over the chip's own USB port.
    void boot({ flash }).then((booted) => cable.plugInto(booted));
  });
  const outcome = await cable.run(["call", "http_request", JSON.stringify({ url: http() })]);
  assertHas(outcome, { status: 1, stdout: /"Restarted"/, stderr: /has restarted/ });
});

test.run();
