// The replies of a stand-in for a chat completions endpoint. No model is involved: each is written in the test.
import { chunk, concatAll } from "./bytes";

export const KEY = "sk-scripted-0123456789";

/** An assistant message that calls `http_request` once for each input. Text is sent as it is. */
export function calling(...inputs) {
  return callingTool("http_request", ...inputs);
}

export function callingTool(name, ...inputs) {
  const tool_calls = inputs.map((input, index) => ({
    id: `call_${index}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  return { role: "assistant", content: null, tool_calls };
}

/** An assistant message as a stream, with its text and each call's input in pieces. */
export function streamed({ content, tool_calls = [] }) {
  const pieces = (text) => text?.match(/[^]{1,200}/g) ?? [];
  const deltas = [
    ...(content?.split(/(?= )/) ?? []).map((content) => ({ content })),
    ...tool_calls.flatMap(({ function: { name, arguments: input }, ...call }, index) => [
      { tool_calls: [{ index, ...call, function: { name, arguments: "" } }] },
      ...pieces(input).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const last = { delta: {}, finish_reason: tool_calls.length ? "tool_calls" : "stop" };
  const events = [...deltas.map((delta) => ({ delta })), last].map((it) =>
    JSON.stringify({ choices: [{ index: 0, ...it }] }),
  );
  const head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
  return concatAll([head, ...[...events, "[DONE]"].map((it) => chunk(`data: ${it}\n\n`)), chunk("")]);
}
