import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

let server;
let onHang;
test.before(async () => {
  server = await loopbackServer(({ target }, socket) => {
    if (target === "/hang") onHang();
    else if (target === "/slow") setTimeout(() => socket.write(reply("late")), 100);
    else return reply(target === "/escape" ? "\x1b[2J\x9b" : "hello", { "Content-Type": "text/plain; charset=utf-8" });
  });
});
test.after(() => server.close());

const get = (path, more?) => JSON.stringify({ ...more, tool: "http_request", input: { url: server.url(path) } });
const start = (stdin, args = [], isTTY = false) =>
  runCli(["console", "--device", scratchFolder(), "--allow", "127.0.0.1", ...args], { stdin, isTTY });

async function converse(lines, args?) {
  const { status, stdout, stderr } = await start(lines.join("\n"), args);
  assert.is(status, 0, stderr);
  const messages = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { messages, results: messages.map((it) => it.result), stdout, stderr };
}

test("JSON lines are answered under their ids, and pending calls finish after the end of input", async () => {
  const { messages, stderr } = await converse([get("/slow", { id: "a" }), "", '{"id":7,"command":"phase"}\r']);
  assert.equal([messages.map((it) => it.id), messages[1].result.body, stderr], [[7, "a"], "late", ""]);
});

test("a script longer than the device's queue gets every reply, and none is Busy", async () => {
  const { results } = await converse([...Array(40).fill(get("/")), ...Array(60).fill("phase")]);
  assert.equal([results.length, results.filter((it) => it.body === "hello").length], [100, 40]);
});

test("a bad line gets a failure, and the console goes on", async () => {
  const deep = `{"tool":"http_request","input":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
  const { results } = await converse([deep, "{oops", "[1]", "reboot", "http_request", "http_request {oops", get("/")]);
  assert.equal(
    results.map((it) => it.code ?? it.body),
    [...Array(6).fill("InvalidInput"), "hello"],
  );
});

test("the short forms stand for calls and commands", async () => {
  const result = async (line) => (await converse([line])).results[0];
  assertHas(await result(`http_request ${server.url()}`), { body: "hello" });
  assertHas(await result(`http_request {"url": "${server.url()}", "max_body_bytes": 2}`), { body: "he" });
  assertHas(await result("allowlist set a.test, b.test"), { list: /a\.test.*b\.test/ });
  assertHas(await result('allowlist {"set": ""}'), { list: "" });
  assertHas(await result("policy check http://evil.test/"), { allowed: false });
  assertHas(await result("help"), { commands: /allowlist/ });
});

test("a short form that lacks its key or its value changes nothing", async () => {
  const { results } = await converse(["allowlist set", "allowlist a.test", "allowlist"]);
  assert.equal(
    results.map((it) => it.code ?? it.list),
    ["InvalidInput", "InvalidInput", "127.0.0.1"],
  );
});

test("the short forms add and remove a host, whatever its name", async () => {
  const { results } = await converse(["blocklist add a.test", "blocklist add true", "blocklist remove A.test"]);
  assert.equal(
    results.map((it) => it.list),
    ["a.test", "a.test,true", "true"],
  );
});

test("a short form confirms only with the word true, and sync needs no value", async () => {
  const forms = {
    restart: {},
    scan: {},
    "fleet sync": { sync: true },
    "fleet sync true": { sync: true },
    "fleet sync false": { sync: false },
    reset: {},
    "reset confirm": { confirm: null },
    "reset confirm no": { confirm: "no" },
    "reset confirm false": { confirm: false },
    "reset confirm true": { confirm: true },
    "format  confirm  true ": { confirm: true },
    "audit from 12": { from: 12 },
  };
  const heard = [];
  const board = createServer((socket) =>
    createInterface({ input: socket }).on("line", (line) => {
      const request = JSON.parse(line);
      if (request.id === undefined) heard.push(request);
      socket.write(`${JSON.stringify({ id: request.id, result: { tools: [] } })}\n`);
    }),
  );
  await once(board.listen(0, "127.0.0.1"), "listening");
  await runCli(["console", `--port=tcp://127.0.0.1:${board.address().port}`], { stdin: Object.keys(forms).join("\n") });
  board.close();
  assert.equal(
    heard,
    Object.entries(forms).map(([line, members]) => ({ command: line.split(" ")[0], ...members })),
  );
});

test("a bare reset or format gets only the question, and a confirmed reset empties the device", async () => {
  const lines = ["blocklist add a.test", "reset", "format", "restart", "blocklist", "reset confirm true", "blocklist"];
  const results = (await converse(lines)).results.filter(Boolean);
  assert.equal(
    results.map((it) => it.list ?? it.restarting ?? (/"confirm": true/.test(it.hint) && "question")).sort(),
    ["", "a.test", "a.test", "question", "question", true, true],
  );
  assert.is(results.at(-1).list, "");
});

test("a call is cancelled by the id that its line gave", async () => {
  const stdin = new PassThrough();
  onHang = () => stdin.end("cancel call 5\n");
  stdin.write(`${get("/hang", { id: 5 })}\n`);
  assert.match((await start(stdin)).stdout, /^\{"id":5,"result":.*"Cancelled"/m);
});

test("on a terminal Ctrl-C cancels the running call, and Ctrl-D leaves", async () => {
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  onHang = () => stdin.write("\x03\x04");
  stdin.write(`http_request ${server.url("/hang")}\r`);
  const { status, stdout, stderr } = await start(stdin, [], true);
  assertHas({ status, stdout, stderr }, { status: 0, stdout: /> [^]*"code": "Cancelled"/, stderr: /^Type help/ });
});

test("--verbose shows steps on stderr, and a line that asks for them gets them on stdout", async () => {
  const verbose = await converse([get("/")], ["--verbose"]);
  assert.is(verbose.messages.length, 1);
  assert.match(verbose.stderr, /ms {2}GET http:[^]*5 bytes received/);
  assert.is((await converse([get("/", { steps: true })])).messages[0].event.type, "step");
});

test("a server's control characters reach the terminal only as escapes", async () => {
  const { stdout, results } = await converse([get("/escape")]);
  assert.not.match(stdout, /[\x1b\x9b]/);
  assert.is(results[0].body, "\x1b[2J\x9b");
});

test.run();
