import * as assert from "uvu/assert";
import { anthropic, gemini, openai, openaiResponses } from "../../../modules/providers/index";
import { concatAll, textOf } from "../../support/bytes";

/** The value of a request's body. */
export function bodyValue(body) {
  const [pieces, reader, block] = [[], body.open(), new Uint8Array(4096)];
  for (let count; (count = reader.read(block));) pieces.push(block.slice(0, count));
  reader.close();
  return JSON.parse(textOf(concatAll(pieces)));
}

export const messagesOf = (history, provider) => bodyValue(history.request({}))[provider.dialect.list];

const blocks = (message) => (Array.isArray(message.content) ? message.content : []);
const ofType = (items, type) => items.filter((it) => it.type === type);
const membersOf = (message, name) => message.parts.flatMap((it) => it[name] ?? []);

/** For each API: a message's calls as [id, input], and its results as [id, value]. */
const READERS = new Map<unknown, { calls; results }>([
  [
    openai,
    {
      calls: (it) => (it.tool_calls ?? []).map((call) => [call.id, JSON.parse(call.function.arguments)]),
      results: (it) => (it.role === "tool" ? [[it.tool_call_id, it.content]] : []),
    },
  ],
  [
    openaiResponses,
    {
      calls: (it) => ofType([it], "function_call").map((call) => [call.call_id, JSON.parse(call.arguments)]),
      results: (it) => ofType([it], "function_call_output").map((result) => [result.call_id, result.output]),
    },
  ],
  [
    anthropic,
    {
      calls: (it) => ofType(blocks(it), "tool_use").map((call) => [call.id, call.input]),
      results: (it) => ofType(blocks(it), "tool_result").map((result) => [result.tool_use_id, result.content]),
    },
  ],
  [
    gemini,
    {
      calls: (it) => membersOf(it, "functionCall").map((call) => [call.id ?? call.name, call.args]),
      results: (it) =>
        membersOf(it, "functionResponse").map(({ id, name, response }) => [
          id ?? name,
          response.output ?? response.error,
        ]),
    },
  ],
]);

/** Asserts that no message is empty, and that each call has an object and one result, in order. Gives the results as text. */
export function checkedResults(provider, messages) {
  const { calls, results } = READERS.get(provider);
  const [waiting, found] = [[], []];
  for (const message of messages) {
    const parts = message.parts ?? message.content;
    assert.ok(!Array.isArray(parts) || parts.length, "a message has parts");
    const answers = results(message);
    if (!answers.length && message.role) assert.equal(waiting, [], "results follow their calls");
    for (const [id, input] of calls(message)) {
      assert.ok(id && input.constructor === Object, "a call has an id and an object");
      assert.ok(provider === gemini || !waiting.includes(id), "ids differ");
      waiting.push(id);
    }
    for (const [id, value] of answers) {
      assert.is(id, waiting.shift());
      found.push(typeof value === "string" ? value : JSON.stringify(value));
    }
  }
  assert.equal(waiting, [], "every call has a result");
  return found;
}
