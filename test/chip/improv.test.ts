// Improv, the scan and backspace, on the UART and with the SDK's own Wi-Fi module.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { VERSION } from "../../modules/device/version";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { COMMAND, ERROR, rpc, STATE, wifiSettings } from "../support/improv";
import { blankFlash, boot, switchOffAll, switchOn } from "./rig/device";
import { MAC } from "./rig/emulator";
import { exchange, giveWifi } from "./rig/improv";
import { WIFI } from "./rig/network/network";
import { http, serve } from "./rig/servers";

const OWN = { ssid: WIFI.ssid, rssi: -50, secured: true };
const isEndOfList = (frame) => frame.strings?.length === 0;

/** Names of 32 bytes that end inside a character, each of which takes three when it is replaced. */
const strangers = (count) =>
  Array.from({ length: count }, (_, at) => ({
    ssid: Buffer.concat([Buffer.from(`${at}\x1b`), Buffer.alloc(32, [0xf0, 0xc0, 0x80, 0x9b, 0xf4][at % 5])], 32),
    rssi: -51 - (at % 70),
    secured: at % 2 === 0,
  }));

test.after.each(switchOffAll);

test("a new board tells an installer what it is, lists the networks, and keeps the one that it is given", async () => {
  const device = await switchOn({ flash: blankFlash() });
  assert.equal(await exchange(device, rpc(COMMAND.state), (it) => it.state), [ERROR.none, STATE.ready]);
  const [, info] = await exchange(device, rpc(COMMAND.info), (it) => it.strings);
  assert.equal(info.strings, ["Porthole", VERSION, "ESP32-C3", MAC]);
  const [, network] = await exchange(device, rpc(COMMAND.scan), isEndOfList);
  assert.equal(network.strings, [WIFI.ssid, "-50", "YES"]);
  await giveWifi(device);
  device.switchOff();
  const [, state] = await exchange(await boot({ flash: device.flash }), rpc(COMMAND.state), isEndOfList);
  assert.equal(state, STATE.provisioned);
});

test("a wrong password writes no flash, and the board goes back to its network", async () => {
  const device = await boot();
  const attempt = () => exchange(device, wifiSettings(WIFI.ssid, "wrong password"), () => false);
  const { result, meters } = await device.measure(attempt);
  assert.equal(result, [ERROR.none, STATE.provisioning, STATE.ready, ERROR.unableToConnect]);
  assert.is(meters.flashWrites, 0);
  await device.untilOnline();
});

test("a scan works while the station is joining, up, or waiting for a network that is away", async () => {
  const device = await switchOn();
  assertHas(await device.send({ command: "wifi" }), { state: "joining" });
  assertHas(await device.send({ command: "scan" }), { networks: [OWN] });
  assertHas(await device.send({ command: "wifi" }), { state: "up" });
  assertHas(await device.send({ command: "scan" }), { networks: [OWN] });
  device.network.loseWifi();
  await device.untilStatus(({ wifi }) => wifi.state === "waiting");
  assert.equal((await device.send({ command: "scan" })).networks, []);
  device.network.restoreWifi();
  await device.untilOnline();
});

test("500 access points with broken names are listed as text, beside two calls, and leave the heap as it was", async () => {
  const device = await boot();
  serve(device, () => reply("<p>Words, <a href=/x>more</a>".repeat(3000), { "Content-Type": "text/html" }));
  await device.send({ command: "scan" });
  await device.idle(1000);
  const before = await device.readMeters();
  device.network.neighbours = strangers(500);
  const { networks, truncated } = await device.send({ command: "scan" });
  assert.equal([networks.length, networks[0], truncated], [24, OWN, true]);
  for (const { ssid } of networks.slice(1)) assert.match(ssid, /^\d+\ufffd+$/);
  await device.idle(1000);
  const after = await device.readMeters();
  assert.ok(after.xsChunkBytes - before.xsChunkBytes < 256, `${before.xsChunkBytes} became ${after.xsChunkBytes}`);

  const calls = [1, 2].map(() => device.call("web_fetch", { url: http(), timeout_ms: 60_000 }));
  const frames = await exchange(device, rpc(COMMAND.scan), isEndOfList);
  assert.equal(frames[1].strings, [WIFI.ssid, "-50", "YES"]);
  for (const call of calls) assertHas(await call, { status: 200 });
});

test("a flood of frames during a long reply is answered whole, and so is the line around it", async () => {
  const device = await boot();
  serve(device, () => reply("x".repeat(12_000)));
  const call = device.call("http_request", { url: http() });
  await device.idle(300);
  device.write(Buffer.from('{"id":99,"command":"pha'));
  device.write(Buffer.concat(Array(300).fill(rpc(COMMAND.info).subarray(0, -1))));
  assert.match(await device.sendLine('se"}', 99), /"phase":/);
  assert.is((await call).body.length, 12_000);
  assert.is(device.frames.filter((it) => it.command === COMMAND.info).length, 300);
});

test("a flood of frames while a page keeps the chip busy does not restart it", async () => {
  const device = await boot();
  serve(device, () => reply("<p>Words, <a href=/x>more</a>".repeat(10_000), { "Content-Type": "text/html" }));
  const call = device.call("web_fetch", { url: http(), mode: "article", timeout_ms: 120_000 });
  device.write(Buffer.concat(Array(400).fill(rpc(COMMAND.info))));
  assertHas(await call, { status: 200 });
  await device.idle(10_000);
  device.frames.length = 0;
  assert.equal((await exchange(device, rpc(COMMAND.state), isEndOfList))[1], STATE.provisioned);
});

test("a typed line is edited by both backspace keys, and a program's DEL stays in its string", async () => {
  const device = await boot();
  for (const key of '\x7f{"id":99,"command":"phaé\x7fx\bse"}') {
    device.write(Buffer.from(key));
    await device.idle(80);
  }
  assert.match(await device.sendLine("", 99), /"phase":/);
  const requests = serve(device, () => reply("ok"));
  const body = "a\x7f".repeat(1000);
  await device.call("http_request", { url: http(), method: "POST", body });
  assert.is(String(Buffer.from(requests[0].body)), body);
});

test.run();
