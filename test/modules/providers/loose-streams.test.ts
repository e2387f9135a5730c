// Streams as compatible servers and gateways send them. Each is read whole and byte by byte.
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as providers from "../../../modules/providers/index";
import { bytesOf, reply, textOf } from "../../support/bytes";
import { readShared, skipped } from "../../support/engine";
import { appDevice, URL } from "../app/support";
import { block, chatDelta, data, message, named, parts } from "./streams";
import { checkedResults, messagesOf } from "./support";

const { anthropic, gemini, History, openai, openaiResponses } = providers;
const ALL = [openai, openaiResponses, anthropic, gemini];
const DONE = "data: [DONE]\n\n";
const name = "http_request";

async function run(provider, stream, size, type = "text/event-stream") {
  function serve(request, peer) {
    if (request.target !== "/") return reply("ok");
    const bytes = bytesOf(stream);
    peer.send(`HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\n\r\n`);
    for (let at = 0; at < bytes.length; at += size) peer.send(bytes.subarray(at, at + size));
    peer.end();
  }
  const device = appDevice({ serve });
  const history = new History(device.porthole, provider);
  const found = { text: "" };
  history.begin("Go");
  try {
    const read = await device.run(provider.read(await device.fetch(), (text) => (found.text += text)));
    await device.run(history.add(read));
    const messages = messagesOf(history, provider);
    const hits = device.requests.slice(1).map((it) => it.target);
    const results = checkedResults(provider, messages);
    Object.assign(found, { usage: read.usage, calls: read.calls.length, hits, results, messages, sent: messages[1] });
  } catch (error) {
    if (!(error.code && error.hint)) throw error;
    Object.assign(found, { error: error.message, retryable: error.retryable });
  }
  history.abandon();
  await device.assertSettled();
  return found;
}

/** A RegExp is matched against the member's JSON. */
async function check(provider, stream, expected, type?) {
  for (const size of [Infinity, 1]) {
    const found = await run(provider, stream, size, type);
    if (!expected.error) assert.is(found.error, undefined, `${found.error} for ${stream}`);
    for (const [key, value] of Object.entries(expected)) {
      const label = `${key} is ${JSON.stringify(found[key])} for ${stream}`;
      if (value instanceof RegExp) assert.match(JSON.stringify(found[key]) ?? "", value, label);
      else assert.equal(found[key], value, label);
    }
  }
}

const input = (path) => JSON.stringify({ url: URL + path });
const [A, B] = [input("a"), input("b")];
const [HEAD, TAIL] = [A.slice(0, 7), A.slice(7)];
const chatCalls = (...pieces) =>
  data(
    ...pieces.map(([index, id, name, given]) =>
      chatDelta({ tool_calls: [{ index, id, function: { name, arguments: given } }] }),
    ),
  ) + DONE;
const item = (item) => ({ type: "response.output_item.done", item });
const completed = (usage?) => ({ type: "response.completed", response: { output: [], usage } });
const jsonDeltas = (...pieces) => pieces.map((partial_json) => ({ type: "input_json_delta", partial_json }));
const SAYING = new Map<unknown, string>([
  [openai, data(chatDelta({ content: "Hi" }, "stop"))],
  [openaiResponses, named(item({ type: "message", content: [{ type: "output_text", text: "Hi" }] }), completed())],
  [anthropic, message("end_turn", ...block(0, { type: "text", text: "Hi" }))],
  [gemini, data(parts([{ text: "Hi" }], "STOP"))],
]);

/** One call, with its input as each API would carry it. */
const calling = (given, id?) =>
  new Map<unknown, string>([
    [openai, chatCalls([0, id, name, given])],
    [openaiResponses, named(item({ type: "function_call", call_id: id, name, arguments: given }), completed())],
    [anthropic, message("tool_use", ...block(0, { type: "tool_use", id, name, input: {} }, ...jsonDeltas(given)))],
    [gemini, data(parts([{ functionCall: { id, name, args: given }, thoughtSignature: "s" }], "STOP"))],
  ]);

const _ = undefined;

