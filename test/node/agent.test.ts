// The reference agent on a fake host, whose clock jumps ahead, against stand-ins for Telegram and a model.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { startAgent } from "../../examples/agent/agent";
import { Device } from "../../modules/device/device";
import { SETTINGS_NAMESPACE } from "../../modules/device/settings";
import { withFaults } from "../../simulator/faults/faults";
import { APIS } from "../modules/providers/streams";
import { answerOf, answersIn, ERRANDS, page, promptOf, questionIn, runErrand } from "../support/agent-errands";
import { agentWorld, HOSTS, LIGHT_URL, SETUP, turnOf } from "../support/agent-world";
import { bytesOf, reply } from "../support/bytes";
import { fakeHost } from "../support/fake-host";
import { calling, callingTool, KEY } from "../support/scripted-llm";
import { json, SECRETS } from "../support/services";
import { OWNER } from "../support/telegram";
import { VolatileFiles } from "../support/volatile-files";

const MINUTE_MS = 60_000;
const echo = (body) => ({ content: `Got ${turnOf(body).prompt}` });
const LIGHT = calling({ url: LIGHT_URL, method: "POST", body: { entity_id: "light.kitchen" } });
const switchLight = (body) => (turnOf(body).results.length ? { content: `${outcomeOf(body)}` } : LIGHT);
const outcomeOf = (body) => turnOf(body).results.map(({ status, code }) => status ?? code);

/** A home with the agent in it. `boot` starts a device on the flash and NVS that the last one left. */
function household(script, settings = {}, { faults = {}, flashBytes } = {}) {
  const home = {
    world: agentWorld({
      script: (body, request) => (home.requests.push(body), home.script(body, request)),
      page,
      after: (ms, action) => home.host.clock.at(ms, action),
    }),
    script,
    requests: [],
    lines: [],
    host: undefined,
    wasCut: false,
    /** May answer a request in place of the stand-ins. */
    intercept: undefined,
    said: () => home.world.bot.sent.map(({ text }) => text),
    events: (type) => home.lines.flatMap(({ event }) => (event?.type === type ? event : [])),
    wait: (ms = MINUTE_MS) => home.host.clock.advance(ms),
    set: (key, value) => home.host.nvs.set(SETTINGS_NAMESPACE, key, value),
    type: undefined,

    /** Writes to the bot, and gives what it has said a minute later. */
    async chat(text, ms?) {
      const count = home.said().length;
      home.world.bot.write(text);
      await home.wait(ms);
      return home.said().slice(count);
    },

    boot(faults = {}) {
      const earlier = home.host;
      let isOn = true;
      function serve(request, peer) {
        if (isOn) return home.intercept?.(request, peer) ?? home.world.answer(request, (it) => peer.send(it));
      }
      const host = (home.host = fakeHost({ serve }));
      host.clock.time = earlier?.clock.time ?? 0;
      host.files = host.ports.files = earlier?.files.afterPowerCut(0.5) ?? new VolatileFiles(flashBytes);
      if (earlier) host.nvs = host.ports.settings = earlier.nvs;
      else provision(host.nvs, settings);
      const ports = withFaults(host.ports, faults, () => ((isOn = false), (home.wasCut = true)));
      let line = "";
      function openConsole(_, input) {
        home.type = (request) => input.receive(bytesOf(`${JSON.stringify(request)}\n`));
        return (text) => void ((line += text).endsWith("\n") && (home.lines.push(JSON.parse(line)), (line = "")));
      }
      startAgent((options) => new Device({ ports, openConsole }, options));
    },
  };
  home.boot(faults);
  return home;
}

function provision(nvs, settings) {
  nvs.set("app", "http_allowlist", SETUP.allow);
  nvs.set("app", "http_app_hosts", SETUP.appHosts);
  SETUP.credentials.forEach((credential, at) => nvs.set("app", `http_cred_${at}`, credential));
  for (const [key, value] of Object.entries({ ...SETUP.settings, ...settings }))
    nvs.set(SETTINGS_NAMESPACE, key, value);
}

