// A history over months: large results, thinking, power cuts, a full flash and another provider.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool } from "../../../modules/groups/define-tool";
import { bytesSource } from "../../../modules/net/http/source";
import { anthropic, gemini, History, openai, openaiResponses } from "../../../modules/providers/index";
import { bytesOf, reply } from "../../support/bytes";
import { appDevice, streaming, URL } from "../app/support";
import { start, volatileHost } from "../faults/support";
import { APIS, block, chatDelta, data, message, named, parts, SIGNATURE } from "./streams";
import { checkedResults, messagesOf } from "./support";

const ANSWER = 'It is "dry" é😀\n'.repeat(40);
const FINAL = new Map<unknown, string>([
  [openai, data(chatDelta({ reasoning: "Hm", content: ANSWER }, "stop"))],
  [
    openaiResponses,
    named(
      ...[
        { type: "reasoning", content: [{ type: "reasoning_text", text: "Hm" }] },
        { id: "msg_2", type: "message", role: "assistant", content: [{ type: "output_text", text: ANSWER }] },
      ].map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed" },
    ),
  ],
  [
    anthropic,
    message("end_turn", ...block(0, { type: "thinking", thinking: "Hm" }), ...block(1, { type: "text", text: ANSWER })),
  ],
  [gemini, data(parts([{ text: "Hm", thought: true }, { text: ANSWER }], "STOP"))],
]);
const REMOVED = /removed to save room/;

/** `/calls` is a reply with two calls, `/final` an answer, and any other path is `page`. */
function server({ provider, stream }, page = "ok", final = FINAL.get(provider)) {
  const streams = { "/calls": stream, "/final": final };
  return (request, peer) =>
    request.target in streams
      ? streaming(streams[request.target])(request, peer)
      : reply(page, { "Content-Type": "text/plain" });
}

function agent({ clock }, porthole, provider, options?) {
  const history = new History(porthole, provider, options);
  const step = (path) =>
    clock.run(porthole.fetch(URL + path).then(async (response) => history.add(await provider.read(response))));
  async function turn(prompt, steps, id?) {
    history.begin(prompt, { id });
    for (let count = 0; count < steps; count++) await step("calls");
    await step("final");
    history.commit();
  }
  const messages = () => messagesOf(history, provider);
  const answer = () => history.answer() && [...history.answer()].join("");
  return { history, step, turn, messages, answer, results: () => checkedResults(provider, messages()) };
}

function chat(api, { page, final, maxBytes, ...options } = {}) {
  const device = appDevice({ serve: server(api, page, final), ...options });
  return Object.assign(device, agent(device, device.porthole, api.provider, { maxBytes }));
}

test("six results of 16 KB are shortened oldest first, and push no turn out", async () => {
  for (const api of APIS) {
    const device = chat(api, { page: "x".repeat(16_000) });
    await device.turn("My name is Ada.", 1);
    await device.turn("Read them.", 3);
    assert.equal(
      device.results().map((it) => REMOVED.test(it)),
      [true, true, true, true, true, false, false, false],
    );
    assert.match(JSON.stringify(device.messages()[0]), "Ada");
    assert.ok(device.history.request({}).length <= 65_536);
    await device.assertSettled();
  }
});

test("a long prompt shortens results before it leaves a turn out", async () => {
  const device = chat(APIS[0], { page: "x".repeat(2000), maxBytes: 8000 });
  await device.turn("First", 1);
  device.history.begin("y".repeat(5000));
  assert.is(device.messages()[0].content, "First");
  assert.match(device.results()[0], REMOVED);
});

