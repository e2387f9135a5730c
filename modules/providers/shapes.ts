import { JsonStream } from "../base/json/stream";
import type { ToolDescription } from "../call/registry";
import type { Outcome } from "./outcome";
import { ModelProvider, Provider } from "./provider";
import { type AnthropicCall, AnthropicReader } from "./streams/anthropic";
import { ChatReader } from "./streams/chat";
import type { ChatCall, FunctionCall } from "./streams/chat-calls";
import { type GeminiCall, GeminiReader } from "./streams/gemini";
import { type ResponsesCall, ResponsesReader } from "./streams/responses";

type Tools = readonly ToolDescription[];

const userMessage = (content: string): object => ({ role: "user", content });

/** Chat Completions. A call is an item of `tool_calls`; its answer is a message. */
export const openai = new ModelProvider(
  {
    list: (tools: Tools) =>
      tools.map(({ name, description, inputSchema: parameters }) => ({
        type: "function" as const,
        function: { name, description, parameters },
      })),
    read: (call: ChatCall) => ({
      name: call.function?.name,
      input: call.function?.arguments,
    }),
    reply: ({ text }: Outcome, { id = "" }) => ({ role: "tool" as const, tool_call_id: id, content: text }),
  },
  { name: "openai", list: "messages", prompt: userMessage, startReader: (draft) => new ChatReader(draft) },
);

/** The Responses API. A call is a `function_call` item of `output`; its answer is an item of `input`. */
export const openaiResponses = new ModelProvider(
  {
    list: (tools: Tools) =>
      tools.map(({ name, description, inputSchema: parameters }) => ({
        type: "function" as const,
        name,
        description,
        parameters,
        // Strict is the default here, and it allows neither optional fields nor a map such as `headers`.
        strict: false,
      })),
    read: (call: ResponsesCall) => ({ name: call.name, input: call.arguments }),
    reply: ({ text }: Outcome, { call_id = "" }) => ({ type: "function_call_output" as const, call_id, output: text }),
  },
  { name: "openai-responses", list: "input", prompt: userMessage, startReader: (draft) => new ResponsesReader(draft) },
);

/** The Messages API. A call is a `tool_use` block; its answer is a block of the next user message. */
export const anthropic = new ModelProvider(
  {
    list: (tools: Tools) =>
      tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
    read: (call: AnthropicCall) => call,
    reply: ({ result, text }: Outcome, { id = "" }) => ({
      type: "tool_result" as const,
      tool_use_id: id,
      content: text,
      is_error: !!result.error,
    }),
  },
  {
    name: "anthropic",
    list: "messages",
    results: '{"role":"user","content":[',
    parts: "content",
    prompt: userMessage,
    startReader: (draft) => new AnthropicReader(draft),
  },
);

const REF = /"(\$|\\u0024)ref":/;
const REF_CHARS = 12;

/** Gemini takes a `$ref` anywhere in a response for the name of an attachment, and refuses the request. Text is safe. */
function withoutRefs({ result, text }: Outcome): Outcome["result"] | string {
  const stream = new JsonStream(result);
  for (let seen = "", piece; (piece = stream.nextText());) {
    if (REF.test((seen = seen.slice(-REF_CHARS) + piece))) return text || JSON.stringify(result);
  }
  return result;
}

/** `generateContent`. A call is a part's `functionCall`; its answer is a part of the next user turn. */
export const gemini = new ModelProvider(
  {
    takes: "objects",
    list(tools: Tools) {
      // Not `parameters`: that is a subset of OpenAPI, which cannot describe a map such as `headers`.
      const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        parametersJsonSchema: inputSchema,
      }));
      return tools.length ? [{ functionDeclarations }] : [];
    },
    read: (call: GeminiCall) => ({ name: call.name, input: call.args }),
    reply(outcome: Outcome, { id, name = "" }) {
      const value = withoutRefs(outcome);
      const response = outcome.result.error ? { error: value } : { output: value };
      return { functionResponse: { ...(id && { id }), name, response } };
    },
  },
  {
    name: "gemini",
    list: "contents",
    results: '{"role":"user","parts":[',
    parts: "parts",
    prompt: (text) => ({ role: "user", parts: [{ text }] }),
    startReader: (draft) => new GeminiReader(draft),
  },
);

/** The Model Context Protocol. A call is the `params` of `tools/call`; its answer is that request's result. */
export const mcp = new Provider({
  takes: "both",
  list: (tools: Tools) => [...tools],
  read: (call: FunctionCall) => ({ name: call.name, input: call.arguments }),
  reply: ({ result, text, structured }: Outcome) => ({
    content: [{ type: "text" as const, text }],
    ...(structured && { structuredContent: structured }),
    isError: !!result.error,
  }),
});
