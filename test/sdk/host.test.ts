// What the Moddable host adds to the port contract: its quirks, and its care for a small heap.
import * as fs from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import * as net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_C3_CREATION, ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { issueCa, issueLeaf } from "../support/certificates";

const manifest = join(__dirname, "support/host-app/manifest.json");
const homes = fs.mkdtempSync(join(tmpdir(), "porthole-host-"));
const servers: net.Server[] = [];
const ca = issueCa("Owner CA");
let origin: string;
let secureOrigin: string;

async function listen(server: net.Server): Promise<number> {
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return (server.address() as net.AddressInfo).port;
}

async function run(name: string, input = {}, { creation = ESP32_CREATION, prepare = (_device: string) => {} } = {}) {
  const home = fs.mkdtempSync(join(homes, "home-"));
  const device = join(home, ".porthole-mcsim");
  fs.mkdirSync(join(device, "nvs"), { recursive: true });
  fs.writeFileSync(join(device, "nvs/test.scenario"), JSON.stringify({ name, input }));
  prepare(device);
  const { binary, warnings } = await buildApp({ manifest, creation });
  const until = (line: string) => line.startsWith("=");
  const { lines, abort, timedOut } = await runMcsim(binary, { home, until, timeoutMs: 60_000 });
  assert.equal({ warnings, abort, timedOut }, { warnings: [], abort: undefined, timedOut: false });
  return { result: JSON.parse(lines.at(-1)!.slice(1)), device };
}

function answer({ url }: http.IncomingMessage, response: http.ServerResponse) {
  response.setHeader("Content-Type", "text/plain").end("x".repeat(Number(url!.slice(1))));
}

test.before(async () => {
  const { pem: cert, keyPem: key } = issueLeaf(ca, ["localhost"]);
  origin = `http://localhost:${await listen(http.createServer(answer))}`;
  secureOrigin = `https://localhost:${await listen(https.createServer({ cert, key }, answer))}`;
});

test.after(() => {
  for (const server of servers) server.close();
  fs.rmSync(homes, { recursive: true });
});

test("on an ESP32's heap a call is allowed, one is refused, and a file larger than the heap is saved", async () => {
  const inputs = [{ url: `${origin}/5` }, { url: "http://a.test/" }, { url: `${origin}/90000`, save_path: "a/b.txt" }];
  const { result, device } = await run("calls", { allow: "localhost", inputs });
  assert.equal(result, [{ status: 200, length: 5 }, { code: "DomainNotAllowed" }, { status: 200, saved_bytes: 90000 }]);
  assert.is(fs.readFileSync(join(device, "flash/a/b.txt"), "utf8"), "x".repeat(90000));
});

test("65,535 bytes come back whole on an ESP32's heap, again and again", async () => {
  const inputs = Array(3).fill({ url: `${origin}/65535`, max_body_bytes: 65535 });
  const { result } = await run("calls", { allow: "localhost", inputs });
  assert.equal(result, Array(3).fill({ status: 200, length: 65535 }));
});

test("a body is cut to what a C3, a crowded heap or the app's ceiling can hold", async () => {
  const cases = [
    { creation: ESP32_C3_CREATION, least: 16_384, most: ESP32_C3_CREATION.chunk.initial },
    { heldBytes: 60_000, least: 2000, most: 18_000 },
    { options: { bodyCeiling: 1000 }, least: 1000, most: 1000 },
  ];
  for (const { creation, least, most, ...app } of cases) {
    const inputs = [{ url: `${origin}/65535`, max_body_bytes: 65535 }];
    const [{ length, next_offset }] = (await run("calls", { allow: "localhost", inputs, ...app }, { creation })).result;
    assert.ok(length >= least && length <= most, `${length} bytes`);
    assert.is(next_offset, length);
  }
});