test("thinking goes back only in its own turn, whose requests all start alike", async () => {
  for (const api of APIS) {
    const device = chat(api, { page: "x".repeat(2000), maxBytes: 8000 });
    await device.turn("First", 1);
    device.history.begin("Second");
    let before = device.messages();
    assert.not.match(JSON.stringify(before), /Hm|c2ln|thought|thinking|reasoning_details|"(rs|fc|msg)_\d/);
    assert.is(before[1].reasoning_content, api.provider === openai ? "" : undefined);
    assert.is(device.results().length, 2);
    for (let count = 0; count < 2; count++) {
      await device.step("calls");
      const messages = device.messages();
      assert.equal(messages.slice(0, before.length + api.messages.length), [...before, ...api.messages]);
      before = messages;
    }
    assert.match(JSON.stringify(before), SIGNATURE);
  }
});

test("a reply with nothing but thinking leaves no empty message", async () => {
  const finals = [
    [APIS[2], message("max_tokens", ...block(0, { type: "thinking", thinking: "Hm" }))],
    [APIS[3], data(parts([{ thoughtSignature: "s", text: "" }], "STOP"))],
  ];
  for (const [api, final] of finals) {
    const device = chat(api, { final });
    await device.turn("First", 0);
    assert.equal(device.messages(), [api.provider.dialect.prompt("First")]);
  }
});

test("a trim writes a turn again only to shorten it, and only once", async () => {
  const device = chat(APIS[0], { page: "x".repeat(2000), maxBytes: 12_000 });
  const { files } = device;
  const renamed = [];
  const rename = files.rename.bind(files);
  files.rename = (from, to) => (renamed.push(to), rename(from, to));
  for (let count = 0; count < 12; count++) await device.turn("Again", 1);
  const writes = Array.from({ length: 12 }, (_, turn) => renamed.filter((it) => it.endsWith(`/${turn}`)).length);
  assert.equal([Math.max(...writes), writes.at(-1)], [2, 1]);
  assert.ok(device.history.turns < 12);
});

test("after a power cut at any write, the turn is known, goes on validly, and runs no call twice", async () => {
  for (const api of APIS) {
    const { provider } = api;
    const serve = server({ provider, stream: api.stream.replaceAll(SIGNATURE, "s") });
    const seen = new Set();
    for (let power = 1, wasCut = true; wasCut; power++) {
      const host = volatileHost({ serve, flashBytes: 100_000 });
      const earlier = new History(start(host).porthole, provider);
      earlier.begin("Earlier", { id: "1" });
      earlier.commit();
      const device = start(host, { power });
      await agent(host, device.porthole, provider)
        .turn("Now", 1, "2")
        .catch((error) => assert.ok(device.wasCut, error));
      ({ wasCut } = device);
      const ran = host.requests.filter((it) => /\d/.test(it.target)).length;

      const next = chat(api, { ports: { files: host.files.afterPowerCut((power % 3) / 2) } });
      const { id, state } = next.history.last;
      if (id === "1") {
        assert.equal([state, ran, next.messages().length], ["closed", 0, 1]);
        next.history.begin("Now", { id: "2" });
      } else if (state === "open") next.history.resume();
      const results = next.results();
      const unknown = results.filter((it) => /outcome is unknown/.test(it)).length;
      const known = results.filter((it) => /"ok/.test(it)).length;
      assert.equal(next.requests, []);
      if (state !== "answered") assert.ok(known <= ran && ran <= known + unknown, `${ran} ran: ${results}`);
      seen.add(`${id} ${state} ${known}+${unknown}`);

      if (next.history.last.state === "open") await next.step("final");
      assert.is(next.answer(), ANSWER);
      if (next.history.last.state === "answered") next.history.commit();
      assert.equal([next.history.last.id, next.history.last.state, next.history.turns], ["2", "closed", 2]);
      assert.equal(JSON.stringify(next.messages()).match(/Earlier|Now/g), ["Earlier", "Now"]);
      next.results();
    }
    const states = ["1 closed 0+0", "2 open 0+0", "2 open 0+1", "2 open 1+1", "2 open 2+0", "2 answered 0+0"];
    assert.equal([...seen], [...states, "2 closed 2+0"]);
  }
});

test("a turn that is committed while its calls run is valid, and resumes are counted", async () => {
  for (const api of APIS) {
    const device = chat(api);
    device.history.begin("Go", { id: "7" });
    device.history.resume();
    const adding = device.history.add(await device.run(api.provider.read(await device.fetch({}, `${URL}calls`))));
    assert.throws(() => device.messages(), /still running/);
    device.history.commit();
    assert.match((await device.failure(adding)).message, "went on without");
    assert.match(device.results().join(), /outcome is unknown.*did not run/);
    assert.equal(device.history.last, { id: "7", state: "closed", resumes: 1 });
    assert.throws(() => device.history.resume(), /no turn to resume/);
  }
});

test("another provider has its own conversation, and takes over an open turn from its prompt", async () => {
  const prompt = '"é😀\n'.repeat(500);
  for (const api of APIS.slice(1)) {
    const device = chat(api);
    await device.turn("Earlier", 0, "1");
    device.history.begin(bytesSource(bytesOf(prompt)), { id: "2" });
    await device.step("calls");
    const other = agent(device, device.porthole, openai);
    assert.equal(other.history.last, { id: "2", state: "open", resumes: 0 });
    other.history.resume();
    const [{ content }, ...rest] = other.messages();
    assert.equal([content.slice(0, prompt.length), rest], [prompt, []]);
    assert.match(content, "unknown outcome");
    other.history.commit();
    assert.is(new History(device.porthole, api.provider).turns, 1);
  }
});

test("on a flash that other files have filled, a turn with an id still gets its answer", async () => {
  const device = chat(APIS[0], { page: "x".repeat(16_000), flashBytes: 140_000 });
  await device.turn("First", 0, "1");
  device.files.put("large", new Uint8Array(device.files.free()));
  await device.turn("Second", 1, "2");
  assert.is(device.answer(), ANSWER);
  assert.match(device.results()[0], "no room for its result");
  assert.is(device.history.turns, 2);
  for (let count = 3; count < 30; count++) await device.turn("More", 0, String(count));
  assert.equal([device.answer(), device.history.last.id], [ANSWER, "29"]);
  await device.assertSettled();
});

test("a damaged turn is removed, since it would break every request", async () => {
  const device = chat(APIS[0]);
  await device.turn("First", 0);
  await device.turn("Second", 0);
  device.files.put(".porthole-own/history/chat.openai/0", '{"role":"us');
  const after = agent(device, device.porthole, openai);
  after.history.begin("Third");
  assert.equal(JSON.stringify(after.messages()).match(/First|Second|Third/g), ["Second", "Third"]);
});

test("a result with a $ref goes to Gemini as text", async () => {
  const device = chat(APIS[3]);
  const schema = { pad: "x".repeat(230), items: { $ref: "#/a" } };
  for (const [name, value] of Object.entries({ schema, plain: { text: '"$ref": 1' } })) {
    device.porthole.addTool(defineTool({ name, description: name, run: () => value }));
    const { output } = (await device.run(gemini.answer(device.porthole, { name }))).functionResponse.response;
    assert.equal(output, value === schema ? JSON.stringify(value) : value);
  }
  const stored = chat(APIS[3], { final: data(parts([{ functionCall: { name: "schema" } }], "STOP")) });
  stored.porthole.addTool(defineTool({ name: "schema", description: "A schema", run: () => schema }));
  await stored.turn("Go", 0);
  assert.equal(stored.messages()[2].parts[0].functionResponse.response, { output: JSON.stringify(schema) });
});

test.run();
