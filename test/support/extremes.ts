// The smallest and largest inputs of tools, providers and console commands. A tool's come from its schema, so a new field is covered unasked.
import { block, chatDelta, data, message, named, parts } from "../modules/providers/streams";
import { bytesOf } from "./bytes";

export const HOST = "api.example.test";
export const STORED_FILE = "page.html";
/** A device's limits on an input, and on a console line. */
export const INPUT_LIMITS = { inputBytes: 6144, inputValues: 200 };

/** What a console line has around a tool's input. */
const FRAME_BYTES = 64;
const ALPHABETS = { ASCII: "a", "four-byte characters": "😀" };
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const fill = (character, bytes) => character.repeat(Math.max(1, Math.floor(bytes / bytesOf(character).length)));
const many = (item, separator, bytes) => item + fill(separator + item, bytes);

const PATH = { sample: STORED_FILE, long: (text) => text, separator: "/" };
const NAME = { sample: HOST, long: (text) => `${text.replace(/(.{60})/gu, "$1.")}a.example.test`, separator: "." };

/** What a schema cannot say: the form of a field's text, and what else the input needs. Any other field gets plain text. */
const FIELDS = {
  url: { sample: `https://${HOST}/`, long: (text) => `https://${HOST}/${text}`, separator: "/" },
  host: NAME,
  hostname: NAME,
  path: PATH,
  save_path: { ...PATH, sample: "saved" },
  body_path: { ...PATH, needs: { method: "POST" } },
  body: { needs: { method: "POST" } },
  form: { needs: { method: "POST" } },
  multipart: { needs: { method: "POST" } },
  "multipart.name": { beside: { value: "v" } },
  "multipart.filename": { beside: { path: STORED_FILE } },
  "multipart.content_type": { sample: "a/b", long: (text) => `a/${text}`, beside: { path: STORED_FILE } },
  "http_request.max_file_bytes": { needs: { save_path: "saved" } },
  "download.path": { ...PATH, sample: "saved" },
  expected_checksum: { sample: "0".repeat(64) },
  jq: { sample: ".", long: (text) => `"${text}"`, separator: '","', isJson: true },
};

/** Limits that a tool enforces, but leaves out of its schema to save a model's tokens. */
const UNSTATED = {
  offset: { minimum: 0, maximum: 0x7fffffff },
  max_file_bytes: { maximum: 0x7fffffff },
  response_headers: { maxItems: 32 },
  multipart: { maxItems: 64 },
  accept: { maxItems: 16 },
};

/** The values of a schema. Each is a function of the bytes that it may take, and `grows` if it uses them. */
function* valuesOf(schema, path, isTop = false) {
  const name = path.at(-1);
  const form = FIELDS[path.slice(-2).join(".")] ?? FIELDS[name] ?? {};
  schema = { ...UNSTATED[name], ...schema };
  const fixed = (label, value) => ({ label, make: () => value });
  if (schema.enum) yield* schema.enum.map((value) => fixed(value, value));
  else if (schema.type === "boolean") yield* [true, false].map((value) => fixed(value, value));
  else if (schema.type === "integer" || schema.type === "number") {
    yield fixed("least", schema.minimum ?? 200);
    yield fixed("most", schema.maximum ?? Number.MAX_SAFE_INTEGER);
  } else if (schema.type === "string") {
    const { long = (text) => text, separator = "," } = form;
    yield fixed("short", sampleOf(schema, path));
    for (const [alphabet, it] of Object.entries(ALPHABETS)) {
      yield { label: `long, in ${alphabet}`, grows: true, make: (bytes) => long(fill(it, bytes)) };
      yield { label: `many words, in ${alphabet}`, grows: true, make: (bytes) => long(many(it, separator, bytes)) };
    }
  } else if (schema.type === "array") {
    yield fixed("empty", []);
    for (const item of valuesOf(schema.items, path)) yield* listsOf(item, schema.maxItems, (items) => items);
  } else {
    if (!isTop) yield fixed("empty", sampleOf(schema, path));
    for (const [key, field] of Object.entries(schema.properties ?? {})) {
      const { needs, beside } = FIELDS[`${name}.${key}`] ?? FIELDS[key] ?? {};
      for (const { label, grows, make } of valuesOf(field, [...path, key])) {
        const rest = { ...sampleOf(schema, path), ...needs, ...beside };
        yield { field: key, label: `${key}: ${label}`, grows, make: (bytes) => ({ ...rest, [key]: make(bytes) }) };
      }
    }
    if (!schema.additionalProperties) return;
    const text = [...valuesOf(schema.additionalProperties, [...path, "*"])];
    for (const value of text) {
      yield* listsOf(value, undefined, (items) => Object.fromEntries(items.map((it, at) => [`k${at}`, it])));
      const make = (bytes) => ({ [value.make(bytes)]: "v" });
      if (value.grows) yield { label: `a name, ${value.label}`, grows: true, make };
    }
  }
}

/** One item that takes all the bytes, and as many as there may be that share them. */
function* listsOf({ label, grows, make }, most = INPUT_LIMITS.inputValues, collect) {
  const ITEM_BYTES = 24;
  yield { label: `one, ${label}`, grows, make: (bytes) => collect([make(bytes)]) };
  function makeMany(bytes) {
    const count = Math.min(most, 1 + Math.floor(bytes / ITEM_BYTES));
    return collect(times(count, () => make(bytes / count - ITEM_BYTES)));
  }
  yield { label: `many, ${label}`, grows: true, make: makeMany };
}

