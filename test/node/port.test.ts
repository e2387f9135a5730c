// `--port`, with the real console behind a pseudo-terminal or a loopback port.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { main } from "../../cli/cli";
import { createNodePorts } from "../../hosts/node/host";
import { memorySettings } from "../../hosts/node/settings";
import { App } from "../../simulator/app";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { hasPython } from "../support/debian-servers";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { pseudoTerminal } from "../support/pseudo-terminal";

const ROM = "ESP-ROM:esp32c3-api1-20210207\r\nrst:0x1 (POWERON),boot:0xc (SPI_FAST_FLASH_BOOT)\r\n";
const READY = '{"event":{"type":"ready"}}\n';
const cleanUp = [];

test.after.each(() => cleanUp.splice(0).forEach((action) => action()));

async function until(isDone) {
  while (!isDone()) await sleep(5);
}

/** A console on two streams. `/hang` is never answered, and calls `board.onHang`. */
async function runningBoard({ input, output }) {
  const server = await loopbackServer(({ target, body }) =>
    target === "/hang" ? void board.onHang() : reply(body.length ? `got ${body.length}` : "héllo"),
  );
  const board = {
    server,
    heard: "",
    app: undefined,
    isDeaf: false,
    uptimeMs: 60_000,
    onHang() {},
    alter: (text) => text,
    boot() {
      const old = board.app;
      let count = 0;
      const write = (text) => void (board.app === app && output.write(board.alter(text)));
      const commands = {
        status: () => ({ uptime_ms: board.uptimeMs, status_count: board.counts ? ++count : undefined }),
      };
      const app = new App(
        createNodePorts({ settings: memorySettings(), filesRoot: scratchFolder() }),
        { allow: "127.0.0.1" },
        { write, commands },
      );
      board.app = app;
      old?.porthole.close();
    },
  };
  board.boot();
  input.on("data", (bytes) => {
    board.heard += bytes;
    if (!board.isDeaf) board.app.receive(bytes);
  });
  cleanUp.push(server.close, () => board.app.porthole.close());
  return board;
}

async function onCable() {
  const cable = await pseudoTerminal();
  cleanUp.push(cable.unplug);
  const board = await runningBoard(cable);
  const run = (args, options?) => runCli([...args, "--port", cable.path], options);
  const call = (path, ...more) =>
    run(["call", "http_request", JSON.stringify({ url: board.server.url(path) }), ...more]);
  return { cable, board, run, call };
}

/** `porthole mcp`, and a way to ask it. */
function mcpOn(port) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const status = main(["mcp", "--port", port], { stdin, stdout, stderr, env: {} });
  const lines = createInterface({ input: stdout });
  let id = 0;
  async function ask(method, params = {}) {
    stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    return JSON.parse((await once(lines, "line"))[0]).result;
  }
  return { ask, end: () => (stdin.end(), status) };
}

test("the firmware on the desktop is reached over TCP, and the first byte that it gets is {", async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const board = await runningBoard({ input, output });
  const listener = createServer((socket) => output.pipe(socket).pipe(input, { end: false })).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const port = `tcp://127.0.0.1:${listener.address().port}`;
  const { status, stdout } = await runCli(["call", "http_request", `{"url":"${board.server.url()}"}`, "--port", port]);
  assert.equal([status, JSON.parse(stdout).body, board.heard[0]], [0, "héllo", "{"]);
  await once(listener.close(), "close");
  assertHas(await runCli(["tools", "--port", port]), { status: 1, stderr: /refused the connection/ });
});

test("the options of a virtual device are refused with --port, before it is opened", async () => {
  const port = join(scratchFolder(), "none");
  const options = ["--device=d", "--namespace=n", "--allow=a.test", "--policy=p", "--engine=node", "--ca=c"];
  for (const option of [...options, "--resolve=a.test=127.0.0.1", "--fault=drop=1", "--flash-size=1K"]) {
    const stderr = new RegExp(`--port.* cannot be used with .*${option.split("=")[0]}`);
    assertHas(await runCli(["tools", "--port", port, option]), { status: 2, stderr }, option);
  }
  for (const args of [["--port=tcp://127.0.0.1"], ["--port=tcp://127.0.0.1:0"], ["--port="], ["--port-timeout=1"]]) {
    assertHas(await runCli(["tools", ...args]), { status: 2, stderr: /--port/ }, args[0]);
  }
});

test("a path that is missing, or is no serial port, is named and left as it was", async () => {
  const path = join(scratchFolder(), "notes");
  assertHas(await runCli(["tools", "--port", path]), { status: 1, stderr: /notes does not exist/ });
  writeFileSync(path, "kept");
  assertHas(await runCli(["tools", "--port", path]), { status: 1, stderr: /notes is not a serial port/ });
  assert.is(readFileSync(path, "utf8"), "kept");
});