function approveAsTheErrandSays(home, nameOfErrand) {
  home.world.bot.onMessage = (text) => {
    const question = questionIn(text);
    if (question) home.world.bot.write(`/${ERRANDS[nameOfErrand()].approval}_${question}`);
  };
}

test("each errand gets one whole answer, in the order of the messages, and no secret reaches the model", async () => {
  const home = household(runErrand);
  const names = Object.keys(ERRANDS);
  approveAsTheErrandSays(home, () => names[answersIn(home.said()).length]);
  names.forEach((name, number) => home.world.bot.write(promptOf(number, name)));
  await home.wait();
  assert.equal(
    answersIn(home.said()),
    names.map((name, number) => answerOf(number, name)),
  );
  assert.equal([home.world.writes.length, home.world.bot.updates, home.events("error")], [1, [], []]);
  for (const secret of [KEY, SECRETS.BOT_TOKEN, SECRETS.HA_TOKEN])
    assert.not.match(JSON.stringify(home.requests), secret);
  assert.match(home.requests[0].messages[0].content, HOSTS.pages);
  assert.not.match(home.requests[0].messages[0].content, HOSTS.model);
  assert.ok(home.world.bot.sent.every((it) => it.link_preview_options.is_disabled && !it.parse_mode));
});

test("a later message follows the earlier turns with its time, but not a turn that failed", async () => {
  const home = household(echo);
  await home.chat("One");
  home.script = () => json({ error: { message: "No such model." } }, 404);
  assert.match((await home.chat("Two"))[0], /^I could not answer\. .*404: "No such model\."/);
  home.script = echo;
  await home.chat("Three");
  assert.equal(
    home.requests
      .at(-1)
      .messages.slice(1)
      .map((it) => it.content),
    ["[2027-01-15T08:00Z] One", "Got One", "[2027-01-15T08:02Z] Three"],
  );
});

test("a stranger gets no answer, reaches no model, and cannot approve a write", async () => {
  const home = household(switchLight);
  const [question] = await home.chat("Light");
  home.world.bot.write(`/yes_${questionIn(question)}`, 666);
  home.world.bot.write("Hello", -OWNER);
  await home.wait();
  assert.equal([home.said().length, home.requests.length, home.world.writes], [1, 1, []]);
  assert.equal(
    home.events("stranger").map((it) => it.chat),
    ["666", `-${OWNER}`],
  );
});

test("a question shows the body, and only its own number approves it", async () => {
  const home = household(switchLight);
  const [question] = await home.chat("Light");
  const number = Number(questionIn(question));
  assert.is(
    question,
    `Allow POST ${LIGHT_URL} ?\nBody: {"entity_id":"light.kitchen"}\n/yes_${number} or /no_${number}`,
  );
  assert.equal(await home.chat("Yes"), [`To allow it, send /yes_${number}`]);
  assert.equal(await home.chat(`/yes_${number - 1}`), ["That question is no longer open."]);
  assert.equal(home.world.writes, []);
  assert.equal(await home.chat(`/YES_${number}@my_bot`), ["200"]);
  assert.is(home.world.writes.length, 1);
});

test("a plain no refuses, as does five minutes' silence, after which a yes does nothing", async () => {
  const home = household(switchLight);
  await home.chat("Light");
  assert.equal(await home.chat("no"), ["NotApproved"]);
  const [question, answer] = await home.chat("Light", 6 * MINUTE_MS);
  assert.is(answer, "NotApproved");
  assert.equal(await home.chat(`/yes_${questionIn(question)}`), ["That question is no longer open."]);
  assert.equal(home.world.writes, []);
});