function sampleOf(schema, path) {
  if (schema.type === "string") return (FIELDS[path.slice(-2).join(".")] ?? FIELDS[path.at(-1)])?.sample ?? "a";
  if (schema.type !== "object") return schema.minimum ?? 1;
  return Object.fromEntries(
    (schema.required ?? []).map((key) => [key, sampleOf(schema.properties[key], [...path, key])]),
  );
}

/** Has `make` take a share of the most bytes that keep its JSON within `limit`. */
function withinLimit({ make, ...rest }, limit) {
  let most = limit;
  const excess = () => bytesOf(JSON.stringify(make(most))).length - limit;
  for (let over; rest.grows && (over = excess()) > 0;) most -= Math.max(4, over >> 2);
  return { ...rest, make: (share = 1) => make(Math.floor(most * share)) };
}

/** For `registry.tools()`. `make(share)` gives the input, whose size is that share of the most that a device takes. */
export function toolCases(tools) {
  return tools.flatMap(({ name: tool, inputSchema }) =>
    [...valuesOf(inputSchema, [tool], true)].map(({ label, make, ...rest }) => {
      const besides = "overwrite" in inputSchema.properties && { overwrite: true };
      const input = (bytes) => ({ ...besides, ...make(bytes) });
      return withinLimit(
        { ...rest, tool, label: `${tool} ${label}`, make: input },
        INPUT_LIMITS.inputBytes - FRAME_BYTES,
      );
    }),
  );
}

/** Commands have no schemas. Each is sent every one of these arguments, so a new command that takes one is covered. */
const ARGUMENTS = {
  set: [(text) => `${HOST},${text}`, (text) => `calls=1000 ${text}`],
  check: [FIELDS.url.long],
  add: [(text) => `host=b.example.test secret=${text}`, (secret) => ({ host: "b.example.test", secret })],
  remove: [(text) => text],
  call: [(text) => text],
  offset: [(text) => text.length],
  from: [(text) => text.length],
  other: [(text) => [...text].slice(0, INPUT_LIMITS.inputValues - 2)],
};

/** For the names that `help` gives. `make(share)` gives the line's members. */
export function commandCases(commands) {
  return commands.flatMap((command) => {
    const cases = [{ label: command, make: () => ({ command }) }];
    for (const [name, forms] of Object.entries(ARGUMENTS)) {
      for (const [at, form] of forms.entries()) {
        for (const { label, grows, make } of valuesOf({ type: "string" }, ["*"])) {
          const line = (bytes) => ({ command, [name]: form(make(bytes)) });
          cases.push({ label: `${command} ${name} ${at}: ${label}`, grows, make: line });
        }
      }
    }
    return cases.map((it) => withinLimit(it, INPUT_LIMITS.inputBytes - FRAME_BYTES));
  });
}

const TOOL = "http_request";

/** How each API streams `texts`, and `calls` of an id and an input. */
const STREAMS = {
  openai: (texts, calls) =>
    data(
      ...texts.map((content) => chatDelta({ content })),
      ...calls.map(({ id, input }, index) =>
        chatDelta({ tool_calls: [{ index, id, function: { name: TOOL, arguments: JSON.stringify(input) } }] }),
      ),
      chatDelta({}, "stop"),
    ),
  openaiResponses: (texts, calls) =>
    named(
      ...texts.map((delta) => ({ type: "response.output_text.delta", delta })),
      ...calls.map(({ id, input }) => ({
        type: "response.output_item.done",
        item: { type: "function_call", call_id: id, name: TOOL, arguments: JSON.stringify(input) },
      })),
      { type: "response.completed", response: {} },
    ),
  anthropic: (texts, calls) =>
    message(
      "end_turn",
      ...block(0, { type: "text", text: "" }, ...texts.map((text) => ({ type: "text_delta", text }))),
      ...calls.flatMap(({ id, input }, at) =>
        block(
          at + 1,
          { type: "tool_use", id, name: TOOL, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ),
      ),
    ),
  gemini: (texts, calls) =>
    data(
      ...texts.map((text) => parts([{ text }])),
      parts(
        calls.map(({ id, input }) => ({ functionCall: { id, name: TOOL, args: input } })),
        "STOP",
      ),
    ),
};

/** For the exported name of a provider. Throws for one whose stream is not known here. */
export function streamCases(provider) {
  const stream = (label, texts, calls = []) => ({
    label: `${provider}: ${label}`,
    stream: STREAMS[provider](texts, calls),
    said: texts.join("").length,
    calls: calls.length,
  });
  return [
    stream("a word", ["a"]),
    ...Object.entries(ALPHABETS).flatMap(([alphabet, it]) => [
      stream(`one long event, in ${alphabet}`, [fill(it, 20_000)]),
      stream(`many short events, in ${alphabet}`, Array(200).fill(it)),
      stream(`one long call, in ${alphabet}`, [], [{ id: "c", input: { body: fill(it, 6000) } }]),
      stream(
        `the most calls, with the longest ids, in ${alphabet}`,
        [],
        times(16, (at) => ({ id: at + fill(it, 250), input: { url: it } })),
      ),
    ]),
  ];
}