if (hasPython()) {
  test("call, tools, policy and console talk to the board", async () => {
    const { run, call } = await onCable();
    assertHas(await call("/", "--verbose"), { status: 0, stdout: /"body": "héllo"/, stderr: /connecting to/ });
    assert.is(JSON.parse((await run(["tools"])).stdout)[0].name, "http_request");
    assertHas(await run(["policy"]), { status: 0, stdout: /Allowed: 127\.0\.0\.1/ });
    assertHas(await run(["policy", "--check", "https://b.test/"]), { status: 1, stdout: /DomainNotAllowed/ });
    const { stdout } = await run(["console"], { stdin: 'phase\nnonsense here\n{"id":7,broken\n' });
    const replies = stdout.trim().split("\n");
    assert.equal(
      replies.map((line) => JSON.parse(line).result).map(({ phase, code }) => phase ?? code),
      ["run", "InvalidInput", "InvalidInput"],
    );
  });

  test("boot noise, logs, an earlier program's half line and its late reply are passed over", async () => {
    const { cable, board, call } = await onCable();
    board.isDeaf = true;
    const called = call("/");
    await until(() => board.heard);
    board.app.receive(Buffer.from('{"command":"allowlist","set":""}'));
    board.isDeaf = false;
    let atStart = true;
    board.alter = (text) => {
      const noise = atStart ? 'I (31) wifi: {up}\r\n{"id":1,"result":{"error":"stale"}}\n\0\xff' : "";
      atStart = text.endsWith("\n");
      return noise + text;
    };
    cable.output.write(Buffer.concat([Buffer.of(0xff, 0xfe, 0), Buffer.from(ROM + READY)]));
    assertHas(await called, { status: 0, stdout: /héllo/, stderr: "" });
  });

  test("no more is sent than the board's buffer holds until it has answered, and a cancellation passes", async () => {
    const { board, run } = await onCable();
    const line = (id, path) =>
      JSON.stringify({
        id,
        tool: "http_request",
        input: { url: board.server.url(path), method: "POST", body: "x".repeat(4000) },
      });
    const stdin = new PassThrough();
    const done = run(["console"], { stdin });
    stdin.write(`${line(1, "/hang")}\n${line(2, "/")}\n${line(3, "/")}\n`);
    await until(() => board.server.requests.length);
    await sleep(100);
    assert.not.match(board.heard, '"id":2,');
    stdin.end("cancel call 2\ncancel call 1\n");
    const replies = (await done).stdout.trim().split("\n");
    const calls = replies.map((text) => JSON.parse(text)).filter(({ id }) => id);
    assert.equal(
      calls.map(({ id, result }) => [id, result.code ?? result.body]),
      [
        [2, "Cancelled"],
        [1, "Cancelled"],
        [3, "got 4000"],
      ],
    );
    assert.is(board.server.requests.length, 2);
  });

  test("a port that another program has is busy, and is free once that has left", async () => {
    const { cable, run } = await onCable();
    const first = mcpOn(cable.path);
    await first.ask("tools/list");
    assertHas(await run(["tools"]), { status: 1, stderr: /is busy/ });
    assert.is(await first.end(), 0);
    assert.is((await run(["tools"])).status, 0);
  });

  test("a board that only logs, or falls silent in a call, is given up on", async () => {
    const { cable, board, call } = await onCable();
    board.isDeaf = true;
    const logging = setInterval(() => cable.output.write("waiting for download\x1b[2J\r\n"), 20);
    const stderr = /has not answered for 0.5 s. The last that it wrote was "waiting for download\\u001b.*release build/;
    assertHas(await call("/", "--port-timeout=0.5"), { status: 1, stdout: "", stderr });
    clearInterval(logging);
    board.isDeaf = false;
    board.onHang = () => (board.isDeaf = true);
    assertHas(await call("/hang", "--port-timeout=2"), { status: 1, stderr: /has not answered for 2 s.\n$/ });
  });

  test("a slow call is waited for while the board answers pings", async () => {
    const { board, call } = await onCable();
    board.onHang = () => setTimeout(() => board.server.sockets[0].write(reply("late")), 3000);
    assertHas(await call("/hang", "--port-timeout=2"), { status: 0, stdout: /late/ });
  });

  for (const [sign, noise, uptimeMs = 70_000] of [
    ["the ROM's banner", ROM],
    ["the ready event", READY],
    ["its uptime alone", "", 900],
    ["its count of status requests alone", ""],
  ]) {
    test(`a restart in a call shows by ${sign}, and the call is not sent again`, async () => {
      const { cable, board, call } = await onCable();
      board.counts = sign.includes("count");
      board.onHang = () => {
        board.uptimeMs = uptimeMs;
        board.boot();
        cable.output.write(noise);
      };
      const { status, stdout, stderr } = await call("/hang", "--port-timeout=5");
      assertHas({ status, stderr }, { status: 1, stderr: /has restarted/ });
      assertHas(JSON.parse(stdout), { code: "Restarted", retryable: false });
      assert.is(board.server.requests.length, 1);
    });
  }

  test("a reply that a log line broke, and a pulled cable, are errors", async () => {
    const { cable, board, call } = await onCable();
    board.alter = (text) => text.replace("héllo", "hé\nW (9) wifi: lost\nllo");
    assertHas(await call("/"), { status: 1, stdout: /ReplyDamaged/ });
    board.onHang = cable.unplug;
    assertHas(await call("/hang"), { status: 1, stderr: /was closed: the board was unplugged/ });
  });

  test("MCP serves the board's tools, outlives a restart, and cancels its calls when it leaves", async () => {
    const { cable, board } = await onCable();
    const { ask, end } = mcpOn(cable.path);
    const get = (path) => ask("tools/call", { name: "http_request", arguments: { url: board.server.url(path) } });
    board.onHang = () => (board.boot(), cable.output.write(ROM + READY));
    const lost = await get("/hang");
    assert.ok(lost.isError);
    assert.match(lost.content[0].text, "restarted");
    assert.match((await get("/")).content[0].text, "héllo");
    await new Promise((resolve) => ((board.onHang = resolve), get("/hang")));
    assert.is(await end(), 0);
    await until(() => board.app.porthole.registry.calls.length === 0);
  });
}

test.run();