test("https trusts the owner's CA from NVS or from the app, and no unknown one", async () => {
  const app = { allow: "localhost", inputs: [{ url: `${secureOrigin}/5` }] };
  const storing = (pem: string) => ({
    prepare: (device: string) => fs.writeFileSync(join(device, "nvs/app.tls_ca"), pem),
  });
  const runs = [
    await run("calls", app),
    await run("calls", app, storing(ca.pem)),
    await run("calls", { ...app, options: { roots: ca.pem } }, storing(issueCa("Other CA").pem)),
  ];
  assert.equal(
    runs.map(({ result: [{ status, code }] }) => status ?? code),
    ["TlsFailed", 200, 200],
  );
});

test("16,384 bytes come whole over https on an ESP32, and the heap is all back for the next plain call", async () => {
  const inputs = [
    { url: `${secureOrigin}/16384` },
    { url: `${secureOrigin}/65535`, max_body_bytes: 65535 },
    { url: `${origin}/65535`, max_body_bytes: 65535 },
  ];
  const { result } = await run("calls", { allow: "localhost", options: { roots: ca.pem }, inputs });
  assert.equal(result[0], { status: 200, length: 16384 });
  assert.equal(result[1], { status: 200, length: 65535 });
  assert.equal(result[2], { status: 200, length: 65535 });
});

test("each stock heap gives a page of at least 8 KB, over http and https", async () => {
  const inputs = [origin, secureOrigin].map((it) => ({ url: `${it}/65535`, max_body_bytes: 65535 }));
  for (const [chip, creation] of Object.entries({ ESP32: ESP32_CREATION, C3: ESP32_C3_CREATION })) {
    const { result } = await run("calls", { allow: "localhost", options: { roots: ca.pem }, inputs }, { creation });
    const lengths = result.map((it) => it.length);
    console.log(`longest body, ${chip}: ${lengths.join(" over http, ")} over https`);
    assert.ok(Math.min(...lengths) >= 8192, JSON.stringify(result));
  }
});

test("https is refused as Busy where the budget has no room for it, and http still works", async () => {
  const inputs = [{ url: `${secureOrigin}/5` }, { url: `${origin}/5` }];
  const { result } = await run("calls", {
    allow: "localhost",
    options: { roots: ca.pem, memoryBytes: 32_768 },
    inputs,
  });
  assert.equal(result, [{ code: "Busy" }, { status: 200, length: 5 }]);
});

test("a files root that cannot be made fails the call that needs it, and no other", async () => {
  const inputs = [{ url: `${origin}/5`, save_path: "b.txt" }, { url: `${origin}/5` }];
  const prepare = (device: string) => fs.writeFileSync(join(device, "flash"), "");
  const { result } = await run("calls", { allow: "localhost", inputs }, { prepare });
  assert.equal([result[0].code, result[1].status], ["StorageFailed", 200]);
});

test("no exception leaves a timer or a socket", async () => {
  const port = await listen(net.createServer((socket) => socket.on("error", () => {}).end("hello")));
  assert.equal((await run("throwingCallbacks", { port })).result, ["timer", "writable", "error: writable"]);
});

test("a reset in a body with no length is a failure, and the old file stays whole", async () => {
  const port = await listen(
    net.createServer((socket) =>
      socket.once("data", () => {
        socket.write("HTTP/1.1 200 OK\r\n\r\na piece");
        setTimeout(() => socket.resetAndDestroy(), 200);
      }),
    ),
  );
  const inputs = [
    { url: `${origin}/5`, save_path: "kept" },
    { url: `http://localhost:${port}/`, save_path: "kept" },
  ];
  const { result, device } = await run("calls", { allow: "localhost", inputs });
  assert.is(result[1].code, "RequestFailed");
  assert.is(fs.statSync(join(device, "flash/kept")).size, 5);
});

test("a write that fails ends the connection", async () => {
  const port = await listen(net.createServer((socket) => socket.once("data", () => socket.resetAndDestroy())));
  assert.is((await run("writeAfterReset", { port })).result, "ended");
});

test("localhost and fixed answers need no look-up", async () => {
  assert.equal((await run("names")).result, {
    answers: [["127.0.0.1"], ["127.0.0.1"], ["192.0.2.1"], []],
    asked: ["constructor"],
  });
});

test("a preloaded regular expression survives collections during its matches", async () => {
  assert.is((await run("matches", { times: 50_000 })).result, 50_000);
});

test.run();
