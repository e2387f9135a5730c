// The example agent, built as its user would build it, in a long conversation with a scripted endpoint.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf } from "../support/bytes";
import { skipped } from "../support/engine";
import { calling, KEY, streamed } from "../support/scripted-llm";
import { C3, LEAST_STACK_SLOTS } from "./rig/boards";
import { Device, HOST, provisionFor, switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { ResetReason } from "./rig/messages";
import { https, serve, trusting } from "./rig/servers";

const TURNS = Number(process.env.PORTHOLE_AGENT_TURNS ?? 100);
const WARM_UP_TURNS = 10;
const RESULT_BYTES = 16_384;
const HISTORY_BYTES = 65_536;
/** The allocator rounds a block up when the rest would be too small to use, so equal states differ by a few words. */
const SLACK_BYTES = 256;
/** Long enough for the idle connection to close, and well short of the next turn. */
const SETTLING_MS = 7000;
const TITLE = `the example agent holds ${TURNS} turns with tool calls and 16 KB results over https, on a flat heap`;

const pageOf = (turn) => `Page ${turn} says "hello", ${"and again ".repeat(9)}\n`.repeat(200).slice(0, RESULT_BYTES);
const answerOf = (turn) => `Page ${turn} is a greeting, and nothing has changed.`;

/** Gives the numbers of the turns in a request, having checked that each is whole. */
function turnsIn([system, ...messages]) {
  assert.is(system.role, "system");
  const numbers = [];
  for (let at = 0; at < messages.length; at += 4) {
    const [prompt, call, result, answer] = messages.slice(at, at + 4);
    assert.is(prompt.role, "user");
    if (!call) break;
    const turn = Number(/page\/(\d+)/.exec(call.tool_calls[0].function.arguments)[1]);
    assert.is(JSON.parse(result.content).body, pageOf(turn), result.content.slice(0, 300));
    if (answer) assert.is(answer.content, answerOf(turn));
    numbers.push(turn);
  }
  return numbers;
}

async function converse(firmware) {
  const flash = await provisionFor(firmware, ...trusting(), "--add-credential", `host=${HOST} app=agent secret=${KEY}`);
  const device = new Device({ firmware, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
  let [answered, mostBytes, fault] = [0, 0, undefined];
  const limited = new Set();

  function answer({ target, headers, body }) {
    const turn = answered + 1;
    if (target.startsWith("/page/")) return reply(pageOf(target.slice(6)), { "Content-Type": "text/plain" });
    assert.is(headers.authorization, `Bearer ${KEY}`);
    mostBytes = Math.max(mostBytes, body.length);
    const { messages } = JSON.parse(textOf(body));
    const hasResult = messages.at(-1).role === "tool";
    const last = hasResult ? turn : answered;
    // Three of these turns fit in the history.
    assert.equal(
      turnsIn(messages),
      [last - 2, last - 1, last].filter((it) => it > 0),
    );
    if (!hasResult) return streamed(calling({ url: https(`/page/${turn}`).replace(HOST, "www.example.test") }));
    if (turn % 7 === 0 && !limited.has(turn) && limited.add(turn)) return reply("{}", { "Retry-After": 1 }, 429);
    return streamed({ content: answerOf(++answered) });
  }

  const requests = serve(device, (request, socket) => {
    requests.length = 0;
    try {
      return answer(request);
    } catch (error) {
      fault ??= error;
      socket.destroy();
    }
  });

  async function stateAfter(turns) {
    while (answered < turns) {
      const next = answered + 1;
      await device.until(`answer ${next}`, () => answered >= next || fault, 120_000);
      if (fault) throw fault;
    }
    await device.idle(SETTLING_MS);
    return device.readMeters();
  }

  const before = await stateAfter(WARM_UP_TURNS);
  const after = await stateAfter(TURNS);
  const growth = { xs: liveXsBytes(after) - liveXsBytes(before), system: before.freeBytes - after.freeBytes };
  report(
    `the agent's turns ${WARM_UP_TURNS + 1} to ${TURNS} (growth: xs ${growth.xs} B, system ${growth.system} B)`,
    after,
  );
  assert.ok(growth.xs <= SLACK_BYTES && growth.system <= SLACK_BYTES, JSON.stringify(growth));
  assert.ok(after.xsStackSlots < LEAST_STACK_SLOTS, `${after.xsStackSlots} slots of stack`);
  assert.ok(mostBytes > 3 * RESULT_BYTES && mostBytes < HISTORY_BYTES + 4096, `a request had ${mostBytes} bytes`);
}

const agent = process.env.PORTHOLE_CHIP_AGENT;
test.after.each(switchOffAll);
if (agent) test(TITLE, () => converse(JSON.parse(agent)));
else skipped(TITLE, "it needs a build of examples/agent: pass --agent BUILD_DIR");

test.run();
