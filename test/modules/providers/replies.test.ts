import { test } from "uvu";
import * as assert from "uvu/assert";
import { anthropic, gemini, openai, openaiResponses, postJson } from "../../../modules/providers/index";
import { reply, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { appDevice, streaming, URL } from "../app/support";
import { APIS, block, chatDelta, data, message, named, parts, SAID } from "./streams";

function model(stream, { size, ...options } = {}) {
  const serve = (request, peer) =>
    request.target === "/" ? streaming(stream, size)(request, peer) : reply(request.target);
  const device = appDevice({ serve, ...options });
  const ask = (provider, onText?) => device.porthole.fetch(URL).then((response) => provider.read(response, onText));
  return Object.assign(device, { ask });
}

/** The reply's parts, and what its calls give. */
async function outcome(provider, stream, options?) {
  const device = model(stream, options);
  const said = [];
  const read = await device.run(device.ask(provider, (text) => said.push(text)));
  const answers = [];
  for (const call of read.calls) answers.push(await device.run(provider.answer(device.porthole, call)));
  const found = { said, answers, messages: read.messages(), stopReason: read.stopReason, truncated: read.truncated };
  read.close();
  await device.assertSettled();
  return { ...found, requests: device.requests };
}

test("each API's stream gives its text, whole calls and all that it needs back, however it is split", async () => {
  for (const { provider, stream, stopReason, messages } of APIS) {
    for (const size of [Infinity, 333, 17]) {
      const found = await outcome(provider, stream, { size });
      assertHas(found, { said: SAID, messages, stopReason, truncated: false });
      assert.equal(
        found.answers.map(
          (it) => /c\d/.exec(JSON.stringify(it))[0] + /body\\?":\\?"(\/\d)/.exec(JSON.stringify(it))[1],
        ),
        ["c0/1", "c1/2"],
      );
    }
  }
});

test("a stream that stops before its last event is a failure that may be tried again", async () => {
  for (const { provider, stream } of APIS) {
    const device = model(stream.slice(0, stream.length / 2));
    assertHas(await device.failure(device.ask(provider)), { message: /ended too early/, retryable: true });
    await device.assertSettled();
  }
});

test("an error inside a stream has the API's message, and is retryable where it may pass", async () => {
  const details = [{ "@type": "Help" }, { retryDelay: "3.5s" }];
  const cases = [
    [openai, data({ error: { message: "Oops", type: "server_error", code: null } }), true],
    [openai, data({ error: "Oops" }), false],
    [openaiResponses, named({ type: "error", code: "rate_limit_exceeded", message: "Oops" }), true],
    [
      openaiResponses,
      named({ type: "response.failed", response: { error: { code: "invalid_prompt", message: "Oops" } } }),
      false,
    ],
    [anthropic, named({ type: "error", error: { type: "overloaded_error", message: "Oops" } }), true],
    [gemini, data({ error: { code: 503, message: "Oops", details } }), true, 3500],
  ];
  for (const [provider, stream, retryable, retry_after_ms] of cases) {
    const device = model(stream);
    assertHas(await device.failure(device.ask(provider)), { message: /"Oops"/, retryable, retry_after_ms });
    await device.assertSettled();
  }
});

test("a reply that the token limit cut says so, and a cut input is answered without breaking the next request", async () => {
  const cut = { type: "input_json_delta", partial_json: '{"url": "ht' };
  const use = { type: "tool_use", id: "c0", name: "http_request", input: {} };
  const found = await outcome(anthropic, message("max_tokens", ...block(0, use, cut)));
  assertHas(found, { truncated: true, messages: [{ role: "assistant", content: [use] }] });
  assert.match(found.answers[0].content, "not valid JSON");

  const incomplete = { type: "response.incomplete", response: { incomplete_details: { reason: "max_output_tokens" } } };
  assertHas(await outcome(openaiResponses, named(incomplete)), { truncated: true, messages: [] });
  assertHas(await outcome(openai, data(chatDelta({}, "length"))), {
    truncated: true,
    messages: [{ role: "assistant", content: "" }],
  });
  assertHas(await outcome(gemini, data(parts([{ text: "a" }], "MAX_TOKENS"))), {
    truncated: true,
    messages: [{ role: "model", parts: [{ text: "a" }] }],
  });
  assertHas(await outcome(gemini, data({ promptFeedback: { blockReason: "SAFETY" } })), {
    stopReason: "SAFETY",
    messages: [],
  });
});

test("a compatible server's calls are told apart without indexes or ids, and numbers keep their digits", async () => {
  const input = '{"url":"http://a.test/x","method":"POST","body":{"id":1873456789012345671}}';
  const call = (id, given) => chatDelta({ tool_calls: [{ id, function: { name: "http_request", arguments: given } }] });
  const found = await outcome(openai, `${data(call("a", input), call("b", ""))}data: [DONE]\n\n`);
  assert.is(textOf(found.requests[1].body), '{"id":1873456789012345671}');
  assertHas(found.answers[1], { tool_call_id: "b", content: /url.*is required/ });
  assertHas((await outcome(openai, data(call(undefined, "{}"), chatDelta({}, "stop")))).answers[0], {
    tool_call_id: "call_0",
  });
});

test("a listener's promise holds the stream back, and its error ends the reply", async () => {
  const device = model(APIS[0].stream);
  const times = [];
  const slow = () => new Promise((resolve) => (times.push(device.clock.time), device.clock.at(100, resolve)));
  (await device.run(device.ask(openai, slow))).close();
  assert.equal(times, [0, 100]);
  const broken = device.ask(openai, () => Promise.reject(new Error("no speaker")));
  assert.is(await device.run(broken).catch((error) => error.message), "no speaker");
  await device.assertSettled();
});

test("what is no reply, or too much of one, is a failure that holds nothing", async () => {
  const calls = Array.from({ length: 17 }, (_, index) => ({ index, id: `c${index}` }));
  const cases = [
    [openai, "data: {oops\n\n", /not valid JSON/],
    [openai, `data: ${"[".repeat(99)}\n\n`, /levels of nesting/],
    [openai, data(chatDelta({ tool_calls: calls })), /over 16 calls/],
    [openai, data(chatDelta({ tool_calls: [{ id: "x".repeat(300) }] })), /id of over 256/],
    [openai, data(...Array(30).fill(chatDelta({ content: "x".repeat(1000) }))), /does not fit in memory/],
    [anthropic, named({ type: "content_block_stop", index: 3 }), /not open/],
    ...APIS.map(({ provider }) => [
      provider,
      data(null, 7, [], { choices: 1, candidates: [null], type: {} }),
      /too early/,
    ]),
  ];
  for (const [provider, stream, cause] of cases) {
    const device = model(stream, { memory: { bytes: 24_000 } });
    assertHas(await device.failure(device.ask(provider)), { message: cause });
    await device.assertSettled();
  }
});

const post = (device, json = {}) => postJson(device.porthole, { url: URL, json });

test("postJson honours toJSON, and refuses a cycle before it connects", async () => {
  const device = appDevice({ serve: ({ body }) => reply(body) });
  const cycle = { list: [] };
  cycle.list.push(cycle);
  assertHas(await device.failure(post(device, cycle)), { code: "InvalidInput", message: /holds itself/ });
  assert.equal(device.sockets, []);
  assert.equal(await device.run(post(device, { at: new Date(0) })), { at: "1970-01-01T00:00:00.000Z" });
});

test("postJson's failure has the status, the API's message and its wait, and is retryable where the API's clients retry", async () => {
  const said = `The model ${"x".repeat(100)} does not exist.`;
  const error = JSON.stringify({ error: { message: said } });
  const gemini = JSON.stringify([{ error: { message: said, details: [{ retryDelay: "34s" }] } }], null, 2);
  const cases = [
    ...[400, 401, 404].map((status) => [status, error, {}, false]),
    ...[408, 409, 500, 529].map((status) => [status, error, {}, true]),
    [429, error, { "Retry-After": "7" }, true, 7000],
    [429, error, { "Retry-After": "7", "Retry-After-Ms": "6500" }, true, 6500],
    [429, error, { "X-Should-Retry": "false" }, false],
    [429, gemini, {}, true, 34_000],
    [502, `${said}\n${" ".repeat(20_000)}`, {}, true],
  ];
  for (const [status, body, headers, retryable, retry_after_ms] of cases) {
    const device = appDevice({ serve: () => reply(body, headers, status) });
    const message = `The endpoint answered with status ${status}: "${said}"`;
    assertHas(await device.failure(post(device)), {
      code: "StatusNotAccepted",
      status,
      message,
      retryable,
      retry_after_ms,
    });
    await device.assertSettled();
  }
});

test("on a small heap, postJson reads a Responses reply that echoes its tools, every time", async () => {
  const heap = { spareSlots: () => 300, affordsName: () => true };
  const serve = ({ body }) => {
    const { tools } = JSON.parse(textOf(body));
    return reply(JSON.stringify({ object: "response", output: [{ type: "message" }], tools }, null, 2));
  };
  const device = appDevice({ serve, ports: { heap, bodyCeiling: () => 4000 } });
  const tools = Array(6).fill(openaiResponses.tools(device.porthole)[0]);
  for (let count = 0; count < 3; count++) {
    assert.equal(await device.run(post(device, { input: "Hi", tools })), {
      object: "response",
      output: [{ type: "message" }],
      tools,
    });
  }
  await device.assertSettled();
});

test.run();
