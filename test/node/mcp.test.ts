// `porthole mcp` in a process of its own, driven by the MCP SDK's client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { serveMcp } from "../../simulator/mcp";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

const client = new Client({ name: "test", version: "1" });
let server;
let onHang;
let stderr = "";

test.before(async () => {
  server = await loopbackServer(({ target }, socket) =>
    target === "/hang" ? onHang(socket) : reply(target === "/json" ? '{"id":1873456789012345671,"n":1.5}' : "hello"),
  );
  const folder = scratchFolder();
  const policy = join(folder, "policy.json");
  writeFileSync(policy, JSON.stringify({ layers: [{ blocked: ["secret.a.test"] }] }));
  const options = ["--device", folder, "--allow", "127.0.0.1,a.test", "--policy", policy, "--verbose"];
  const args = ["-r", "ts-node/register", "cli/bin.ts", "mcp", ...options, "--resolve", "secret.a.test=127.0.0.1"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: sourcePath("."), stderr: "pipe" });
  transport.stderr.on("data", (text) => (stderr += text));
  await client.connect(transport);
});
test.after(async () => {
  await client.close();
  server.close();
});

async function request(input, options?) {
  const { content, isError } = await client.callTool({ name: "http_request", arguments: input }, undefined, options);
  return { isError, ...JSON.parse(content[0].text) };
}

test("the server's instructions are the notice of the effective policy", () => {
  assert.match(client.getInstructions(), /reachable: 127\.0\.0\.1, \*\.a\.test\. Blocked: secret\.a\.test/);
  assert.is(client.getServerVersion().name, "porthole");
});

test("it lists what `porthole tools --format mcp` prints", async () => {
  const { stdout } = await runCli(["tools", "--format", "mcp", "--device", scratchFolder()]);
  assert.equal((await client.listTools()).tools, JSON.parse(stdout));
});

test("a call gives its result, and a refusal or bad input is a tool error that the model can read", async () => {
  assertHas(await request({ url: server.url() }), { isError: false, status: 200, body: "hello" });
  assertHas(await request({ url: server.url("/", "secret.a.test") }), { isError: true, code: "DomainNotAllowed" });
  assertHas(await request(undefined), { isError: true, code: "InvalidInput" });
  assert.match(stderr, /ms {2}GET http:\/\/127\.0\.0\.1/);
});

test("every tool says whether it only reads, and a result comes as structured content too", async () => {
  const { tools } = await client.listTools();
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]));
  assertHas(hints, { http_request: false, web_fetch: false, download: false, dns_lookup: true, port_check: true });
  assert.equal(
    tools.filter(({ name }) => hints[name] === undefined),
    [],
  );
  const call = { name: "web_fetch", arguments: { url: server.url("/json"), jq: "." } };
  const { content, structuredContent } = await client.callTool(call);
  assert.match(content[0].text, '"id":1873456789012345671');
  assert.equal(structuredContent, { ...JSON.parse(content[0].text), body: { id: "1873456789012345671", n: 1.5 } });
});

test("the owner's commands are not tools", async () => {
  const error = await client.callTool({ name: "allowlist", arguments: { set: "*" } }).catch((error) => error);
  assertHas(error, { code: -32602, message: /^MCP error -32602: There is no tool "allowlist"/ });
});

test("a client that asks is told of progress, and its cancelling closes the connection", async () => {
  const stop = new AbortController();
  const reports = [];
  let closed;
  onHang = (socket) => {
    closed = once(socket, "close");
    socket.write("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nfirst");
  };
  const onprogress = (report) => (reports.push(report), stop.abort());
  const input = { url: server.url("/hang"), timeout_ms: 120_000 };
  assert.instance(await request(input, { signal: stop.signal, onprogress }).catch((error) => error), Error);
  // Without the cancellation, the connection would outlast this wait.
  const waited = once(AbortSignal.timeout(30_000), "abort").then(() => "still open");
  assert.is(await Promise.race([closed.then(() => "closed"), waited]), "closed");
  assert.equal(reports, [{ progress: 5, total: 100 }]);
  assertHas(await request({ url: server.url() }), { body: "hello" });
});

test("a line that is no message gets one warning, and the end of input ends the server", async () => {
  const stdin = 'oops\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
  const { status, stdout, stderr } = await runCli(["mcp", "--device", scratchFolder()], { stdin });
  assert.equal([status, JSON.parse(stdout).id], [0, 1]);
  assert.match(stderr, /^warning: .*\n$/);
});

test("a device that stops ends the server with its reason, after the call has been answered", async () => {
  const session = { request: async ({ tool }) => (tool ? Promise.reject(new Error("memory full")) : {}) };
  const [input, output] = [new PassThrough(), new PassThrough()];
  input.write('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"http_request"}}\n');
  const error = await serveMcp(session, { version: "1", input, output, onError() {} }).catch((error) => error);
  assert.equal([error.message, JSON.parse(output.read()).error.message], ["memory full", "memory full"]);
});

test.run();
