import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool, Failure } from "../../../modules/index";
import { anthropic, gemini, mcp, openai, openaiResponses } from "../../../modules/providers/index";
import { reply, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { appDevice, URL } from "./support";

const BASE = { name: "mine", description: "A tool.", run: (input) => ({ ...input }) };
const withField = (field) => ({ input: { type: "object", properties: { x: field } } });

function withTool(definition, options?) {
  const device = appDevice({ serve: () => reply("ok"), ...options });
  device.porthole.addTool(defineTool({ ...BASE, ...definition }));
  return Object.assign(device, { use: (input = {}, context?) => device.call("mine", input, context) });
}

test("every keyword that is taken is enforced, and its refusal says what is wanted", async () => {
  const cases = [
    [{ type: "integer", enum: [1, 2] }, [1, 2], [3, "one"], "one of 1, 2"],
    [{ type: "string", enum: ["a", "A"] }, ["a", "A"], ["b"], "one of a, A"],
    [{ type: "string", maxLength: 2 }, ["", "😀😀"], ["abc"], "a string of at most 2 characters"],
    [{ type: "string", minLength: 2 }, ["ab"], ["😀"], "a string of at least 2 characters"],
    [{ type: "integer", maximum: 5 }, [-9, 5], [6, 1.5, -1e300], "an integer up to 5"],
    [{ type: "number", minimum: 0 }, [0, 0.5], [-1], "a number from 0,"],
    [{ type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 }, [0.5], [0, 1], "a number above 0 below 1"],
    [
      { type: "array", items: { type: "boolean" }, minItems: 1, maxItems: 2 },
      [[true]],
      [[], [true, true, true]],
      "an array of 1 to 2 items",
    ],
    [{ type: "array", items: { type: "boolean" }, maxItems: 0 }, [[]], [[true]], "an array of at most 0 items"],
  ];
  for (const [field, good, bad, wanted] of cases) {
    const device = withTool(withField(field));
    for (const x of good) assert.equal(await device.use({ x }), { x });
    for (const x of bad)
      assertHas(await device.use({ x }), { code: "InvalidInput", error: new RegExp(`"x" must be ${wanted}`) });
  }
  assertHas(await withTool(withField({ type: "number" })).use('{"x": 1e999}'), { code: "InvalidInput" });
});

test("a definition that would not be held to is refused, by its place", () => {
  const deep = Array.from("12345").reduce((items) => ({ type: "array", items }), { type: "string" });
  const cases = [
    [withField({ type: "string", pattern: "^a" }), /input\.x has "pattern", which is not enforced/],
    [withField({ type: "string", maximum: 3 }), /input\.x has "maximum"/],
    [withField({ type: "string", as: "bytes" }), /input\.x has "as"/],
    [withField({ anyOf: [] }), /input\.x needs a type/],
    [withField({ type: ["string", "null"] }), /input\.x needs a type/],
    [withField({ type: "array" }), /input\.x needs items/],
    [withField({ type: "array", items: { type: "object" } }), /input\.x\[\] needs properties/],
    [withField({ type: "integer", enum: ["1"] }), /bad enum/],
    [withField({ type: "integer", maximum: 3, default: 4 }), /bad default/],
    [withField({ type: "integer", minimum: 2, maximum: 1 }), /lower bound above/],
    [withField({ type: "string", maxLength: -1 }), /bad maxLength/],
    [withField(deep), /levels deep/],
    [{ input: { type: "object", required: ["x"] } }, /bad required/],
    [{ input: { type: "object", additionalProperties: true } }, /bad additionalProperties/],
    [{ input: { type: "string" } }, /input needs the type "object"/],
    [{ name: "my tool" }, /needs a name/],
    [{ description: undefined }, /needs a description/],
    [{ write: true }, /unknown option "write"/],
    [{ timeoutMs: 0 }, /timeoutMs must be/],
    [{ run: undefined }, /needs a run function/],
  ];
  for (const [definition, cause] of cases) assert.throws(() => defineTool({ ...BASE, ...definition }), cause);
});

test("a name is listed once", () => {
  const { porthole } = withTool({});
  for (const name of ["mine", "http_request", "cap_http_request"]) {
    assert.throws(() => porthole.addTool(defineTool({ ...BASE, name })), /already/);
  }
  assert.throws(() => porthole.addTool({ ...BASE, name: "raw" }), /what defineTool gives/);
  assert.equal(
    porthole.registry.tools().map((it) => it.name),
    ["http_request", "mine"],
  );
});

test("a tool gives text, a file or bytes a page at a time", async () => {
  const text = "Grüße, 世界! ".repeat(500);
  const input = { type: "object", properties: { offset: { type: "integer" }, max_body_bytes: { type: "integer" } } };
  let content;
  const run = async (range, { page }) => ({ name: "log", ...(await page(content, range)) });
  const device = withTool({ input, run });
  device.files.put("log.txt", text);
  for (content of [text, { file: "log.txt" }]) {
    const bodies = [];
    for (let offset = 0; offset !== undefined;) {
      const result = await device.use({ offset, max_body_bytes: 3001 });
      assertHas(result, { name: "log", truncated: result.next_offset !== undefined });
      bodies.push(result.body);
      offset = result.next_offset;
    }
    assert.equal([bodies.length, bodies.join("")], [3, text]);
  }
  assertHas(await device.use({}, { maxBodyBytes: 4 }), { body: "Grü", next_offset: 4 });
  assertHas(await device.use({ offset: -1 }), { code: "InvalidInput" });
  for (const [given, expected] of [
    [new Uint8Array([0, 1, 2]), { body: "AAEC", encoding: "base64", truncated: false }],
    [{ json: { a: "é" } }, { body: '{"a":"é"}' }],
    ["", { body: "", truncated: false }],
    [{ file: "../outside" }, { code: "PathOutOfScope" }],
  ]) {
    content = given;
    assertHas(await device.use(), expected);
  }
  device.assertReleased();
});

test("whatever a tool gives or throws, every provider has an answer", async () => {
  const cycle = {};
  cycle.self = cycle;
  const cases = [
    [() => {}, {}],
    [() => "on", { result: "on" }],
    [async () => [1], { result: [1] }],
    [() => null, { result: null }],
    [() => Object.freeze({ a: 1 }), { a: 1 }],
    [() => cycle, { code: "InternalError", error: /not JSON: it holds itself/ }],
    [() => undefined.oops, { code: "InternalError" }],
    [() => Promise.reject(new Failure("Busy", "The motor is hot.", "Wait.", true)), { code: "Busy", retryable: true }],
  ];
  const fromGemini = ({ functionResponse: { response } }) => JSON.stringify(response.output ?? response.error);
  const apis = [
    [openai, { function: { name: "mine" } }, (it) => it.content],
    [openaiResponses, { name: "mine" }, (it) => it.output],
    [anthropic, { name: "mine" }, (it) => it.content],
    [gemini, { name: "mine" }, fromGemini],
    [mcp, { name: "mine" }, (it) => it.content[0].text],
  ];
  for (const [run, expected] of cases) {
    const device = withTool({ run });
    for (const [provider, call, textIn] of apis) {
      assert.match(JSON.stringify(provider.tools(device.porthole)), '"A tool."');
      const result = JSON.parse(textIn(await device.run(provider.answer(device.porthole, call))));
      if (expected.code) assertHas(result, expected);
      else assert.equal(result, expected);
    }
    await device.assertSettled();
  }
});

test("a tool that writes runs only once approve has seen its input, and the audit and events have both outcomes", async () => {
  const ran = [];
  const approve = ({ tool, method, input }) => tool === "mine" && method === "CALL" && input.x;
  const device = withTool(
    { ...withField({ type: "boolean" }), writes: true, run: ({ x }) => void ran.push(x) },
    { approve },
  );
  assertHas(await device.use({ x: false }), { code: "NotApproved" });
  assert.equal([await device.use({ x: "true" }), ran], [{}, [true]]);
  assert.equal(
    device.porthole.audit.entries().map(({ tool, decision }) => `${tool} ${decision}`),
    ["mine refused", "mine allowed"],
  );
  assert.equal(
    device.events.map(({ type, code }) => [type, code]),
    [
      ["refusal", "NotApproved"],
      ["call", "NotApproved"],
      ["call", undefined],
    ],
  );
  assert.equal(await withTool({}, { approve }).use(), {});
});

test("the deadline and a cancellation end the call, abort its signal and void its fetch and files", async () => {
  for (const [code, act] of [
    ["Timeout", () => {}],
    ["Cancelled", (registry) => assert.is(registry.cancel("c"), 1)],
  ]) {
    const heard = [];
    let kept;
    function run(_, context) {
      kept = context;
      context.signal.addEventListener("abort", () => heard.push(context.signal.reason.code));
      return context.fetch(URL);
    }
    const device = withTool({ run, timeoutMs: 500, writes: true }, { serve() {} });
    device.clock.at(100, () => act(device.porthole.registry));
    assertHas(await device.use({}, { id: "c" }), { code, retryable: false });
    assert.equal([heard, kept.signal.aborted], [[code], true]);
    assertHas(await device.failure(kept.fetch(URL)), { code: "Cancelled" });
    assertHas(await device.failure(kept.files.write("late", "x")), { code });
    assert.is(device.sockets.length, 1);
    await device.assertSettled();
  }
});

test("a tool's fetch is the model's, under the call's layer, and may run beside another", async () => {
  const callers = [];
  const run = async (_, { fetch }) => {
    const responses = await Promise.all([fetch(URL), fetch(URL, { method: "POST", layer: undefined })]);
    return Promise.all(responses.map((it) => it.text()));
  };
  const device = withTool({ run }, { approve: ({ tool }, { caller }) => !!callers.push([tool, caller]) });
  assert.equal([await device.use(), callers], [{ result: ["ok", "ok"] }, [["mine", undefined]]]);
  const layer = device.porthole.policy.device.child("narrow", { blocked: ["a.test"] });
  assertHas(await device.use({}, { layer }), { code: "DomainNotAllowed" });
  assert.is(device.requests.length, 2);
  await device.assertSettled();
});

test("a tool's files stay inside the root, and a write happens whole or not at all", async () => {
  async function run({ x }, { files, fetch }) {
    const size = await files.write(x, (await fetch(URL)).body);
    const first = new Uint8Array(1);
    files.open(x).read(first);
    await files.write("copy", ["<", { file: x }]);
    files.remove(x);
    return { size, first: textOf(first), copy: files.readText("copy"), isLeft: !!files.stat(x) };
  }
  const device = withTool({ ...withField({ type: "string" }), run });
  assert.equal(await device.use({ x: "notes/a" }), { size: 2, first: "o", copy: "<ok", isLeft: false });
  assertHas(await device.use({ x: "../a" }), { code: "PathOutOfScope" });
  device.serve = (_, peer) => (peer.send(reply("cut", { "Content-Length": 9 })), peer.end());
  assertHas(await device.use({ x: "copy" }), { code: "RequestFailed" });
  assert.equal([textOf(device.files.bytes("copy")), device.files.paths()], ["<ok", ["copy", "notes"]]);
  await device.assertSettled();
});

test.run();
