// An agent on any OpenAI-compatible endpoint. The same file runs on a chip (main.ts) and on Node (node.ts).
import { type CallContext, Failure, type Porthole } from "porthole/index";
import { policyNotice, withNotice } from "porthole/notice/notice";
import { History, openai } from "porthole/providers/index";

export interface AgentOptions {
  /** The chat completions URL. Its host belongs in `http_app_hosts`, where the model's calls cannot reach it. */
  readonly endpoint: string;
  readonly model: string;
  /** Is given the model's words as they come. Without it, they are gathered in the heap for the result. */
  readonly onText?: (text: string) => unknown;
  /** For the model's tool calls. Its `signal` stops the agent's own requests too. */
  readonly context?: CallContext;
}

/** The API key is a credential stored with `app=agent`. The model's own calls cannot use it. */
const POST = Object.freeze({ method: "POST", credential: "agent", repeatable: true });
const MAX_STEPS = 6;
const MAX_TRIES = 4;
const MAX_WAIT_MS = 60_000;
const INSTRUCTIONS = "You run on a small device. Use the tools when you need the network, and answer briefly.";

/** Adds one turn to the conversation in flash. Rejects with a `Failure`, and then the turn is forgotten. */
export async function runAgent(porthole: Porthole, prompt: string, options: AgentOptions): Promise<string> {
  let answer = "";
  const { endpoint, model, context, onText = (text) => (answer += text) } = options;
  const history = new History(porthole, openai);
  const messages = [{ role: "system", content: withNotice(INSTRUCTIONS, policyNotice(porthole, context?.layer)) }];

  function ask(tool_choice: string, tries = 1): ReturnType<typeof openai.read> {
    answer = "";
    const body = history.request({ model, stream: true, messages, tools: openai.tools(porthole), tool_choice });
    return porthole
      .fetch(endpoint, { ...POST, body, signal: context?.signal })
      .then((response) => openai.read(response, onText))
      .catch(async (error: Failure) => {
        const waitMs = error.retry_after_ms ?? 500 * 2 ** tries;
        if (!error.retryable || tries === MAX_TRIES || waitMs > MAX_WAIT_MS) throw error;
        await new Promise<void>((resolve) => porthole.ports.startTimer(waitMs, resolve));
        return ask(tool_choice, tries + 1);
      });
  }

  history.begin(prompt);
  try {
    for (let step = 1; step <= MAX_STEPS; step++) {
      const reply = await ask(step < MAX_STEPS ? "auto" : "none");
      if (step === MAX_STEPS && reply.calls.length > 0) {
        reply.close();
        break;
      }
      await history.add(reply, context);
      if (reply.calls.length > 0) continue;
      history.commit();
      return answer;
    }
    throw new Failure("RequestFailed", `No answer came in ${MAX_STEPS} turns.`, "Ask for less.");
  } finally {
    history.abandon();
  }
}