test("pieces make one call when their ids change, or their name or input is split or sent again", async () => {
  // prettier-ignore
  const streams = [
    [[0, "x", name, ""], [0, "y", null, HEAD], [0, "z", null, TAIL], [0, "w", null, ""]],
    [[0, "x", name, HEAD], [0, "y", name, TAIL]],
    [[0, "x", "http", ""], [0, _, "_request", A]],
    [[0, "x", "http", ""], [0, _, name, A]],
    [[0, "x"], [0, _, name, A]],
    [[0, "x", name, "{}"], [0, _, _, HEAD], [0, _, _, TAIL]],
    [[0, "x", name, A], [0, _, _, "{}"]],
    [[0, "x", name, HEAD], [0, _, _, TAIL], [0, "x", name, A]],
    [[0, "x", name, HEAD], [0, _, _, JSON.parse(A)]],
    [[0, _, name, A], [0, _, name, A]],
    [[0, _, name, HEAD], [0, _, name, TAIL], [0, _, name, ""]],
    [[0, "x", name, `${A.slice(0, -1)},"method":"POST","body":"\\`], [0, _, _, '"}'], [0, _, _, "{}"], [0, _, _, '"}']],
  ];
  for (const pieces of streams) await check(openai, chatCalls(...pieces), { calls: 1, hits: ["/a"] });
});

test("calls are told apart by index, by id, or by a name after a whole input, and get ids that differ", async () => {
  // prettier-ignore
  const streams = [
    [[0, _, name, A], [0, _, name, ""], [0, _, _, B]],
    [[_, _, name, A], [_, _, name, B]],
    [[0, "x", name, A], [0, "y", name, B]],
    [[0, "x", name, A], [1, "x", name, B]],
    [[0, "x", name, HEAD], [1, "y", name, ""], [0, _, _, TAIL], [1, _, _, B]],
  ];
  for (const pieces of streams) await check(openai, chatCalls(...pieces), { calls: 2, hits: ["/a", "/b"] });
});

test("in every API, a call runs without an id, and with its input as an object or a string", async () => {
  for (const given of [A, JSON.parse(A)]) {
    for (const [provider, stream] of calling(given)) await check(provider, stream, { hits: ["/a"] });
  }
});

test("an input or an item that comes twice runs once", async () => {
  const use = { type: "tool_use", id: "x", name, input: JSON.parse(A) };
  await check(anthropic, message("tool_use", ...block(0, use, ...jsonDeltas(HEAD, TAIL, A))), { hits: ["/a"] });
  const call = item({ type: "function_call", call_id: "x", name, arguments: A });
  await check(openaiResponses, named(call, call, completed()), { hits: ["/a"] });
});

test("in every API, a broken input is not run, the model is told, and the next request stays valid", async () => {
  for (const given of [A.slice(0, -4), "[1]"]) {
    for (const [provider, stream] of calling(given, "x")) {
      await check(provider, stream, { hits: [], results: /InvalidInput/ });
    }
  }
});

test("content as a list gives its text without its thinking, and a whole message counts as a delta", async () => {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hm" }] };
  const deltas = [[thinking], [{ type: "text", text: "One" }], " two"].map((content) => chatDelta({ content }));
  const expected = { text: "One two", sent: { role: "assistant", content: "One two" } };
  await check(openai, data(...deltas) + DONE, expected);
  const whole = { choices: [{ message: { content: "One two" }, finish_reason: "stop" }] };
  await check(openai, data(whole), expected);
  await check(openai, data(...deltas, whole), expected);
});

test("the fragments of each reasoning detail go back as one item, and an empty reasoning_content goes back", async () => {
  const [text, summary] = ["text", "summary"].map((it) => ({ type: `reasoning.${it}`, index: 0 }));
  const secret = { type: "reasoning.encrypted", index: 0, data: "d" };
  const fragments = [
    { ...text, text: "a", signature: "" },
    { ...text, text: "b" },
    { ...text, signature: "s" },
    { ...text, text: "c" },
    { ...summary, summary: "d" },
    { ...summary, summary: "e" },
    secret,
  ];
  const deltas = fragments.map((it) => chatDelta({ reasoning_details: [it], reasoning_content: "" }));
  const reasoning_details = [
    { ...text, text: "ab", signature: "s" },
    { ...text, text: "c" },
    { ...summary, summary: "de" },
    secret,
  ];
  const sent = { role: "assistant", content: "", reasoning_content: "", reasoning_details };
  await check(openai, data(...deltas) + DONE, { sent });
});

test("Anthropic's compaction block goes back, and a whole message in message_start is read", async () => {
  const summary = { content: "So far", encrypted_content: "e" };
  const compaction = block(0, { type: "compaction", content: null }, { type: "compaction_delta", ...summary });
  await check(anthropic, message("end_turn", ...compaction), {
    text: "",
    sent: { role: "assistant", content: [{ type: "compaction", ...summary }] },
  });
  const content = [
    { type: "text", text: "Hi" },
    { type: "tool_use", id: "x", name, input: JSON.parse(A) },
  ];
  const whole = named(
    { type: "message_start", message: { content, stop_reason: "tool_use" } },
    { type: "message_stop" },
  );
  await check(anthropic, whole, { text: "Hi", hits: ["/a"], sent: { role: "assistant", content } });
});

