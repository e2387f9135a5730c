// The app that is flashed, in mcsim with a stock ESP32's heap.
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import * as net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_C3_CREATION, ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { startMcsim } from "../../simulator/engines/moddable/mcsim";

const manifest = join(__dirname, "../../hosts/firmware/manifest.json");
const homes = fs.mkdtempSync(join(tmpdir(), "porthole-firmware-"));
const server = http.createServer(({ url }, response) => {
  response.setHeader("Content-Type", "text/plain").end("x".repeat(Number(url!.slice(1))));
});
const urlOf = (bytes: number) => `http://localhost:${(server.address() as net.AddressInfo).port}/${bytes}`;
const cleanUps: (() => void)[] = [];

/** `files` are put in the device's folder first. */
async function boot({ files = {}, creation = ESP32_CREATION, home = fs.mkdtempSync(join(homes, "home-")) } = {}) {
  const device = join(home, ".porthole-mcsim");
  for (const [path, text] of Object.entries<string>(files)) {
    fs.mkdirSync(join(device, path, ".."), { recursive: true });
    fs.writeFileSync(join(device, path), text);
  }
  const { binary } = await buildApp({ manifest, creation });
  const heard: string[] = [];
  let onAbort!: (reason: string) => void;
  let onPort!: (port: number) => void;
  const aborted = new Promise<never>((_, reject) => (onAbort = (reason) => reject(new Error(reason))));
  const listening = new Promise<number>((resolve) => (onPort = resolve));
  function onLine(line: string) {
    heard.push(line);
    if (line.includes("the console is at")) onPort(Number(line.split(":").at(-1)));
  }
  const machine = await startMcsim(binary, { home, onLine, onAbort });
  cleanUps.push(machine.close);
  const port = await Promise.race([listening, aborted]);
  const socket = net.connect(port, "127.0.0.1").on("error", () => {});
  cleanUps.push(() => socket.destroy());
  const lines = createInterface(socket)[Symbol.asyncIterator]();

  async function reply() {
    const { value } = await Promise.race([lines.next(), aborted]);
    heard.push(value);
    return JSON.parse(value).result ?? reply();
  }
  function send(request: object | string) {
    socket.write(`${typeof request === "string" ? request : JSON.stringify(request)}\n`);
    return reply();
  }
  const get = (input: object) => send({ tool: "http_request", input });
  return { send, get, heard, home, device, port, close: machine.close };
}

const ALLOW_LOCALHOST = { "nvs/app.http_allowlist": "localhost" };

test.before(async () => void (await once(server.listen(0, "127.0.0.1"), "listening")));
test.after.each(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));
test.after(() => {
  server.close();
  fs.rmSync(homes, { recursive: true });
});

test("a new device refuses a call, makes it once the owner allows the host, and remembers that", async () => {
  const first = await boot();
  assert.is((await first.get({ url: urlOf(5) })).code, "DomainNotAllowed");
  assert.is((await first.send({ command: "allowlist", set: "localhost" })).list, "localhost");
  assert.is((await first.get({ url: urlOf(5) })).body, "xxxxx");
  first.close();
  const second = await boot({ home: first.home });
  assert.is((await second.get({ url: urlOf(3000), save_path: "a.txt" })).saved_bytes, 3000);
  assert.is(fs.statSync(join(second.device, "flash/a.txt")).size, 3000);
});

test("it clears temporary files at boot, and tells its state and free heap", async () => {
  const { send, device } = await boot({ files: { "flash/.porthole-left": "half", "flash/kept.txt": "whole" } });
  const { heap, wifi, clock, storage } = await send({ command: "status" });
  assert.equal(fs.readdirSync(join(device, "flash")), ["kept.txt"]);
  assert.equal([wifi, clock.set, storage], [{ state: "no-radio" }, true, { ready: true, free_bytes: null }]);
  assert.ok(65_535 <= heap.body_ceiling && heap.body_ceiling < heap.free_bytes, JSON.stringify(heap));
  assert.ok(heap.free_bytes < ESP32_CREATION.chunk.initial);
});

