import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  anthropic,
  gemini,
  mcp,
  openai,
  openaiResponses,
  plainTools,
  postJson,
} from "../../../modules/providers/index";
import { reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const URL = "http://a.test/";
const TEXT = { "Content-Type": "text/plain" };

/** For each API: its call, and the result and the rest of its answer. */
const APIS = [
  {
    provider: openai,
    call: (name, input) => ({ id: "c1", type: "function", function: { name, arguments: input } }),
    open: ({ content, ...rest }) => [JSON.parse(content), rest],
    envelope: () => ({ role: "tool", tool_call_id: "c1" }),
  },
  {
    provider: openaiResponses,
    call: (name, input) => ({ type: "function_call", id: "fc_9", call_id: "c1", name, arguments: input }),
    open: ({ output, ...rest }) => [JSON.parse(output), rest],
    envelope: () => ({ type: "function_call_output", call_id: "c1" }),
  },
  {
    provider: anthropic,
    call: (name, input) => ({ type: "tool_use", id: "c1", name, input }),
    open: ({ content, ...rest }) => [JSON.parse(content), rest],
    envelope: (failed) => ({ type: "tool_result", tool_use_id: "c1", is_error: failed }),
  },
  {
    provider: gemini,
    call: (name, args) => ({ id: "c1", name, args }),
    open: ({ functionResponse: { response, ...rest } }) => [
      response.output ?? response.error,
      { ...rest, keys: Object.keys(response) },
    ],
    envelope: (failed) => ({ id: "c1", name: "http_request", keys: [failed ? "error" : "output"] }),
  },
  {
    provider: mcp,
    call: (name, input) => ({ name, arguments: input }),
    open: ({ content: [{ text, type }], isError }) => [JSON.parse(text), { type, isError }],
    envelope: (failed) => ({ type: "text", isError: failed }),
  },
];

const serving = (body, options?) => fakeDevice({ serve: () => reply(body, TEXT), ...options });
const withHeap = (bytes) => ({ ports: { bodyCeiling: () => bytes } });
const answer = (device, { provider, open }, call, context?) =>
  device.clock.run(provider.answer(device.porthole, call, context)).then(open);
const execute = (device, input, context?) => device.clock.run(plainTools(device.porthole, context)[0].execute(input));

test("each API's call, with its input as text or as an object, becomes that API's result", async () => {
  for (const api of APIS) {
    for (const input of [{ url: URL }, JSON.stringify({ url: URL })]) {
      const [result, envelope] = await answer(serving('say "é😀"'), api, api.call("http_request", input));
      assertHas(result, { status: 200, body: 'say "é😀"' });
      assert.equal(envelope, api.envelope(false));
    }
  }
});

test("a call with bad input is answered under its id, and marked as failed where the API can say so", async () => {
  const circular = {};
  circular.self = circular;
  for (const api of APIS) {
    for (const input of ['{"url": ', undefined, null, 7, [], { address: URL }]) {
      const [result, envelope] = await answer(serving(""), api, api.call("http_request", input));
      assert.is(result.code, "InvalidInput");
      assert.equal(envelope, api.envelope(true));
    }
  }
  const small = serving("", { limits: { inputBytes: 256 } });
  assert.is(JSON.parse(await execute(small, circular)).code, "InvalidInput");
});

test("a call that names no tool of ours, or is no call at all, is still answered", async () => {
  for (const api of APIS) {
    for (const call of [api.call("shell", "{}"), api.call({}, "{}"), {}, null, undefined, "text"]) {
      assertHas((await answer(serving(""), api, call))[0], { code: "UnknownTool", hint: /http_request/ });
    }
  }
});

test("an MCP result has the text's value as structured content, unless the heap has no room for both", async () => {
  const call = { name: "http_request", arguments: { url: URL } };
  const answerOn = (device) => device.clock.run(mcp.answer(device.porthole, call));
  const { content, structuredContent } = await answerOn(serving("hello"));
  assert.equal(structuredContent, JSON.parse(content[0].text));
  const heap = { spareSlots: () => 0, affordsName: () => true };
  assert.equal(Object.keys(await answerOn(serving("hello", { ports: { heap } }))), ["content", "isError"]);
});

test("a hidden group is in no list", () => {
  const { porthole } = serving("");
  porthole.registry.setVisible("cap_http_request", false);
  assert.equal([...APIS.map((api) => api.provider.tools(porthole)), plainTools(porthole)], Array(6).fill([]));
});

test("a plain tool gives its result or failure as a string, under the context that it was made with", async () => {
  const device = serving("hello");
  assert.equal(Object.keys(plainTools(device.porthole)[0]), ["name", "description", "inputSchema", "execute"]);
  assert.is(JSON.parse(await execute(device, { url: URL })).body, "hello");
  const layer = device.porthole.policy.device.child("agent", { blocked: ["a.test"] });
  assert.is(JSON.parse(await execute(device, { url: URL }, { layer })).code, "DomainNotAllowed");
});

test("on a small heap a body is cut to what fits as text too, and its pages join exactly", async () => {
  const page = 'a"é\\\n'.repeat(500);
  const device = serving(page, withHeap(8000));
  let joined = "";
  for (let offset = 0; offset !== undefined;) {
    const text = await execute(device, { url: URL, max_body_bytes: 65535, offset });
    assert.ok(text.length <= 8000 / 3);
    joined += JSON.parse(text).body;
    offset = JSON.parse(text).next_offset;
  }
  assert.is(joined, page);
});

test("the lower of the input's cap and the context's counts", async () => {
  const device = serving("0123456789");
  assert.is(JSON.parse(await execute(device, { url: URL }, { maxBodyBytes: 4 })).body, "0123");
  assert.is(JSON.parse(await execute(device, { url: URL, max_body_bytes: 2 }, { maxBodyBytes: 4 })).body, "01");
});

test("a result that escaping makes too long is a failure that keeps the status and is not retryable", async () => {
  const text = await execute(serving("\x01".repeat(2000), withHeap(8000)), { url: URL, method: "POST" });
  assertHas(JSON.parse(text), { code: "NoSpace", status: 200, retryable: false, hint: /max_body_bytes/ });
});

test("an input that is too long or too deep is refused by that cause", async () => {
  const device = serving("", { limits: { inputBytes: 1000 } });
  const long = { url: URL, method: "POST", body: "x".repeat(3000) };
  const deep = { url: URL, body: Array.from({ length: 300 }).reduce((inner) => [inner], 0) };
  for (const input of [long, JSON.stringify(long)]) assert.match(await execute(device, input), "limit of 1000 bytes");
  assert.match(await execute(device, deep), "levels of nesting");
  assert.is(device.sockets.length, 0);
});

test("postJson sends more than an input may hold, whole, and again after a 307", async () => {
  const json = { messages: [{ content: 'é😀"'.repeat(400) }, { content: null }] };
  const moved = reply("", { Location: "/moved" }, 307);
  const serve = ({ target }) => (target === "/" ? moved : reply('{"ok":true}'));
  const device = fakeDevice({ serve, limits: { inputBytes: 256 } });
  const sent = postJson(device.porthole, { url: URL, json, headers: { "X-Version": "1" } });
  assert.equal(await device.clock.run(sent), { ok: true });
  assert.is(device.requests.length, 2);
  for (const { body, headers } of device.requests) {
    assert.equal(JSON.parse(textOf(body)), json);
    assertHas(headers, { "content-type": "application/json", "x-version": "1" });
  }
  device.assertReleased();
});

test.run();
