import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Console, writeJson } from "../../../modules/console/console";
import { bytesOf, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const CALL = { tool: "http_request", input: { url: "http://a.test/" } };

function terminal(options?, consoleOptions?) {
  const device = fakeDevice({ serve: (_, peer) => peer.after(10, () => peer.send(reply("ok"))), ...options });
  let output = "";
  const console = new Console({
    porthole: device.porthole,
    write: (text) => void (output += text),
    commands: { ping: async () => ({ pong: 1 }) },
    ...consoleOptions,
  });
  /** Sends lines, and gives what was written within the next virtual second. */
  async function send(...lines) {
    output = "";
    for (const line of lines) console.receive(bytesOf(typeof line === "string" ? line : `${JSON.stringify(line)}\n`));
    for (let turn = 0; turn < 5; turn++) await device.clock.advance(200);
    return output
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  return { device, send, ask: async (line) => (await send(line))[0].result };
}

test("a call is answered under its id, however its line is split or ended", async () => {
  const line = JSON.stringify({ id: "é", ...CALL });
  for (const end of ["\n", "\r", "\r\n\r\n"]) {
    const replies = await terminal().send(line.slice(0, 9), line.slice(9), end);
    assert.equal(
      replies.map(({ id, result }) => [id, result.body]),
      [["é", "ok"]],
    );
  }
});

test("the owner shows and sets the lists, and a bad list or a misspelt argument changes nothing", async () => {
  const { ask } = terminal();
  assert.equal(await ask({ command: "allowlist", set: "b.test; c.test" }), {
    list: "b.test,c.test",
    used: 13,
    limit: 320,
    problems: [],
  });
  assertHas(await ask({ command: "allowlist", set: "a.*" }), { code: "InvalidPolicy" });
  assertHas(await ask({ command: "allowlist", list: "a.test" }), { code: "InvalidInput", error: /"set"/ });
  assertHas(await ask({ command: "blocklist", set: "c.test" }), { list: "c.test" });
  assertHas(await ask({ command: "policy" }), { allowed: ["*.b.test"], blocked: ["*.c.test"] });
  assertHas(await ask({ command: "policy", check: "http://c.test/" }), { allowed: false, layer: "blocklist" });
});

const LISTS = { allowlist: "http_allowlist", blocklist: "http_blocklist", app_hosts: "http_app_hosts" };

test("the owner adds a host to each list and removes it, and that counts at once", async () => {
  const { ask } = terminal();
  for (const command of Object.keys(LISTS)) {
    await ask({ command, set: "" });
    assertHas(await ask({ command, add: " b.test " }), { list: "b.test" });
    assertHas(await ask({ command, add: "c.test, d.test" }), { list: "b.test,c.test,d.test" });
    assertHas(await ask({ command, remove: "c.test" }), { list: "b.test,d.test" });
  }
  assertHas(await ask(CALL), { code: "DomainNotAllowed" });
  await ask({ command: "allowlist", add: "a.test" });
  assertHas(await ask(CALL), { body: "ok" });
});

test("another spelling of an entry is the same entry, and one that means something else is not", async () => {
  const { ask } = terminal();
  const command = "blocklist";
  for (const [entry, same, other] of [
    ["a.test", "*.A.Test.", "=a.test"],
    [".a.test:80", "a.test.:080", "a.test"],
    ["https://a.test/V1", "HTTPS://A.test:443/V1/", "https://a.test/v1"],
    ["10.0.0.1", "10.0.0.1/32", "10.0.0.10"],
    ["fd00::1", "[FD00:0::1]", "[fd00::1]:80"],
    ["ba.test", "BA.test", "a.test"],
  ]) {
    await ask({ command, set: entry });
    assertHas(await ask({ command, add: same }), { list: entry });
    assertHas(await ask({ command, remove: other }), { error: /not an entry of the blocklist/ }, other);
    assertHas(await ask({ command, add: other }), { list: `${entry},${other}` });
    assertHas(await ask({ command, remove: same }), { list: other });
  }
});

test("a bad, absent, blank or overlong entry is refused, and changes nothing", async () => {
  const { ask } = terminal();
  for (const [request, error] of [
    [{ add: "b.test,b.*" }, /Bad entry "b\.\*"/],
    [{ remove: "a.test,b.test" }, /"b.test" is not an entry of the allowlist/],
    [{ remove: "www.a.test" }, /not an entry/],
    [{ add: " , " }, /takes a host/],
    [{ remove: "a".repeat(321) }, /320 characters/],
    [{ add: `https://b.test/${"x".repeat(300)}` }, /322 characters; the most is 320/],
    [{ add: "b.test", remove: "a.test" }, /one of/],
    [{ add: ["b.test"] }, /as text/],
  ]) {
    assertHas(await ask({ command: "allowlist", ...request }), { error });
    assertHas(await ask({ command: "allowlist" }), { list: "a.test" });
  }
});

test("a stored list with bad entries, or that is too long, is mended an entry at a time", async () => {
  const { ask, device } = terminal();
  const command = "allowlist";
  device.ports.settings.set("app", LISTS[command], "a.* a.test b:x");
  assertHas(await ask({ command, add: "c.test" }), { code: "InvalidPolicy", error: /Bad entry "a\.\*"/ });
  assertHas(await ask({ command, remove: "A.*" }), { list: "a.test,b:x", problems: /"b:x"/ });
  assertHas(await ask({ command, remove: "b:x" }), { list: "a.test", problems: [] });
  device.ports.settings.set("app", LISTS[command], `${"b,c,".repeat(200)}a.test`);
  assertHas(await ask({ command, remove: "b" }), { used: 406, problems: /the most is 320/ });
  assertHas(await ask({ command, remove: "c" }), { list: "a.test", problems: [] });
});

test("the test of storage leaves nothing behind, and fails on a flash that is full or reads back wrong", async () => {
  const { ask, device } = terminal();
  const { files } = device.ports;
  const command = "test_storage";
  files.put("notes.txt", "mine");
  assert.equal(await ask({ command }), { written_bytes: 2048 });
  const open = files.open.bind(files);
  for (const spoil of [(bytes) => bytes.fill(0, 2047), (bytes) => bytes.subarray(0, 2047)]) {
    files.open = (path) => (files.put(path, spoil(files.bytes(path))), open(path));
    assertHas(await ask({ command }), { code: "StorageFailed", error: /read back/ });
  }
  files.capacity = 100;
  assertHas(await ask({ command }), { code: "NoSpace" });
  assert.equal([files.paths(), files.openHandles], [["notes.txt"], 0]);
});

test("the owner reads the audit, sets the phase and runs the app's commands", async () => {
  const { ask } = terminal();
  await ask(CALL);
  assertHas((await ask({ command: "audit" })).entries[0], { host: "a.test", status: 200, bytes: 2 });
  assert.equal(await ask({ command: "phase", set: "baseline" }), { phase: "baseline" });
  assert.equal(await ask({ command: "ping" }), { pong: 1 });
  assert.ok((await ask({ command: "help" })).commands.includes("ping"));
});

test("an owner's command is never a tool", async () => {
  assertHas(await terminal().ask({ tool: "allowlist", input: { set: "*" } }), { code: "UnknownTool" });
});

test("a bad line gets a failure, and the next line works", async () => {
  const { send } = terminal();
  const long = { id: 4, ...CALL, padding: "x".repeat(20000) };
  const replies = await send("hello\n", "[]\n", { id: 3 }, long, { command: "constructor" }, CALL);
  const errors = [/not valid JSON/, /not a JSON object/, /neither/, /16384 bytes/, /no command/];
  errors.forEach((error, index) => assertHas(replies[index].result, { code: "InvalidInput", error }));
  assert.equal([replies[2].id, replies[3].id, replies[5].result.body], [3, 4, "ok"]);
});

test("calls run one at a time, a flood is Busy, and commands do not wait", async () => {
  const calls = Array.from({ length: 10 }, (_, id) => ({ id, ...CALL }));
  const replies = await terminal().send(...calls, { id: "now", command: "phase" });
  assert.equal(
    replies.map((it) => it.id),
    [9, "now", 0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
  assert.is(replies[0].result.code, "Busy");
});

test("where calls run together, a slow one is passed, but not by a call without an id", async () => {
  const serve = ({ target }, peer) => peer.after(target === "/slow" ? 100 : 10, () => peer.send(reply(target)));
  const { send } = terminal({ serve }, { callsAtOnce: 2, ordersCallsWithoutId: true });
  const line = (id, path) => ({ id, ...CALL, input: { url: `http://a.test/${path}` } });
  const replies = await send(line(1, "slow"), line(2, "named"), line(undefined, "last"));
  assert.equal(
    replies.map((it) => it.result.body),
    ["/named", "/slow", "/last"],
  );
});

test("a command that the heap has no room to answer is Busy, but never a cancellation", async () => {
  const { ask } = terminal({ ports: { slotRoom: (wanted) => Math.min(wanted, 356) } });
  assertHas(await ask({ command: "tools" }), { code: "Busy", retryable: true });
  assert.equal(await ask({ command: "cancel" }), { cancelled: 0 });
});

test("cancel ends a running or a waiting call", async () => {
  const cancel = (call) => ({ id: "c", command: "cancel", call });
  const replies = await terminal().send(...[1, 2, 3].map((id) => ({ id, ...CALL })), cancel(2), cancel(1));
  const outcomes = replies.filter((it) => it.id !== "c").map(({ id, result }) => [id, result.code]);
  assert.equal(outcomes, [
    [2, "Cancelled"],
    [1, "Cancelled"],
    [3, undefined],
  ]);
});

test("steps and progress come before the result, when asked for", async () => {
  const replies = await terminal().send({ id: 1, ...CALL, steps: true, progress: true });
  assert.equal(
    replies.map((it) => it.event?.type),
    ["step", "step", "step", "step", "progress", "step", undefined],
  );
});

test("JSON is written in short pieces that join to what JSON.stringify gives", async () => {
  const long = fc.constantFrom("😀".repeat(400), `a${"😀".repeat(400)}`, '"\n\x01'.repeat(400));
  const property = fc.asyncProperty(fc.jsonValue({ maxDepth: 2 }), long, async (value, text) => {
    const pieces = [];
    const message = { value, absent: undefined, list: [text, undefined, {}, []] };
    await writeJson(message, (piece) => void pieces.push(piece));
    assert.is(pieces.join(""), JSON.stringify(message));
    assert.ok(pieces.every((piece) => piece.length < 2048));
  });
  await fc.assert(property, { seed: 7, numRuns: 20 });
});

test.run();
