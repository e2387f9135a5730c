// Every tool of the simulator against each API's documented rules. No request goes to any of them.
import { CallToolResultSchema, ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anthropic, gemini, mcp, openai, openaiResponses, plainTools } from "../../modules/providers/index";
import { App } from "../../simulator/app";
import { runCli } from "../support/cli";
import { fakeHost } from "../support/fake-host";
import { scratchFolder } from "../support/loopback";

const { porthole } = new App(fakeHost().ports, {}, { write() {} });
const COUNT = porthole.registry.tools().length;

/** The keywords of JSON Schema 2020-12 that tools may use, by the type that they apply to. */
const KEYWORDS = {
  string: ["enum"],
  integer: ["minimum", "maximum"],
  number: ["minimum", "maximum"],
  boolean: [],
  array: ["items", "maxItems"],
  object: ["properties", "required", "additionalProperties"],
};

/** No union, reference or other composition, which Anthropic refuses at the top level and others support in part. */
function assertSchema(schema, propertyName, path) {
  const { type, description, default: fallback, ...rest } = schema;
  assert.ok(Object.hasOwn(KEYWORDS, type), `${path} has a type`);
  for (const key in rest) assert.ok(KEYWORDS[type].includes(key), `${path} has ${key}`);
  if (type === "array") assertSchema(schema.items, propertyName, `${path}[]`);
  if (schema.additionalProperties) assertSchema(schema.additionalProperties, propertyName, `${path}.*`);
  for (const name of schema.required ?? []) assert.ok(name in schema.properties, `${path} describes ${name}`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    assert.match(name, propertyName);
    assertSchema(property, propertyName, `${path}.${name}`);
  }
}

/** `members` is all that a tool has besides its name, its description and its schema, which is under `schemaKey`. */
function assertTools(tools, { name: toolName, property = /./, schemaKey, members = {} }) {
  assert.is(new Set(tools.map((tool) => tool.name)).size, COUNT);
  for (const { name, description, [schemaKey]: schema, ...rest } of tools) {
    assert.match(name, toolName);
    assert.ok(description.length > 0 && description.length <= 1024, `${name}'s description is short`);
    assert.is(schema.type, "object");
    assertSchema(schema, property, name);
    assert.equal(rest, members);
  }
}

test("OpenAI chat: a function under `function`, named in at most 64 letters, digits, _ and -", () => {
  const tools = openai.tools(porthole);
  for (const { function: _, ...rest } of tools) assert.equal(rest, { type: "function" });
  assertTools(
    tools.map((tool) => tool.function),
    { name: /^[\w-]{1,64}$/, schemaKey: "parameters" },
  );
});

test("OpenAI responses: the same, flat, and not strict, since strict tools can have no optional field", () => {
  const members = { type: "function", strict: false };
  assertTools(openaiResponses.tools(porthole), { name: /^[\w-]{1,64}$/, schemaKey: "parameters", members });
});

test("Anthropic: `input_schema`, with its patterns for tool and property names", () => {
  assertTools(anthropic.tools(porthole), {
    name: /^[\w-]{1,64}$/,
    property: /^[\w.-]{1,64}$/,
    schemaKey: "input_schema",
  });
});

test("Gemini: one list of declarations with `parametersJsonSchema` alone, and names that open with a letter or _", () => {
  const [{ functionDeclarations, ...rest }, ...others] = gemini.tools(porthole);
  assert.equal([rest, others], [{}, []]);
  const names = { name: /^[a-z_][\w-]{0,63}$/i, property: /^[a-z_]\w{0,63}$/i };
  assertTools(functionDeclarations, { ...names, schemaKey: "parametersJsonSchema" });
});

test("MCP: the list and a result pass the MCP SDK's own schemas", async () => {
  const tools = mcp.tools(porthole);
  const result = await mcp.answer(porthole, { name: "http_request" });
  assert.equal(ListToolsResultSchema.parse({ tools }), { tools });
  assert.equal(CallToolResultSchema.parse(result), result);
});

test("stack-chan: every schema has `properties` and `required`", () => {
  const tools = plainTools(porthole);
  assert.is(tools.filter(({ inputSchema: it }) => it.properties && Array.isArray(it.required)).length, COUNT);
});

test("`porthole tools --format` prints each API's list, and MCP's by default", async () => {
  const formats = { openai, "openai-responses": openaiResponses, anthropic, gemini, mcp };
  const printed = async (...args) => JSON.parse((await runCli(["tools", "--device", scratchFolder(), ...args])).stdout);
  for (const [format, api] of Object.entries(formats))
    assert.equal(await printed("--format", format), api.tools(porthole));
  assert.equal(await printed(), mcp.tools(porthole));
});

test.run();
