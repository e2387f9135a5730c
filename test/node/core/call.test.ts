// Whole calls through the command, on the Node host, over real loopback sockets.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { VirtualDevice } from "../../../simulator/device";
import { chunk, CHUNKED_HEAD, concat, patternBytes, redirect, reply, sameBytes } from "../../support/bytes";
import { issueCa, issueLeaf } from "../../support/certificates";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { loopbackServer, scratchFolder } from "../../support/loopback";
import { WIRE_CASES } from "../../support/wire-cases";

const servers = [];
test.after.each(() => servers.splice(0).forEach((server) => server.close()));

async function setUp(serve, tls?) {
  const server = await loopbackServer(serve, tls);
  servers.push(server);
  const device = scratchFolder();
  const flash = (...names) => join(device, "flash", ...names);
  mkdirSync(flash());
  async function call(input = {}, args = ["--allow", "127.0.0.1"], streams?) {
    const json = JSON.stringify({ url: server.url(), ...input });
    const run = await runCli(["call", "http_request", json, "--device", device, ...args], streams);
    return { ...JSON.parse(run.stdout || "{}"), exit: run.status, stdout: run.stdout, stderr: run.stderr };
  }
  return { server, device, flash, call };
}

const closed = (socket) => socket.destroyed || new Promise((resolve) => socket.on("close", resolve));

for (const { name, wire, method, closes, expect } of WIRE_CASES) {
  test(`${name} gives the right result over a real socket, which is then closed`, async () => {
    const { call, server } = await setUp((_, socket) => void (closes ? socket.end(wire) : socket.write(wire)));
    assertHas(await call({ method }), { ...expect, exit: expect.code ? 1 : 0 });
    await closed(server.sockets[0]);
  });
}

test("the stored allowlist holds from run to run, and --allow for one run only", async () => {
  const { call, device } = await setUp(() => reply("ok"));
  assertHas(await call({}, []), { code: "DomainNotAllowed", exit: 1 });
  await runCli(["nvs", "set", join(device, "nvs.bin"), "--allow", "127.0.0.1"]);
  assertHas(await call({}, ["--allow", "a.test"]), { code: "DomainNotAllowed" });
  assertHas(await call({}, ["--allow", ""]), { code: "DomainNotAllowed" });
  assertHas(await call({}, []), { body: "ok", exit: 0, stderr: "" });
});

test("a bad stored entry is warned of, and a damaged image allows nothing", async () => {
  const { call, device } = await setUp(() => reply("ok"));
  const stored = new VirtualDevice(device);
  stored.settings.set("app", "http_allowlist", "a.*,127.0.0.1");
  stored.close();
  assertHas(await call({}, []), { body: "ok", stderr: /^warning: http_allowlist: Bad entry "a\.\*"/ });
  writeFileSync(stored.nvsPath, "not an image");
  assertHas(await call({}, []), { code: "DomainNotAllowed", error: /cannot be read/ });
  assert.is(readFileSync(stored.nvsPath, "utf8"), "not an image");
});

test("a name that --resolve maps to loopback is judged by its name, and a refused hop is not contacted", async () => {
  const { call, server } = await setUp(({ target }) =>
    target === "/" ? reply("ok") : redirect(302, server.url("/", "a.test")),
  );
  const resolve = ["--resolve", "Docs.A.test=127.0.0.1", "--resolve", "a.test=127.0.0.1"];
  const docs = (path, allow) => call({ url: server.url(path, "docs.a.test") }, [...resolve, "--allow", allow]);
  assertHas(await docs("/", "docs.a.test"), { body: "ok" });
  assertHas(await call({ url: server.url() }, [...resolve, "--allow", "docs.a.test,*"]), { code: "AddressNotAllowed" });
  assertHas(await docs("/out", "docs.a.test"), {
    code: "DomainNotAllowed",
    error: /^a\.test/,
    hint: /owner/,
  });
  assertHas(await call({ url: server.url("/", "localhost") }, ["--allow", "localhost"]), { body: "ok" });
  assert.equal(
    server.requests.map(({ headers }) => headers.host),
    [`docs.a.test:${server.port}`, `docs.a.test:${server.port}`, `localhost:${server.port}`],
  );
});

test("a large request and a large file arrive exactly", async () => {
  const data = patternBytes(1_500_000);
  const { call, server, flash } = await setUp(() => reply(data));
  const body = "日本".repeat(50_000);
  assertHas(await call({ method: "PUT", body, save_path: "a/b.bin" }), {
    saved_path: "a/b.bin",
    saved_bytes: data.length,
  });
  assert.is(Buffer.from(server.requests[0].body).toString(), body);
  assert.ok(sameBytes(readFileSync(flash("a/b.bin")), data));
  assert.equal(readdirSync(flash()), ["a"]);
});

test("a cut body or a full flash leaves the old file whole, and nothing else", async () => {
  const data = new Uint8Array(100 * 1024);
  const table = [
    [reply(data.subarray(0, 16384), { "Content-Length": 17896 }), "RequestFailed"],
    [reply(data), "NoSpace"],
    [concat(CHUNKED_HEAD, chunk(data), chunk("")), "NoSpace"],
  ];
  for (const [wire, code] of table) {
    const { call, flash } = await setUp((_, socket) => void socket.end(wire));
    writeFileSync(flash("old"), "old");
    assertHas(await call({ save_path: "old" }, ["--allow", "127.0.0.1", "--flash-size", "61440"]), { code });
    assert.equal([readdirSync(flash()), readFileSync(flash("old"), "utf8")], [["old"], "old"]);
  }
});

