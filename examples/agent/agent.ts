// An agent on any OpenAI-compatible endpoint. The same file runs on a chip (main.ts) and on Node (node.ts).
import { type CallContext, Failure, type Porthole } from "porthole/index";
import { policyNotice, withNotice } from "porthole/notice/notice";
import { openai, postJson } from "porthole/providers/index";
import { encodeUtf8 } from "porthole/text/utf8";

export interface AgentOptions {
  /** The chat completions URL. Its host has to be on the allowlist. */
  readonly endpoint: string;
  readonly model: string;
  /** For the model's tool calls. */
  readonly context?: CallContext;
}

interface AssistantMessage {
  readonly content?: string | null;
  readonly tool_calls?: object[] | null;
}

/** The API key is a credential stored with `app=agent`. Only a call with this context is signed with it. */
const OWN_CALL: CallContext & { credential: string } = Object.freeze({ credential: "agent" });
const MAX_TURNS = 6;
const MAX_CALLS_A_TURN = 3;
/** Heap that results leave alone on a chip, for the next https connection. They get half of the rest. */
const HTTPS_BYTES = 26 * 1024;
const MIN_RESULTS_BYTES = 2048;
const FORGOTTEN = "This result was dropped to save memory.";
const INSTRUCTIONS = "You run on a small device. Use the tools when you need the network, and answer briefly.";

/** Keeps the newest results that fit in `budget`. The others' messages stay, since each call needs its answer. */
function forgetOldResults(results: { content: string }[], budget: number): void {
  for (let index = results.length - 1; index >= 0; index--) {
    budget -= encodeUtf8(results[index].content).length;
    if (budget < 0) results[index].content = FORGOTTEN;
  }
}

/** Gives the model's answer to `prompt`. Rejects with a `Failure`. */
export async function runAgent(porthole: Porthole, prompt: string, options: AgentOptions): Promise<string> {
  // An async function runs on its caller's stack until its first wait, and a chip's stack is small.
  await undefined;
  const { endpoint: url, model } = options;
  const budget = Math.max(MIN_RESULTS_BYTES, (porthole.ports.bodyCeiling() - HTTPS_BYTES) / 2);
  const context = { maxBodyBytes: Math.ceil(budget / (MAX_CALLS_A_TURN + 1)), ...options.context };
  const results: { content: string }[] = [];
  const tools = openai.tools(porthole);
  const messages: object[] = [
    { role: "system", content: withNotice(INSTRUCTIONS, policyNotice(porthole, context.layer)) },
    { role: "user", content: prompt },
  ];

  async function ask(mayCallTools: boolean): Promise<AssistantMessage> {
    const json = { model, messages, tools, tool_choice: mayCallTools ? "auto" : "none" };
    const reply = (await postJson(porthole, { url, json }, OWN_CALL)) as { choices?: { message?: object }[] } | null;
    const message = reply?.choices?.[0]?.message;
    if (!message) throw new Failure("RequestFailed", "The endpoint's reply holds no message.", "Check its URL.");
    return message;
  }

  for (let turn = 1; ; turn++) {
    const { content, tool_calls } = await ask(turn < MAX_TURNS);
    const calls = Array.isArray(tool_calls) ? tool_calls.slice(0, MAX_CALLS_A_TURN) : [];
    if (calls.length === 0) return content ?? "";
    if (turn === MAX_TURNS) throw new Failure("RequestFailed", `No answer came in ${turn} turns.`, "Ask for less.");
    messages.push({ role: "assistant", content, tool_calls: calls });
    // One at a time, so that each result is sized to the heap that the others left.
    for (const call of calls) {
      const result = await openai.answer(porthole, call, context);
      messages.push(result);
      results.push(result);
      forgetOldResults(results, budget);
    }
  }
}
