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