test("a link in the flash folder does not lead out of it", async () => {
  const { call, flash } = await setUp(() => reply("new"));
  const outside = scratchFolder();
  symlinkSync(outside, flash("link"));
  assertHas(await call({ save_path: "link/file" }), { code: "PathOutOfScope" });
  assert.equal(readdirSync(outside), []);
});

test("a start clears temporary files, unless another command is running on the device", async () => {
  const { call, flash, device } = await setUp(() => reply());
  const other = new VirtualDevice(device);
  writeFileSync(flash(".porthole-x"), "");
  await call();
  assert.ok(existsSync(flash(".porthole-x")));
  other.close();
  await call();
  assert.equal([readdirSync(flash()), readdirSync(device)], [[], ["audit", "flash", "nvs.bin"]]);
});

test("an endless body is closed at the cap, and a silent server at the deadline", async () => {
  const pour = (socket) => socket.write(chunk("x".repeat(4096)), (error) => error || pour(socket));
  const { call, server } = await setUp(
    ({ target }, socket) => void (target === "/" && (socket.write(CHUNKED_HEAD), pour(socket))),
  );
  assertHas(await call(), { truncated: true, next_offset: 16384 });
  assertHas(await call({ url: server.url("/silent"), timeout_ms: 100 }), { code: "Timeout" });
  await Promise.all(server.sockets.map(closed));
});

test("a closed port is ConnectionFailed", async () => {
  const { call, server } = await setUp(() => {});
  server.close();
  assertHas(await call({ method: "POST" }), { code: "ConnectionFailed", error: /ECONNREFUSED/, retryable: true });
});

test("https needs a trusted chain for the right name, whatever the environment says", async () => {
  const root = issueCa("Test root");
  const ca = join(scratchFolder(), "ca.pem");
  writeFileSync(ca, root.pem);
  const trusting = ["--ca", ca];
  const table = [
    [issueLeaf(root, ["localhost"]), "localhost", trusting, { body: "ok" }],
    [issueLeaf(root, ["127.0.0.1"]), "127.0.0.1", trusting, { body: "ok" }],
    [
      issueLeaf(root, ["localhost"]),
      "localhost",
      [],
      { code: "TlsFailed", error: /root is unknown/, retryable: false },
    ],
    [issueLeaf(root, ["127.0.0.1"]), "localhost", trusting, { code: "TlsFailed", error: /another name/ }],
    [
      issueLeaf(root, ["localhost"], { from: -9, until: -1 }),
      "localhost",
      trusting,
      { code: "TlsFailed", error: /expired/ },
    ],
  ];
  process.removeAllListeners("warning").env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
  for (const [leaf, host, args, expected] of table) {
    const { call, server } = await setUp(() => reply("ok"), { key: leaf.keyPem, cert: leaf.pem });
    assertHas(await call({ url: server.url("/", host) }, ["--allow", host, ...args]), expected);
    assert.is(server.requests.length, expected.code ? 0 : 1);
  }
  delete process.env.NODE_TLS_REJECT_UNAUTHORIZED;
});

test("input comes from a file as Windows saves it, or from stdin", async () => {
  const { server, device } = await setUp(() => reply("ok"));
  const json = JSON.stringify({ url: server.url() });
  const file = join(scratchFolder(), "input.json");
  writeFileSync(file, `\ufeff${json}\r\n`, "utf16le");
  for (const source of [`@${file}`, "-"]) {
    const { stdout } = await runCli(["call", "http_request", source, "--device", device, "--allow", "127.0.0.1"], {
      stdin: json,
    });
    assert.is(JSON.parse(stdout).body, "ok");
  }
});

test("a server's text cannot steer the terminal", async () => {
  const text = "\x1b[2J\x9b2J\u202e";
  const { call } = await setUp(() => reply(text, { "Content-Type": "text/plain" }));
  const { body, stdout } = await call();
  assert.is(body, text);
  assert.match(stdout, /^[ -~\n]*$/);
});

test("a long transfer has a bar on a terminal, and none elsewhere", async () => {
  const { call } = await setUp((_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\nContent-Length: 4096\r\n\r\n");
    for (const part of [0, 1, 2, 3]) setTimeout(() => socket.write("x".repeat(1024)), part * 400);
  });
  const onTerminal = await call({ save_path: "f" }, undefined, { isTTY: true, env: {} });
  assert.match(onTerminal.stderr, /\[#+\.*\] \d+% [\d.]+ KiB of 4\.0 KiB\r\x1b\[K$/);
  assert.is((await call({ save_path: "f" })).stderr, "");
});

test("--verbose shows each step", async () => {
  const { call } = await setUp(() => reply("ok"));
  const { stderr } = await call({}, ["--allow", "127.0.0.1", "--verbose"]);
  assert.match(
    stderr,
    /ms {2}GET .*\n.*is allowed by.*\n.*connecting to 127\.0\.0\.1\n.*status 200\n.*2 bytes received\n$/,
  );
});

test.run();
