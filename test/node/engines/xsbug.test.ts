import { once } from "node:events";
import { connect } from "node:net";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { listen } from "../../../simulator/xsbug/listener";
import { GO, MachineReader } from "../../../simulator/xsbug/protocol";
import { runMachine } from "../../../simulator/xsbug/watch";

const documents = (...contents) => contents.map((content) => `\r\n<xsbug>${content}</xsbug>\r\n`).join("");
const instruments = ["Timers", "Chunk used", "Chunk available", "Slot used", "Slot available", "Stack used"];

const SESSION = documents(
  '<login name="app" value="XS 17.7.0 64-bit LE 16-bit ID" flags="e"/>',
  `<instruments>${instruments.map((name) => `<instrument name="${name}" value=" bytes"/>`).join("")}</instruments>`,
  "<samples>1,24,78848,3200,157696,640</samples>",
  "<log>one &#60;/xsbug&#62; &#38;#10;</log>",
  "<log> é😀&#10;two&#10;</log>",
  '<log path="/a.js" line="3"># Exception: throw!\n</log>',
  '<frames><frame name="f"/></frames><local name="f"></local><break path="/a.js" line="4"># Break: debugger!\n</break>',
  "<log>XS abort: memory full\n</log>",
);
const EVENTS = [
  { type: "login", name: "app" },
  {
    type: "sample",
    sample: { chunkBytes: 24, chunkBytesAvailable: 78848, slots: 100, slotsAvailable: 4928, stackSlots: 20 },
  },
  { type: "line", text: "one </xsbug> &#10; é😀" },
  { type: "line", text: "two" },
  { type: "exception", text: "throw (/a.js:3)" },
  { type: "break", text: "debugger (/a.js:4)" },
  { type: "abort", reason: "memory full" },
];

test("a machine's messages become events, whole or a character at a time", () => {
  assert.equal(new MachineReader().read(SESSION), EVENTS);
  const reader = new MachineReader();
  assert.equal(
    [...SESSION].flatMap((character) => reader.read(character)),
    EVENTS,
  );
});

test("the listener sends a machine on after its login and after a break", async () => {
  const listener = await listen(() => {});
  const machine = connect(listener.port, "127.0.0.1").setEncoding("utf8");
  let received = "";
  machine.on("data", (text) => (received += text)).end(SESSION);
  await once(machine, "close");
  listener.close();
  assert.is(received, GO + GO);
});

function replaying(text) {
  return async (port) => {
    const machine = connect(port, "127.0.0.1").on("error", () => {});
    machine.write(text);
    return { close: () => machine.destroy() };
  };
}

test("a run gathers lines, breaks and samples until the machine aborts", async () => {
  const run = await runMachine(replaying(SESSION), { until: () => false, timeoutMs: 60_000 });
  assert.equal([run.lines.length, run.breaks.length, run.samples.length], [2, 1, 1]);
  assert.equal([run.abort, run.timedOut], ["memory full", false]);
});

test("an unhandled exception is placed at the last throw", async () => {
  const text = documents(
    '<log path="/a.js" line="3"># Exception: throw!\n</log>',
    "<log>XS abort: unhandled exception\n</log>",
  );
  const { abort } = await runMachine(replaying(text), { until: () => false, timeoutMs: 60_000 });
  assert.is(abort, "unhandled exception: throw (/a.js:3)");
});

test.run();
