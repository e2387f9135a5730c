// A streamed reply of each API, after the types and accumulators in its own SDK. No model was involved.
import { anthropic, gemini, openai, openaiResponses } from "../../../modules/providers/index";

export const data = (...events) => events.map((it) => `data: ${JSON.stringify(it)}\n\n`).join("");
export const named = (...events) => events.map((it) => `event: ${it.type}\n${data(it)}`).join("");

export const chatDelta = (delta, finish_reason = null) => ({
  id: "chatcmpl-1",
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, logprobs: null, finish_reason }],
});
export const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
export const message = (stop_reason, ...events) =>
  named(
    { type: "message_start", message: { id: "msg_1", role: "assistant", content: [], stop_reason: null } },
    { type: "ping" },
    ...events,
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  );
export const parts = (parts, finishReason?) => ({ candidates: [{ content: { role: "model", parts }, finishReason }] });

export const SAID = ['Let me "look"', " é😀\n"];
export const SIGNATURE = "c2ln+/".repeat(300);
const INPUTS = ['{"url":"http://a.test/1"}', '{"url":"http://a.test/2"}'];
const halves = (text) => [text.slice(0, 9), text.slice(9)];
const TEXT = SAID.join("");
const name = "http_request";
const signed = { google: { thought_signature: SIGNATURE } };
const ITEMS = [
  { id: "rs_1", type: "reasoning", summary: [], encrypted_content: SIGNATURE },
  { id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text: TEXT, annotations: [] }] },
  ...INPUTS.map((it, at) => ({ id: `fc_${at}`, type: "function_call", call_id: `c${at}`, name, arguments: it })),
];
const GEMINI_CALLS = INPUTS.map((it, at) => ({
  functionCall: { id: `c${at}`, name, args: JSON.parse(it) },
  ...(!at && { thoughtSignature: SIGNATURE }),
}));

/** Each says `SAID` and makes two calls. `results` reads their answers, as id and result, out of the messages that follow. */
export const APIS = [
  {
    provider: openai,
    list: "messages",
    stream: `${data(
      chatDelta({ role: "assistant", content: "", refusal: null }),
      chatDelta({ reasoning_content: "Hm, ", reasoning_details: [{ type: "reasoning.encrypted", data: "a" }] }),
      chatDelta({ reasoning_content: "so.", content: null }),
      ...SAID.map((content) => chatDelta({ content })),
      chatDelta({ tool_calls: [{ index: 0, id: "c0", type: "function", function: { name }, extra_content: signed }] }),
      chatDelta({ tool_calls: [{ index: 1, id: "c1", type: "function", function: { name, arguments: "" } }] }),
      ...[0, 1].flatMap((half) =>
        INPUTS.map((it, index) => chatDelta({ tool_calls: [{ index, function: { arguments: halves(it)[half] } }] })),
      ),
      chatDelta({}, "tool_calls"),
      { choices: [], usage: { total_tokens: 9 } },
    )}data: [DONE]\n\n`,
    stopReason: "tool_calls",
    messages: [
      {
        role: "assistant",
        content: TEXT,
        reasoning_content: "Hm, so.",
        reasoning_details: [{ type: "reasoning.encrypted", data: "a" }],
        tool_calls: INPUTS.map((it, at) => ({
          id: `c${at}`,
          type: "function",
          function: { name, arguments: it },
          ...(!at && { extra_content: signed }),
        })),
      },
    ],
    results: (rest) => rest.map((it) => [it.role === "tool" && it.tool_call_id, JSON.parse(it.content)]),
  },
  {
    provider: openaiResponses,
    list: "input",
    stream: named(
      { type: "response.created", response: { id: "resp_1", error: null, output: [] } },
      { type: "response.reasoning_summary_text.delta", delta: "Hm" },
      { type: "response.output_item.done", output_index: 0, item: ITEMS[0] },
      { type: "response.output_item.added", output_index: 1, item: { ...ITEMS[1], content: [] } },
      ...SAID.map((delta) => ({ type: "response.output_text.delta", output_index: 1, delta })),
      { type: "response.output_text.done", text: TEXT },
      { type: "response.function_call_arguments.delta", delta: INPUTS[0] },
      ...ITEMS.slice(1).map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: "resp_1", error: null, output: ITEMS } },
    ),
    stopReason: "completed",
    messages: ITEMS,
    results: (rest) => rest.map((it) => [it.type === "function_call_output" && it.call_id, JSON.parse(it.output)]),
  },
  {
    provider: anthropic,
    list: "messages",
    stream: message(
      "tool_use",
      ...block(
        0,
        { type: "thinking", thinking: "", signature: "" },
        { type: "thinking_delta", thinking: "Hm, " },
        { type: "thinking_delta", thinking: "so." },
        { type: "signature_delta", signature: SIGNATURE },
      ),
      ...block(1, { type: "redacted_thinking", data: "abc" }),
      ...block(2, { type: "text", text: "" }),
      ...block(
        3,
        { type: "text", text: "", citations: null },
        { type: "citations_delta", citation: { cited_text: "x" } },
        ...SAID.map((text) => ({ type: "text_delta", text })),
      ),
      ...INPUTS.flatMap((it, at) =>
        block(
          4 + at,
          { type: "tool_use", id: `c${at}`, name, input: {}, caller: { type: "direct" } },
          ...["", ...halves(it)].map((partial_json) => ({ type: "input_json_delta", partial_json })),
        ),
      ),
    ),
    stopReason: "tool_use",
    messages: [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm, so.", signature: SIGNATURE },
          { type: "redacted_thinking", data: "abc" },
          { type: "text", text: TEXT, citations: [{ cited_text: "x" }] },
          ...INPUTS.map((it, at) => ({
            type: "tool_use",
            id: `c${at}`,
            name,
            input: JSON.parse(it),
            caller: { type: "direct" },
          })),
        ],
      },
    ],
    results: ([{ role, content }]) => content.map((it) => [role === "user" && it.tool_use_id, JSON.parse(it.content)]),
  },
  {
    provider: gemini,
    list: "contents",
    stream: data(
      parts([{ text: "Hm, so.", thought: true }]),
      ...SAID.map((text) => parts([{ text }])),
      parts(GEMINI_CALLS),
      parts([{ text: "" }, { text: "", thoughtSignature: "last" }], "STOP"),
    ).replaceAll("\n\n", "\r\n\r\n"),
    stopReason: "STOP",
    messages: [
      {
        role: "model",
        parts: [
          { text: "Hm, so.", thought: true },
          { text: TEXT },
          ...GEMINI_CALLS,
          { text: "", thoughtSignature: "last" },
        ],
      },
    ],
    results: ([{ role, parts }]) =>
      parts.map(({ functionResponse: it }) => [role === "user" && it.id, it.response.output ?? it.response.error]),
  },
];
