// Connections that end badly, with real lwIP under them.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, reply, sameBytes } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, HOST, provision, switchOffAll } from "./rig/device";
import { readStored } from "./rig/files";
import { http, https, serve, trusting } from "./rig/servers";

const NO_LENGTH = "HTTP/1.1 200 OK\r\n\r\n";
const OLD_FILE = patternBytes(3000);

async function assertStillWorks(device) {
  serve(device, () => reply("fine", { Connection: "close" }));
  assertHas(await device.call("http_request", { url: http() }), { body: "fine" });
}

test.after.each(switchOffAll);

for (const delayMs of [0, 1, 2, 5, 20]) {
  test(`a reset ${delayMs} ms after the FIN leaves a whole reply, and the next call works`, async () => {
    const device = await boot();
    serve(device, (_, socket) => {
      socket.end(reply("hello"), () => device.after(delayMs, () => socket.resetAndDestroy()));
    });
    assertHas(await device.call("http_request", { url: http() }), { body: "hello" });
    await device.idle(100);
    await assertStillWorks(device);
  });
}

const HANG_UPS = {
  "closes at once": (socket) => socket.destroy(),
  "resets at once": (socket) => socket.resetAndDestroy(),
  "closes after the first bytes": (socket) => socket.once("data", () => socket.destroy()),
  "closes and resets after the first bytes": (socket) =>
    socket.once("data", () => socket.end(() => socket.resetAndDestroy())),
};

for (const [how, hangUp] of Object.entries(HANG_UPS)) {
  test(`a server that ${how} fails the call, in a handshake too, and the next call works`, async () => {
    const device = await boot();
    for (const [port, url] of [
      [443, https()],
      [80, http()],
    ] as const) {
      device.network.serve(port, hangUp);
      const result = await device.call("http_request", { url, method: "POST", body: "b".repeat(3000) });
      assertHas(result, { code: /^(Connection|Request|Tls\w*)Failed$/ }, url);
    }
    await assertStillWorks(device);
  });
}

test("a port that nothing listens on fails the call, with the cause", async () => {
  const device = await boot();
  const result = await device.call("http_request", { url: `http://${HOST}:81/` });
  assertHas(result, { code: "ConnectionFailed", error: /refused|reset/ });
  await assertStillWorks(device);
});

const BREAKS = {
  "a reset": (_device, socket) => socket.resetAndDestroy(),
  "a loss of Wi-Fi": ({ network }) => network.loseWifi(),
};

for (const [cause, breakOff] of Object.entries(BREAKS)) {
  for (const [tool, input] of [
    ["download", { path: "kept", overwrite: true }],
    ["http_request", { save_path: "kept" }],
    ["http_request", {}],
  ] as const) {
    test(`${cause} in a body with no length fails ${tool} ${JSON.stringify(input)}, and the old file is whole`, async () => {
      const device = await boot();
      serve(device, ({ target }, socket) => {
        if (target === "/old") return reply(OLD_FILE, { Connection: "close" });
        device.after(500, () => breakOff(device, socket));
        return `${NO_LENGTH}a piece`;
      });
      await device.call("http_request", { url: http("/old"), save_path: "kept" });
      assertHas(await device.call(tool, { url: http("/new"), ...input }), { code: /^(Download|Request)Failed$/ });
      device.network.restoreWifi();
      await device.untilStatus(({ wifi }) => wifi.state === "up");
      assert.ok(sameBytes(await readStored(device, "kept"), OLD_FILE));
    });
  }
}

test("without Wi-Fi a call says so at once, and when Wi-Fi is back calls work, on new connections", async () => {
  const device = await boot({ flash: await provision(...trusting()) });
  serve(device, () => reply("hello"));
  for (const url of [http(), https()]) {
    assertHas(await device.call("http_request", { url }), { body: "hello" });
    device.network.loseWifi();
    await device.idle(60_000);
    assertHas(await device.call("http_request", { url }), { code: "ConnectionFailed", error: /not connected/ });
    device.network.restoreWifi();
    await device.untilStatus(({ wifi }) => wifi.state === "up", 120_000);
    assertHas(await device.call("http_request", { url, method: "POST" }), { body: "hello" });
  }
});

test("closed connections do not pile up in the heap", async () => {
  const device = await boot();
  serve(device, () => "SSH-2.0\r\n");
  async function freeAfter(calls) {
    while (calls--) assertHas(await device.call("http_request", { url: http() }), { code: "RequestFailed" });
    return (await device.readMeters()).freeBytes;
  }
  const before = await freeAfter(12);
  assert.ok(before - (await freeAfter(30)) < 1024);
});

test("a body that is far more than the windows hold goes out whole", async () => {
  const device = await boot();
  const file = patternBytes(200_000);
  serve(device, () => reply(file));
  await device.call("download", { url: http(), path: "big" });
  assert.ok(sameBytes(await readStored(device, "big"), file));
});

test.run();
