// A day in the life of the reference agent, built as its user would build it, on an emulated ESP32-C3 and over https.
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  answerOf,
  answersIn,
  errandOf,
  ERRANDS,
  page,
  promptOf,
  questionIn,
  runErrand,
} from "../support/agent-errands";
import { agentWorld, HOSTS, setupOptions, turnOf } from "../support/agent-world";
import { reply } from "../support/bytes";
import { skipped } from "../support/engine";
import { streamed } from "../support/scripted-llm";
import { C3 } from "./rig/boards";
import { Device, provisionFor, switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { ResetReason } from "./rig/messages";
import { serve, trusting } from "./rig/servers";

const HOURS = Number(process.env.PORTHOLE_AGENT_HOURS ?? 24);
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const NAMES = Object.keys(ERRANDS);
/** The first hour has every errand twice, with the power cut between them, so that the rest of the day is one boot. */
const FIRST_HOUR = 20;
/** Whole rounds of errands follow, so that the day ends as its first hour does. */
const MESSAGES = FIRST_HOUR + NAMES.length * Math.round((((200 - FIRST_HOUR) / NAMES.length) * (HOURS - 1)) / 23);
/** The power fails while this message's write waits for its approval. */
const CUT_AT = NAMES.indexOf("approved write");
const PERIOD_MS = 5 * HOUR_MS;
const STRANGER = 666;
const OUTAGE_MS = 3 * MINUTE_MS;
/** The allocator rounds a block up when the rest would be too small to use, so equal states differ by a few words. */
const SLACK_BYTES = 256;
const TITLE = `the reference agent answers ${MESSAGES} messages once each in ${HOURS} hours of faults, on a flat heap`;

const nameOf = (number) => NAMES[number % NAMES.length];

/** The audit keeps the latest entries in the heap, so no fault comes just before the heap is measured. */
const isCalm = (number) => [FIRST_HOUR, MESSAGES].some((end) => number < end && number >= end - 3);

/** After the first hour they come in pairs, so that one waits while the other is answered. */
function dueMs(number) {
  if (number < FIRST_HOUR) return (number + 1) * 2.5 * MINUTE_MS;
  const pair = (number - FIRST_HOUR) >> 1;
  return HOUR_MS + ((pair + 0.5) / Math.ceil((MESSAGES - FIRST_HOUR) / 2)) * (HOURS - 1.2) * HOUR_MS;
}

class Day {
  device: Device;
  /** The time of the day at which this boot began. */
  bootMs = 0;
  fault: Error | undefined;
  isCutDue = false;
  /** Ten past a scheduled time, so that the count of those is known. */
  readonly startMs = Math.ceil(Date.now() / PERIOD_MS) * PERIOD_MS + 10 * MINUTE_MS;
  readonly events = [];
  /** How often each kind of thing has happened. */
  readonly counts: Record<string, number> = {};
  private readonly happened = new Set();
  readonly world = agentWorld({
    script: (body, request) => this.model(body, request),
    page,
    after: (ms, action) => this.device.after(ms, action),
  });
  private number = 0;

  constructor(private readonly firmware) {
    this.world.bot.onMessage = (text) => questionIn(text) && this.decide(questionIn(text));
  }

  get nowMs() {
    return this.bootMs + this.device.nowMs;
  }

  boot(flash) {
    const device = new Device({ firmware: this.firmware, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
    if (this.device) this.bootMs = this.nowMs;
    this.device = device;
    device.network.bootTimeMs = this.startMs + this.bootMs;
    const requests = serve(device, (request, socket) => {
      requests.length = 0;
      try {
        return this.telegramFault(request) ?? this.world.answer({ ...request, socket }, (it) => socket.write(it));
      } catch (error) {
        this.fault ??= error;
      }
    });
  }

  /** Rejects if the chip restarts. */
  async runUntil(timeMs) {
    for (;;) {
      let isOver = false;
      const leftMs = Math.max(0, timeMs - this.nowMs);
      this.device.after(leftMs, () => (isOver = true));
      await this.device.until("end of the wait", () => isOver || this.isCutDue || !!this.fault, leftMs + MINUTE_MS);
      this.events.push(...this.device.events.splice(0));
      if (this.fault) throw this.fault;
      if (!this.isCutDue) return;
      this.isCutDue = false;
      this.device.switchOff();
      this.boot(this.device.flash);
    }
  }

  /** The memory in use while it waits in a poll that it has had open for a while. */
  async idleMeters() {
    const polls = this.counts.polls;
    await this.device.until("poll", () => this.counts.polls > polls, 2 * MINUTE_MS);
    await this.device.idle(10_000);
    return this.device.readMeters();
  }

  private count(kind) {
    return (this.counts[kind] = (this.counts[kind] ?? 0) + 1);
  }

  /** Whether to cause this fault now: once for each message. */
  private once(kind) {
    const key = `${kind} ${this.number}`;
    return !isCalm(this.number) && !this.happened.has(key) && !!this.happened.add(key) && !!this.count(kind);
  }

  private dropWifi() {
    const { device } = this;
    device.network.loseWifi();
    device.after(OUTAGE_MS, () => device.network.restoreWifi());
  }

  private model(body, { socket }) {
    if (turnOf(body).prompt === "Report.")
      return (this.count("scheduled prompts"), { content: "Done #0 on schedule." });
    const number = (this.number = errandOf(body).number);
    const message = runErrand(body);
    if (number % 7 === 3 && this.once("429s of the model")) return reply("{}", { "Retry-After": 7 }, 429);
    const isBroken = number % 11 === 5 && this.once("broken streams");
    const isCutOff = number % 40 === 22 && this.once("Wi-Fi drops");
    if (!isBroken && !isCutOff) return message;
    const stream = streamed(message);
    socket.write(stream.subarray(0, stream.length >> 1));
    this.device.after(500, () => (isBroken ? socket.destroy() : this.dropWifi()));
  }

  private telegramFault({ headers, target }) {
    if (headers.host !== HOSTS.telegram) return;
    if (target.includes("timeout=50") && this.count("polls") % 150 === 0 && this.once("502s of Telegram"))
      return reply("Bad Gateway", {}, 502);
    if (target.endsWith("sendMessage") && this.number % 13 === 6 && this.once("429s of Telegram")) {
      return reply(JSON.stringify({ ok: false, parameters: { retry_after: 5 } }), { "Retry-After": 5 }, 429);
    }
  }

  /** The owner takes 40 seconds, which is longer than a call's deadline. */
  private decide(question) {
    const { device, number } = this;
    this.count("questions");
    if (number === CUT_AT && this.once("power cuts")) return device.after(5000, () => (this.isCutDue = true));
    if (number % 45 === 29 && this.once("Wi-Fi drops")) device.after(5000, () => this.dropWifi());
    // The poll has to read past this to the answer, while the write holds its share of the heap.
    if (number % 2) this.world.bot.write(promptOf(0, "long message"), STRANGER);
    device.after(40_000, () => this.world.bot.write(`/${ERRANDS[nameOf(number)].approval}_${question}`));
  }
}

async function liveADay(firmware) {
  const day = new Day(firmware);
  const options = setupOptions({ prompt: "Report.", when: "5h" });
  day.boot(await provisionFor(firmware, ...trusting(), ...options, "--limits", "calls=200 writes=50"));
  let firstHour;
  for (let number = 0; number < MESSAGES; number++) {
    if (number === FIRST_HOUR) {
      await day.runUntil(HOUR_MS);
      firstHour = await day.idleMeters();
    }
    await day.runUntil(dueMs(number));
    day.world.bot.write(promptOf(number, nameOf(number)));
    if (number % 25 === 0) day.world.bot.write("Let me in.", STRANGER);
  }
  await day.runUntil(HOURS * HOUR_MS);
  const end = await day.idleMeters();

  const growth = { xs: liveXsBytes(end) - liveXsBytes(firstHour), system: firstHour.freeBytes - end.freeBytes };
  const failures = day.events.filter(({ type }) => type === "error");
  report(`the agent's hours 2 to ${HOURS} (growth: xs ${growth.xs} B, system ${growth.system} B)`, end);
  const counts = { ...day.counts, renewals: day.world.tokens.issued, failures: failures.length };
  console.log(`figure: the agent's day: ${JSON.stringify(counts)}, ${end.freeBytes} B free at its end`);
  console.log(`figure: the agent's most worn sector: ${Math.max(...day.device.flash.erases)} erases`);

  const answers = answersIn(day.world.bot.sent.map(({ text }) => text));
  const numbers = Array.from({ length: MESSAGES }, (_, number) => number);
  assert.equal(
    answers.filter((text) => !text.endsWith("schedule.")),
    numbers.map((number) => answerOf(number, nameOf(number))),
  );
  assert.is(answers.length - MESSAGES, 1 + Math.floor((HOURS * HOUR_MS) / PERIOD_MS), "the scheduled prompts");
  assert.is(day.world.writes.length, numbers.filter((number) => nameOf(number) === "approved write").length);
  assert.equal(
    failures.filter(({ code }) => code === "Busy" || code === "NoSpace" || code === "InternalError"),
    [],
  );
  assert.is(day.events.filter(({ type }) => type === "ready").length, 2);
  assert.ok(day.world.tokens.issued >= HOURS / 2, `${day.world.tokens.issued} renewals`);
  assert.ok(growth.xs <= SLACK_BYTES && growth.system <= SLACK_BYTES, JSON.stringify(growth));
}

const agent = process.env.PORTHOLE_CHIP_AGENT;
test.after.each(switchOffAll);
if (agent) test(TITLE, () => liveADay(JSON.parse(agent)));
else skipped(TITLE, "it needs a build of examples/agent: pass --agent BUILD_DIR");

test.run();