test("it boots without a file system, and says so", async () => {
  const { send } = await boot({ files: { flash: "not a folder" } });
  const { storage } = await send({ command: "status" });
  assert.is(storage.ready, false);
  assert.match(storage.problem, "File exists");
});

test("the desktop's folder is never formatted", async () => {
  const { send, device } = await boot({ files: { "flash/kept.txt": "whole" } });
  assert.is((await send({ command: "format", confirm: true })).code, "InvalidInput");
  assert.equal(fs.readdirSync(join(device, "flash")), ["kept.txt"]);
});

test("the Wi-Fi password is stored and never repeated, even from a bad line", async () => {
  const { send, heard, device } = await boot();
  assert.is((await send({ command: "wifi", ssid: "home", password: "opensesame" })).ssid, "home");
  const bad = [
    { command: "wifi", ssid: "other", pasword: "opensesame" },
    { command: "wifi", password: "opensesame" },
    { command: "wifi", ssid: "other", password: "opensesame".repeat(7) },
    '{"command": "wifi", "ssid": "other", "password": opensesame}',
  ];
  for (const line of bad) assert.is((await send(line)).code, "InvalidInput");
  assert.is((await send({ command: "wifi" })).ssid, "home");
  await send({ command: "status" });
  assert.is(fs.readFileSync(join(device, "nvs/app.wifi_password"), "utf8"), "opensesame");
  assert.not.match(heard.join("\n"), "sesame");
});

test("the owner's commands are not tools, and a tool call cannot reach the console", async () => {
  const { send, get, port } = await boot({ files: ALLOW_LOCALHOST });
  for (const tool of ["allowlist", "wifi", "status"]) assert.is((await send({ tool, input: {} })).code, "UnknownTool");
  const body = '\n{"command": "allowlist", "set": "a.test"}\n';
  assert.is((await get({ url: `http://localhost:${port}/`, method: "POST", body })).code, "RequestFailed");
  assert.is((await send({ command: "allowlist" })).list, "localhost");
});

test("65,535 bytes come whole, with the longest line that it takes waiting behind them", async () => {
  const { send, get } = await boot({ files: ALLOW_LOCALHOST });
  const big = get({ url: urlOf(65_535), max_body_bytes: 65_535 });
  await new Promise((resolve) => server.once("request", resolve));
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const long = get({ url: urlOf(2), method: "POST", body: "y".repeat(6000) });
  const { body, truncated, next_offset } = await big;
  // If the line got in first, it has taken some of the room.
  assert.is(body, "x".repeat(truncated ? next_offset : 65_535));
  assert.is((await long).body, "xx");
  assert.is((await get({ url: urlOf(65_535), max_body_bytes: 65_535 })).body.length, 65_535);
  assert.is((await send(`{"tool": "${"z".repeat(20_000)}"}`)).code, "InvalidInput");
});

test("on a C3's heap and stack the longest body comes whole and a file is saved", async () => {
  const { get } = await boot({ files: ALLOW_LOCALHOST, creation: ESP32_C3_CREATION });
  const { body, next_offset } = await get({ url: urlOf(65_535), max_body_bytes: 65_535 });
  assert.equal([body.length, next_offset], [65_535, undefined]);
  assert.is((await get({ url: urlOf(60_000), save_path: "a/b.txt" })).saved_bytes, 60_000);
});

test("a burst of the heaviest lines is answered in full on a C3's heap", async () => {
  const allowlist = ["localhost", ...Array.from({ length: 44 }, (_, i) => `h${i}.ab`)].join(",");
  const { send, get } = await boot({ files: { "nvs/app.http_allowlist": allowlist }, creation: ESP32_C3_CREATION });
  const crowd = Object.fromEntries(Array.from({ length: 115 }, (_, i) => [`k${i}`, "v"]));
  const replies = [];
  for (let round = 0; round < 8; round++) {
    replies.push(get({ url: urlOf(20_000), method: "POST", body: crowd, response_headers: ["*"] }));
    for (const command of ["policy", "audit", "tools", "status"]) replies.push(send({ command }));
  }
  const results = await Promise.all(replies);
  assert.ok(results.some(({ status }) => status === 200));
  assert.equal(
    results.filter(({ code }) => code && code !== "Busy"),
    [],
  );
});

test.run();
