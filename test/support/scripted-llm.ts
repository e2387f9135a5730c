// A stand-in for a chat completions endpoint. No model is involved: each reply is written in the test.
import * as assert from "uvu/assert";
import { chunk, concatAll, reply, textOf } from "./bytes";
import { loopbackServer } from "./loopback";

export const KEY = "sk-scripted-0123456789";
export const CREDENTIAL = `host=127.0.0.1 http=yes app=agent secret=${KEY}`;
const PATH = "/v1/chat/completions";
const JSON_TYPE = { "Content-Type": "application/json" };
const TEXT_TYPE = { "Content-Type": "text/plain" };

const PAGES = {
  "/weather": () => reply('{"celsius":21}', JSON_TYPE),
  "/long": () => reply("twelve bytes".repeat(6000), TEXT_TYPE),
  "/quotes": () => reply('"\\'.repeat(35_000), TEXT_TYPE),
  "/controls": () => reply("\x01".repeat(70_000), TEXT_TYPE),
  "/values": () => reply(JSON.stringify(Array(9000).fill(["\\"])), JSON_TYPE),
};

/** An assistant message that calls `http_request` once for each input. Text is sent as it is. */
export function calling(...inputs) {
  const tool_calls = inputs.map((input, index) => ({
    id: `call_${index}`,
    type: "function",
    function: { name: "http_request", arguments: typeof input === "string" ? input : JSON.stringify(input) },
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

/** `script(turn, url)` gives the assistant's message, or a whole HTTP reply. */
export async function scriptedLlm(tls?) {
  const server = await loopbackServer(({ target: path, headers, body }) => {
    if (path !== PATH) return PAGES[path]();
    if (headers.authorization !== `Bearer ${KEY}`) return reply('{"error":"no key"}', JSON_TYPE, 401);
    const message = llm.script(llm.turns.push(JSON.parse(textOf(body))), server.url);
    return message instanceof Uint8Array ? message : streamed(message);
  }, tls);
  const llm = {
    ...server,
    endpoint: server.url(PATH),
    script: undefined,
    /** The requests that came with the key. */
    turns: [],
    /** The tool results that the last of them still holds. */
    results: () =>
      llm.turns
        .at(-1)
        .messages.flatMap((it) => (it.role === "tool" && it.content[0] === "{" ? JSON.parse(it.content) : [])),
  };
  return llm;
}

/** Reads a page, tries a refused host and the agent's own endpoint, slips, reads two long pages, and answers. */
export function errand(turn, url) {
  return [
    calling({ url: url("/weather") }, { url: "http://evil.test/" }, { url: url(PATH), method: "POST", body: {} }),
    calling('{"url": ', { url: url("/long") }, { url: url("/long"), offset: 12 }),
    { role: "assistant", content: "It is 21 degrees." },
  ][turn - 1];
}

export function assertErrandRan(llm) {
  const [weather, refused, own, malformed, ...pages] = llm.results();
  const [system, user] = llm.turns[0].messages;
  assert.match(system.content, "Network policy: only these are reachable: 127.0.0.1.");
  assert.is(user.role, "user");
  assert.is(llm.turns[0].tools[0].function.name, "http_request");
  assert.equal(
    [llm.turns.length, weather.body, refused.code, own.status, malformed.code],
    [3, '{"celsius":21}', "DomainNotAllowed", 401, "InvalidInput"],
  );
  assert.equal(
    pages.map((page) => page.next_offset - page.body.length),
    [0, 12],
  );
  assert.is(llm.requests.filter((it) => JSON.stringify(it.headers).includes(KEY)).length, 3);
  assert.not.match(JSON.stringify(llm.turns), KEY);
}
