// An app of a user's own on `startDevice`: test/support/device-app, built as its user would build it.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { C3 } from "./rig/boards";
import { Device, provisionFor, switchOffAll } from "./rig/device";
import { ResetReason } from "./rig/messages";
import { https, serve, trusting } from "./rig/servers";

const linked = process.env.PORTHOLE_CHIP_DEVICE_APP;

async function boot(flash?) {
  const firmware = JSON.parse(linked!);
  flash ??= await provisionFor(firmware, ...trusting(), "--setting", `url=${https("/first")}`);
  const device = new Device({ firmware, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
  serve(device, ({ method, target }) => reply(`${method} ${target}`));
  await device.until("boot", () => device.events.length > 0);
  return device;
}

function declareTests() {
  test("a request that the app makes right after boot waits for Wi-Fi and the clock", async () => {
    const device = await boot();
    assertHas((await device.send({ command: "status" })).clock, { set: false });
    assert.equal(await device.send({ command: "fetch" }), { text: "GET /first" });
  });

  test("what the console and the app store is there after a restart", async () => {
    const first = await boot();
    await first.send({ command: "settings", set: `url=${https("/second")}` });
    await first.send({ command: "fetch" });
    first.switchOff();
    const { settings } = await (await boot(first.flash)).send({ command: "settings" });
    assert.equal(settings, { url: https("/second"), last: "GET /second" });
  });

  test("the app asks its owner on the console, and its own command answers while the call waits", async () => {
    const device = await boot();
    await device.send({ command: "fetch" });
    const result = device.call("http_request", { url: https("/door"), method: "POST" });
    await device.until("the question", () => device.events.length > 1);
    assert.equal(device.events[1], { type: "question", tool: "http_request" });
    await device.send({ command: "yes" });
    assertHas(await result, { body: "POST /door" });
  });
}

test.after.each(switchOffAll);
if (linked) declareTests();
else skipped("an app on startDevice", "it needs --device-app");

test.run();
