// `npm run agent -- --mock`: stand-ins on loopback for Telegram, a model and three sites, and a device that is set up for them.
import { createInterface } from "node:readline";
import type { NodeDeviceOptions } from "../../simulator/start-device";
import { agentWorld, CALENDAR_URL, HOSTS, LIGHT_URL, serveOnLoopback, turnOf } from "../../test/support/agent-world";
import { reply } from "../../test/support/bytes";
import { callingTool } from "../../test/support/scripted-llm";

const HELP = `Try "Read https://${HOSTS.pages}/", "What is in my calendar?" or "Turn on the light".`;
const PAGE = "<title>Tides</title><h1>Tides</h1><p>High water is at <b>14:05</b>.</p>";

/** The model is a few rules: it picks a call by a word of the prompt, and then repeats what the call gave. */
function script(request: { messages: unknown[] }): object {
  const { prompt, results } = turnOf(request);
  const [result] = results;
  if (result) return { content: result.error ?? `${result.status}: ${result.body}` };
  const url = /https?:\/\/\S+/.exec(prompt)?.[0];
  if (url) return callingTool("web_fetch", { url });
  if (/calendar/i.test(prompt)) return callingTool("web_fetch", { url: CALENDAR_URL, jq: ".items[].summary" });
  if (!/light/i.test(prompt)) return { content: `I am a stand-in, not a model. ${HELP}` };
  return callingTool("http_request", { url: LIGHT_URL, method: "POST", body: { entity_id: "light.kitchen" } });
}

export interface Mock {
  readonly where: NodeDeviceOptions;
  /** Makes the terminal the owner's Telegram chat. Resolves when its input has ended, and each line has had a reply. */
  chat(): Promise<void>;
}

export async function startMock(show: (text: string) => void): Promise<Mock> {
  const world = agentWorld({ script, page: () => reply(PAGE, { "Content-Type": "text/html" }) });
  const where = await serveOnLoopback(world);

  async function chat(): Promise<void> {
    console.error(`This is the owner's chat, on a stand-in for Telegram. ${HELP}`);
    for await (const line of createInterface({ input: process.stdin })) {
      if (!line.trim()) continue;
      await new Promise<void>((resolve) => {
        world.bot.onMessage = (text: string) => resolve(show(text));
        world.bot.write(line);
      });
    }
  }
  return { where, chat };
}
