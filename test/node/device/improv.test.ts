import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { hear } from "../../../cli/port/lines";
import { Device } from "../../../modules/device/device";
import { encodeFrame, FrameReader } from "../../../modules/device/improv-frames";
import { VERSION } from "../../../modules/device/version";
import { assertHas } from "../../support/fake-device";
import { fakeHost } from "../../support/fake-host";
import { COMMAND, ERROR, frame, rpc, STATE, wifiSettings, withLengths } from "../../support/improv";
import { CHIP_ID, HOME, serialDevice, STORED } from "./serial-device";

/** Its name's length is a line feed, and its password's a backspace. */
const WORK = { ssid: "work space", password: "IMPROV{}" };
const ASK_STATE = rpc(COMMAND.state);
const UNCONFIGURED = [ERROR.none, STATE.ready];
const result = (command, ...strings) => ({ command, strings });
const JOINED = [ERROR.none, STATE.provisioning, STATE.provisioned, result(COMMAND.wifiSettings)];
const REFUSED = [ERROR.none, STATE.provisioning, STATE.ready, ERROR.unableToConnect];

async function online(options = {}) {
  const device = serialDevice({ stored: STORED, accessPoints: [HOME, WORK], ...options });
  assert.equal((await device.wait(3000)).frames, []);
  return device;
}

test("a frame has the bytes that the specification gives it, on a line of its own", () => {
  assert.is(ASK_STATE.toString("hex"), "494d50524f560103020200e50a");
  assert.is(Buffer.from(encodeFrame(1, [2])).toString("hex"), "0a494d50524f5601010102e20a");
});

test("a device with no network is ready, and one that is online is provisioned and has no page", async () => {
  assert.equal((await serialDevice().send([ASK_STATE])).frames, UNCONFIGURED);
  const { frames } = await (await online()).send([ASK_STATE]);
  assert.equal(frames, [ERROR.none, STATE.provisioned, result(COMMAND.state)]);
});

test("a client that asks while the stored network is being joined is told once that has worked", async () => {
  const { send, wait } = serialDevice({ stored: STORED });
  assert.equal((await send([ASK_STATE])).frames, UNCONFIGURED);
  assert.equal((await wait(100_000)).frames, [STATE.provisioned]);
});

test("it gives its firmware, chip, name and network state", async () => {
  const { info, deviceName, networkState } = COMMAND;
  const { frames } = await (await online()).send([info, deviceName, networkState].map((it) => rpc(it)));
  assert.equal(frames, [
    ...[ERROR.none, result(COMMAND.info, "Porthole", VERSION, "ESP32-C3", CHIP_ID)],
    ...[ERROR.none, result(COMMAND.deviceName, CHIP_ID)],
    ...[ERROR.none, result(COMMAND.networkState, "3")],
  ]);
});

test("a scan gives a result for each network and then an empty one, once for requests that overlap", async () => {
  const { send } = serialDevice({ accessPoints: [{ ssid: "café\n", rssi: -71 }, HOME] });
  const list = [["home", "-40", "YES"], ["café�", "-71", "NO"], []].map((it) => result(COMMAND.scan, ...it));
  const request = rpc(COMMAND.scan);
  assert.equal((await send([request, request], 3000)).frames, [ERROR.none, ERROR.none, ...list]);
  assert.equal((await send([request], 3000)).frames, [ERROR.none, ...list]);
});

test("new settings are stored only once their network has given an address", async () => {
  const { send, wait, ask, stored } = await online();
  assert.equal((await send([wifiSettings(WORK.ssid, WORK.password)], 2000)).frames, JOINED.slice(0, 2));
  assertHas(await ask({ command: "wifi" }), { state: "joining", ssid: WORK.ssid });
  assert.equal(stored, STORED);
  assert.equal((await wait(1000)).frames, JOINED.slice(2));
  assert.equal(stored, { wifi_ssid: WORK.ssid, wifi_password: WORK.password });
});

test("an open network needs no password", async () => {
  const { send, stored } = serialDevice({ accessPoints: [{ ssid: "café" }] });
  assert.equal((await send([wifiSettings("café", "")], 4000)).frames, JOINED);
  assert.equal(stored, { wifi_ssid: "café", wifi_password: "" });
});