test("every API's stream may end with [DONE] or without a blank line, but not inside an event", async () => {
  for (const [provider, stream] of SAYING) {
    for (const loose of [stream + DONE, stream.slice(0, -1), stream.trim()])
      await check(provider, loose, { text: "Hi" });
    const cut = stream.replace(/event: .*\n/g, "").slice(0, -5);
    await check(provider, cut, { error: /too early/, retryable: true });
    if (provider !== openai) await check(provider, DONE, { error: /too early/ });
  }
});

test("in every API, an error under status 200 keeps its words, wherever it stands", async () => {
  const error = { code: 503, message: "Très busy" };
  const expected = { error: /Très busy/, retryable: true };
  for (const provider of ALL) {
    await check(provider, JSON.stringify({ error }), expected, "application/json");
    await check(provider, JSON.stringify([{ error }], null, 2), expected, "text/plain");
    await check(provider, data([{ error }]), expected);
    await check(provider, `event: error\n${data(error)}`, expected);
    await check(provider, `: hello\n\n${JSON.stringify({ error }, null, 2)}`, expected);
    await check(provider, `error: ${JSON.stringify(error)}\n\n${DONE}`, expected);
    await check(provider, "upstream is Très busy", expected);
    await check(provider, "event: error\ndata: Très busy\n\n", { error: expected.error });
  }
  await check(openai, data({ object: "error", ...error }) + DONE, expected);
  await check(openai, data({ choices: [{ error, finish_reason: "error" }] }), expected);
});

test("usage counts cached tokens as input and thinking as output, once each", async () => {
  const usage = { inputTokens: 100, outputTokens: 30 };
  for (const completion_tokens of [30, 10]) {
    const counts = {
      prompt_tokens: 100,
      completion_tokens,
      total_tokens: 130,
      prompt_tokens_details: { cached_tokens: 60 },
    };
    await check(openai, SAYING.get(openai) + data({ choices: [], usage: counts }) + DONE, { usage });
  }
  const counts = { input_tokens: 100, input_tokens_details: { input_tokens: 60 }, output_tokens: 30 };
  const ending = completed(counts);
  ending.response.output.push({ usage: { input_tokens: 1 }, text: "x".repeat(3000) });
  for (const format of [named, data]) await check(openaiResponses, format(ending), { usage });
  const first = { input_tokens: 10, cache_creation_input_tokens: 30, cache_read_input_tokens: 60, output_tokens: 1 };
  const events = [
    { type: "message_start", message: { usage: first } },
    { type: "message_delta", usage: { input_tokens: null, output_tokens: 30 } },
    { type: "message_stop" },
  ];
  await check(anthropic, named(...events), { usage });
  const usageMetadata = {
    promptTokenCount: 100,
    cachedContentTokenCount: 60,
    candidatesTokenCount: 10,
    thoughtsTokenCount: 20,
  };
  await check(gemini, data({ usageMetadata: { promptTokenCount: 100 } }, { ...parts([], "STOP"), usageMetadata }), {
    usage,
  });
  for (const provider of [openai, openaiResponses, gemini])
    await check(provider, SAYING.get(provider), { usage: undefined });
});

const shared = readShared("streams/cases.json");
if (!shared) skipped("the reference streams", "there is no ../shared/data/streams");
for (const it of shared ? JSON.parse(textOf(shared)) : []) {
  test(`the reference stream ${it.id} gives ${it.right}`, async () => {
    const stream = textOf(readShared(`streams/${it.body_file}`)).replaceAll("{base}/", URL);
    for (const size of [Infinity, 1]) {
      const found = await run(providers[it.provider], stream, size, it.headers["Content-Type"]);
      if (it.error_has) assert.match(found.error, it.error_has);
      else assert.is(found.error, undefined);
      for (const key of ["hits", "calls", "text"]) if (key in it) assert.equal(found[key], it[key]);
      for (const text of it.next_has ?? []) assert.match(JSON.stringify(found.messages), text);
      for (const text of it.next_lacks ?? []) assert.not.match(JSON.stringify(found.messages), text);
    }
  });
}

test.run();
