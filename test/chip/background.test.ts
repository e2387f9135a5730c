// An app on the smallest chip that keeps an https long poll open, and gets its orders through it.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf } from "../support/bytes";
import { SECRETS, tokenServer } from "../support/services";
import { C3 } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { CALLS, documentAt } from "./rig/ordinary-calls";
import { http, https, serve, trusting } from "./rig/servers";

const BOT_TOKEN = "123456:Qz7-made_up-Kx9PqRs";
const SIGNED_IN = "calendar.example.test";
const JSON_TYPE = { "Content-Type": "application/json" };
/** After an order, by which time the next poll is looking up its name, in its handshake, or waiting. */
const DELAYS_MS = [1, 60, 200, 3000];

/** It runs beside the firmware's own idle `Porthole`, and takes a budget of the same size. */
const appWith = (budgetBytes) => `
  const use = (name) => importNow("porthole/" + name);
  const tell = (body) => porthole.fetch("${https("/tell")}", { method: "POST", body }).then((it) => it.text());
  let decide;
  const approve = (request, { caller }) =>
    caller === "app" || tell(request.bodyPreview).then(() => new Promise((resolve) => (decide = resolve)));
  const ports = use("moddable/host").createPorts();
  ports.memory.bytes = ${budgetBytes};
  const porthole = new (use("porthole").Porthole)({ ports, approve });
  use("groups/cap_http_request").registerHttpRequestGroup(porthole);
  use("groups/cap_web_fetch").registerWebFetchGroup(porthole);
  use("groups/cap_network").registerNetworkGroup(porthole);
  use("credentials/credentials").useCredentials(porthole);
  async function obey({ tool, input }) {
    const blocks = [];
    for await (const block of porthole.registry.callJson(tool, input)) blocks[Math.min(blocks.length, 8)] = block;
    return blocks;
  }
  function take(message) {
    if (message.tool) ports.startTimer(message.delay, () => obey(message).then(tell));
    else if (message.text === "yes") decide(true);
    else tell(message.text);
    poll(message.id + 1);
  }
  function poll(id) {
    porthole
      .fetch("${https("/bot{TOKEN}/poll?")}" + id, { background: true })
      .then((it) => it.json({ jq: ".result[0] | {id, tool, input, delay, text: .text[:600]}" }))
      .then(take, (error) => tell("The poll failed: " + error.message));
  }
  poll(0);`;

async function chatting() {
  const { CLIENT_ID, CLIENT_SECRET } = SECRETS;
  const credentials = [
    `host=api.example.test path=TOKEN secret=${BOT_TOKEN}`,
    `host=${SIGNED_IN} oauth=https://www.example.test/token client_id=${CLIENT_ID} secret=${CLIENT_SECRET}`,
  ];
  const flash = await provision(...trusting(), ...credentials.flatMap((it) => ["--add-credential", it]));
  const device = await boot({ board: C3, flash });
  const tokens = tokenServer();
  const chat = { device, isGzipped: false, polls: 0, say, hear };
  const [messages, told] = [[], []];
  let deliver = () => {};
  serve(device, (request, socket) => {
    const { target, body } = request;
    const id = target.split(`/bot${BOT_TOKEN}/poll?`)[1];
    if (target === "/tell") return (told.push(textOf(body)), reply("ok"));
    if (target === "/token") return tokens.answer(request);
    if (target === "/events") return reply("[]", JSON_TYPE, tokens.accepts(request) ? 200 : 401);
    if (!id) return documentAt(target, chat.isGzipped);
    chat.polls++;
    deliver = () => {
      if (!messages[id] || !socket.writable) return;
      socket.write(reply(`{"result":[{${messages[id]},"id":${id}}]}`, JSON_TYPE));
      deliver = () => {};
    };
    deliver();
  });
  function say(message) {
    messages.push(typeof message === "string" ? `"text":"${message}"` : JSON.stringify(message).slice(1, -1));
    deliver();
  }
  async function hear() {
    await device.until("word from the app", () => told.length > 0, 120_000);
    return told.shift();
  }
  device.runScript(appWith((await device.send({ command: "status" })).memory.budget_bytes));
  return chat;
}

test.after.each(switchOffAll);

test("32 ordinary calls succeed beside an https poll, and no message is lost or repeated", async () => {
  const chat = await chatting();
  const others = [
    ["dns_lookup", { hostname: "www.example.test" }, /addresses/],
    ["http_request", { url: `https://${SIGNED_IN}/events` }, /"status":200/],
  ];
  const callsOver = (urlOf, folder) =>
    CALLS.map(([tool, path, input, expected]) => {
      const [name, file] = Object.entries(input).find(([key]) => key.endsWith("path")) ?? [];
      return [tool, { url: urlOf(path), ...input, ...(name && { [name]: `${folder}/${file}` }) }, expected];
    });
  const calls = [...callsOver(http, "plain"), ...others, ...callsOver(https, "secure")];
  assert.is(calls.length, 32);
  const { meters } = await chat.device.measure(async () => {
    for (const [at, [tool, input, expected]] of calls.entries()) {
      const delay = DELAYS_MS[at % DELAYS_MS.length];
      chat.isGzipped = at % 3 > 0;
      chat.say({ tool, input, delay });
      // It comes at about the time that the poll gives way.
      chat.device.after(delay + 20 * at, () => chat.say(`message ${at}`));
      const heard = [await chat.hear(), await chat.hear()].sort();
      assert.is(heard[0], `message ${at}`);
      assert.match(heard[1], expected, `${tool} ${JSON.stringify(input)}: ${heard[1]}`);
      assert.not.match(heard[1], /"error"/);
    }
  });
  report(`32 calls beside a poll, which was sent ${chat.polls} times`, meters);
});

test("a message of 6,000 characters is read through a filter, however they are spelt", async () => {
  const chat = await chatting();
  for (const spelling of ["x", "😀", "\\ud83d\\ude00"]) {
    const { result, meters } = await chat.device.measure(() => (chat.say(spelling.repeat(6000)), chat.hear()));
    assert.is(result, JSON.parse(`"${spelling}"`).repeat(600));
    report(`a message of 6,000 times ${spelling}`, meters);
  }
});

test("the app asks its owner over https, and the poll brings the answer", async () => {
  const chat = await chatting();
  const input = { url: https("/json"), method: "POST", body: { entity_id: "lock.front_door" }, jq: ".pump" };
  chat.say({ tool: "web_fetch", input, delay: 1 });
  assert.is(await chat.hear(), '{"entity_id":"lock.front_door"}');
  await chat.device.idle(30_000);
  chat.say("Who is there?");
  assert.is(await chat.hear(), "Who is there?");
  chat.say("yes");
  assert.match(await chat.hear(), '"body":"north"');
});

test.run();