test("after a wrong password, or a network that gives no address, the device goes back within 30 seconds", async () => {
  for (const request of [wifiSettings(HOME.ssid, "wrong horse"), wifiSettings("mute", "")]) {
    const { send, ask, stored } = await online({ accessPoints: [HOME, { ssid: "mute", givesNoAddress: true }] });
    assert.equal((await send([request], 29_000)).frames, REFUSED);
    assert.equal(stored, STORED);
    assertHas(await ask({ command: "wifi" }), { state: "up", ssid: HOME.ssid });
  }
});

test("a device with no network has none after a wrong password, and then takes the right one", async () => {
  const { send, ask, stored } = serialDevice();
  assert.equal([(await send([wifiSettings(HOME.ssid, "wrong horse")], 9000)).frames, stored], [REFUSED, {}]);
  assertHas(await ask({ command: "wifi" }), { state: "unconfigured" });
  assert.equal([(await send([wifiSettings(HOME.ssid, HOME.password)], 4000)).frames, stored], [JOINED, STORED]);
});

test("settings that cannot be stored are an error, and the device goes back", async () => {
  const { send, ask, stored } = await online({ failingKey: "wifi_password" });
  const { frames } = await send([wifiSettings(WORK.ssid, WORK.password)], 9000);
  assert.equal([frames, stored], [[...REFUSED.slice(0, -1), ERROR.unknown], STORED]);
  assertHas(await ask({ command: "wifi" }), { state: "up", ssid: HOME.ssid });
});

test("a second network is refused while one is being tried, and the wifi command ends the trial", async () => {
  const { send, stored } = serialDevice({ accessPoints: [HOME, WORK] });
  const request = wifiSettings(WORK.ssid, WORK.password);
  assert.equal((await send([request, request])).frames, [ERROR.none, STATE.provisioning, ERROR.none, ERROR.unknown]);
  const line = `${JSON.stringify({ command: "wifi", ssid: HOME.ssid, password: HOME.password })}\n`;
  assert.equal([(await send([line], 9000)).frames, stored], [REFUSED.slice(2), STORED]);
});

test("a bad request gets its error, and the device stays on its network", async () => {
  const { send, radio } = await online();
  const badSum = Buffer.from(ASK_STATE);
  badSum[badSum.length - 2]++;
  for (const [request, ...frames] of [
    [badSum, ERROR.invalidPacket],
    [frame(3, []), ERROR.invalidPacket],
    [frame(3, [COMMAND.state, 1]), ERROR.invalidPacket],
    [rpc(COMMAND.wifiSettings), ERROR.none, ERROR.invalidPacket],
    [rpc(COMMAND.wifiSettings, withLengths("home")), ERROR.none, ERROR.invalidPacket],
    [rpc(COMMAND.wifiSettings, [...withLengths("home"), 9, 0x61]), ERROR.none, ERROR.invalidPacket],
    [wifiSettings(Buffer.of(0xff), ""), ERROR.none, ERROR.invalidPacket],
    [wifiSettings("home", "short"), ERROR.none, ERROR.unableToConnect],
    [wifiSettings("ho\0me", ""), ERROR.none, ERROR.unableToConnect],
    [wifiSettings("x".repeat(251), ""), ERROR.none, ERROR.unableToConnect],
    [rpc(COMMAND.hostname), ERROR.none, ERROR.unknownCommand],
    [rpc(COMMAND.deviceName, [0x61]), ERROR.none, ERROR.unknownCommand],
    [rpc(0x99), ERROR.none, ERROR.unknownCommand],
    [frame(1, [2])],
  ]) {
    assert.equal(await send([request]), { frames, results: [] });
  }
  assert.equal(radio.joins, [HOME.ssid]);
});