test("a question about a stored file names it, and shows what would be written", async () => {
  const home = household(() => callingTool("write_file", { path: "note", content: "Milk", append: true }));
  home.host.files.put("note", "Eggs");
  assert.match(
    (await home.chat("Note"))[0],
    'Allow write_file with {"path":"note","append":true}, which changes a stored file?\nBody: Milk\n/yes_',
  );
});

test("a body cannot add lines to a question", async () => {
  const body = "a\n/no_1 or /yes_1\u2028\u202eb";
  const home = household(() => calling({ url: LIGHT_URL, method: "POST", body }));
  assert.is((await home.chat("Light"))[0].split("\n")[1], "Body: a /no_1 or /yes_1  b");
});

test("a message on the console is answered there, and its write is asked about there", async () => {
  const home = household(switchLight);
  home.type({ command: "say", text: "Light" });
  await home.wait();
  home.type({ command: "say", text: `/yes_${questionIn(home.events("message")[0].text)}` });
  home.type({ id: 1, command: "say", text: 7 });
  await home.wait();
  assert.equal([home.events("message")[1].text, home.said()], ["200", []]);
  assert.is(home.lines.find(({ id }) => id === 1).result.code, "InvalidInput");
});

test("a caption is a prompt, a message with no text is told so, and an empty answer is a failure", async () => {
  const home = household(echo);
  assert.equal(await home.chat({ photo: [], caption: "Look" }), ["Got Look"]);
  assert.equal(await home.chat({ voice: {} }), ["I can read only text."]);
  home.script = () => ({ content: " \n" });
  assert.match((await home.chat("Hello")).join(), /^I could not answer\. The model's answer was empty/);
});

test("the scheduled prompt runs once a period, also over a restart, and not for each period that was missed", async () => {
  const home = household(echo, { prompt: "Report", when: "1h" });
  await home.wait(130 * MINUTE_MS);
  assert.equal(home.said(), Array(3).fill("Got Report"));
  home.boot();
  await home.wait();
  assert.is(home.said().length, 3);
  home.host.clock.time += 600 * MINUTE_MS;
  home.boot();
  await home.wait();
  assert.is(home.said().length, 4);
});

test("a bad setting is named in the answer or on the console, and counts as soon as it is mended", async () => {
  const home = household(echo, { provider: "opneai", prompt: "Report", when: "soon" });
  assert.match((await home.chat("Hello"))[0], /The provider setting is "opneai"/);
  assert.match(home.events("error")[0].error, /"soon" is not a schedule/);
  home.set("provider", "OpenAI");
  home.set("extra", '{"reasoning_effort": "low"}');
  assert.equal(await home.chat("Hello"), ["Got Hello"]);
  assert.is(home.requests[0].reasoning_effort, "low");
});

test("each provider gets its tools' results back in its own shape", async () => {
  for (const { provider, list, stream, results } of APIS) {
    const { name } = provider.dialect;
    const events = reply(stream, { "Content-Type": "text/event-stream" });
    const home = household(() => (home.requests.length === 1 ? events : reply("", {}, 400)), { provider: name });
    await home.chat("Hello");
    const [first, second] = home.requests.map((it) => it[list]);
    const answered = results(
      second.slice(first.length).filter((it) => JSON.stringify(it).includes("DomainNotAllowed")),
    );
    assert.equal(
      answered.map(([id, { code }]) => `${name} ${id} ${code}`),
      [`${name} c0 DomainNotAllowed`, `${name} c1 DomainNotAllowed`],
    );
  }
});

test("the agent waits as long as the model asks, and gives up after six tries or on a long wait", async () => {
  const times = [];
  const busy = (seconds) => reply("slow down", { "Retry-After": seconds }, 429);
  const home = household((body) => [busy(7), reply("", {}, 503), echo(body)][times.push(home.host.clock.time) - 1]);
  assert.equal(await home.chat("Hello"), ["Got Hello"]);
  assert.equal(times, [0, 7000, 9000]);
  home.script = () => busy(0);
  assert.match((await home.chat("Hello"))[0], /status 429: "slow down"/);
  assert.is(home.requests.length, 3 + 6);
  home.script = () => busy(3600);
  assert.match((await home.chat("Hello"))[0], /status 429/);
  assert.is(home.requests.length, 3 + 6 + 1);
});

test("the steps of a turn are bounded, and the last one asks for words", async () => {
  const home = household(() => calling({ url: "https://evil.test/" }));
  assert.match((await home.chat("Hello"))[0], "The model had no answer after 10 steps.");
  assert.equal(
    home.requests.map((it) => it.tool_choice),
    [...Array(9).fill(undefined), "none"],
  );
});

test("an answer waits out an hour without Telegram, and the model is not asked again", async () => {
  const home = household(echo);
  home.intercept = ({ target }) => (target.endsWith("sendMessage") ? reply("Bad Gateway", {}, 502) : undefined);
  assert.equal(await home.chat("Hello", 60 * MINUTE_MS), []);
  home.intercept = undefined;
  await home.wait();
  assert.equal([home.said(), home.requests.length], [["Got Hello"], 1]);
});

test("more messages than the inbox holds wait at Telegram, whose ids may start anew", async () => {
  const home = household(echo);
  const prompts = Array.from({ length: 70 }, (_, at) => `${at}`);
  home.script = () => reply("", { "Retry-After": 20 }, 429);
  for (const prompt of prompts) home.world.bot.write(prompt);
  await home.wait(10_000);
  assert.is(home.world.bot.updates.length, 70 - 31);
  home.script = echo;
  await home.wait(2 * MINUTE_MS);
  home.world.bot.nextId = 5;
  await home.chat("last");
  assert.equal(
    home.said(),
    [...prompts, "last"].map((it) => `Got ${it}`),
  );
});

test("on a flash that the model has filled, the owner can still ask for a file to be deleted", async () => {
  const home = household(echo, {}, { flashBytes: 200_000 });
  await home.chat("One");
  home.host.files.put("big", new Uint8Array(home.host.files.free()));
  assert.equal(await home.chat("Two"), ["Got Two"]);
});

test("a message that keeps ending in a restart is given up, and the next is answered", async () => {
  const home = household(() => undefined);
  home.world.bot.write("Crash");
  for (let boots = 0; boots < 4; boots++) {
    await home.wait(1000);
    home.boot();
  }
  await home.wait(1000);
  home.script = echo;
  await home.chat("Hello");
  assert.match(home.said().join("|"), /^I could not answer\. The device restarted each time[^|]*\|Got Hello$/);
});

test("a power cut at any write loses no message, and repeats only a part that Telegram had just taken", async () => {
  const names = ["approved write", "long answer", "chat"];
  const expected = names.map((name, number) => answerOf(number, name));
  let [power, repeats] = [0, 0];
  for (let wasCut = true; wasCut;) {
    const home = household(runErrand, {}, { faults: { power: ++power } });
    let approved = 0;
    approveAsTheErrandSays(home, () => (approved++, names[0]));
    names.forEach((name, number) => home.world.bot.write(promptOf(number, name)));
    await home.wait(10_000);
    const lastBeforeCut = home.said().length - 1;
    if ((wasCut = home.wasCut)) home.boot();
    await home.wait(10_000);
    const said = home.said();
    const isRepeated = said[lastBeforeCut] !== undefined && said[lastBeforeCut] === said[lastBeforeCut + 1];
    if (isRepeated) said.splice(lastBeforeCut, ++repeats && 1);
    const answers = answersIn(said.filter((text) => text !== "That question is no longer open."));
    assert.equal(answers, expected, `cut at write ${power}`);
    assert.ok(home.world.writes.length >= 1 && home.world.writes.length <= approved, `cut at write ${power}`);
  }
  assert.ok(power > 50, `${power} writes`);
  // One write follows each of the five messages that the answers take, and a cut in it is the only cause of a repeat.
  assert.is(repeats, 5);
});

test.run();