test("frames of any bytes come out of any text whole, however the two are split", () => {
  const text = fc.array(fc.constantFrom("I", "IMPROV", "IMP", "x", "\r", "é", "IMPROV\x02")).map((it) => it.join(""));
  const data = fc.oneof(fc.uint8Array({ maxLength: 255, size: "max" }), fc.constant(Uint8Array.from(ASK_STATE)));
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  const property = fc.property(fc.array(fc.tuple(text, data, fc.boolean())), sizes, (parts, sizes) => {
    const pieces = parts.flatMap(([text, data, ends]) => [text, frame(3, data), ends ? "\n" : ""]);
    const input = Buffer.concat([...pieces, "."].map((it) => Buffer.from(it)));
    const [texts, frames] = [[], []];
    const reader = new FrameReader();
    for (let at = 0, turn = 0; at < input.length;) {
      const piece = reader.read(input.subarray(at, at + sizes[turn++ % sizes.length]));
      at += piece.count;
      if (piece.text) texts.push(...piece.text);
      if (piece.frame) frames.push(piece.frame.data);
    }
    assert.is(String(Buffer.from(texts)), `${parts.map(([text]) => text).join("")}.`);
    assert.equal(
      frames,
      parts.map(([, data]) => data),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a frame that comes a byte at a time, with DEL in it, is not edited", async () => {
  const { send } = serialDevice({ accessPoints: [WORK] });
  const bytes = [...rpc(0x7f, [0x7f, 0x08, 0x0d]), ...wifiSettings(WORK.ssid, WORK.password)].map((it) =>
    Buffer.of(it),
  );
  assert.equal(await send(bytes, 4000), { frames: [ERROR.none, ERROR.unknownCommand, ...JOINED], results: [] });
});

test("a line that is half typed goes on after a frame, and IMPROV in it is text", async () => {
  const pieces = ['{"command":"echo","text":"IMPROV IMP', ASK_STATE, "ROV I", "MPRO", 'V\\u0001"}\n'];
  assert.equal(await serialDevice().send(pieces), {
    frames: UNCONFIGURED,
    results: [{ text: "IMPROV IMPROV IMPROV\x01" }],
  });
});

test("the start of the word is kept for a person who types slowly", async () => {
  const { send } = serialDevice();
  await send(['{"command":"echo","text":"IMP'], 60_000);
  assert.equal((await send(['"}\n'])).results, [{ text: "IMP" }]);
});

test("a frame that is cut off is dropped after a pause, wherever the cut is", async () => {
  const request = wifiSettings(WORK.ssid, WORK.password);
  for (let length = "IMPROV\x01".length; length < request.length - 1; length++) {
    const { send } = serialDevice();
    await send([request.subarray(0, length)], 600);
    assert.equal(await send(['{"command":"echo"}\n', ASK_STATE]), { frames: UNCONFIGURED, results: [{}] });
  }
});

test("lines that follow a cut frame with no pause are answered once it has its length", async () => {
  const { results } = await serialDevice().send(["IMPROV\x01\x03\xff", ...Array(20).fill('{"command":"echo"}\n')]);
  assert.equal(results.slice(-5), Array(5).fill({}));
});

test("frames wait for the end of a long reply, and a request that the reply holds up is not taken for cut", async () => {
  const { device, send } = serialDevice();
  const text = "x".repeat(50_000);
  device.addCommand("long", () => ({ text }));
  const pieces = [rpc(COMMAND.scan), ASK_STATE.subarray(0, 9)];
  await send(pieces, 0);
  void device.announce({ text });
  const { frames } = await send([ASK_STATE.subarray(9)], 2000);
  assert.equal(frames, []);
  assert.equal(await send(['{"command":"long"}\n'], 10_000), {
    frames: [result(COMMAND.scan, "home", "-40", "YES"), result(COMMAND.scan), ...UNCONFIGURED],
    results: [{ text }],
  });
});

test("requests that come faster than they are answered are dropped, and do not pile up", async () => {
  const device = new Device({ ports: fakeHost().ports, openConsole: () => () => {}, staysOn: true }, {});
  let written = 0;
  const output = { write: async () => void written++ };
  const request = { type: 3, data: Uint8Array.of(COMMAND.info, 0) };
  for (let count = 0; count < 1000; count++) device.receiveFrame(request, output);
  await new Promise(setImmediate);
  assert.is(written, 12);
  device.receiveFrame(request, output);
  await new Promise(setImmediate);
  assert.is(written, 14);
});

test("--port takes a frame for noise, whatever a network in it is called", () => {
  for (const ssid of ['{"event":{"type":"ready"}}', '{"result":', "ESP-ROM:xx", '{"id":1,"result":{}}']) {
    for (const secured of ["YES", "NO"]) {
      const strings = withLengths(ssid, "-60", secured);
      const lines = String(Buffer.from(encodeFrame(4, [COMMAND.scan, strings.length, ...strings]))).split("\n");
      for (const line of lines) assert.equal(hear(line), { kind: "noise", text: "" });
    }
  }
  assert.is(hear('{"id":1,"result":{"body":"IMPROV\\u0001"}}').kind, "result");
});

test.run();
