// Uses each part of the interface for apps, and traces what came of it.
import { registerNetworkGroup } from "porthole/groups/cap_network";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { defineTool, Porthole, registerHttpRequestGroup, serverSentEvents } from "porthole/index";
import { Heap } from "porthole/moddable/heap";
import { createPorts } from "porthole/moddable/host";
import { anthropic, gemini, History, openai, openaiResponses, postJson } from "porthole/providers/index";

const row = (items) => ({ type: "array", items });
const RECORD = defineTool({
  name: "record",
  description: "Store a page, and send it back.",
  input: { type: "object", properties: { url: { type: "string" }, deep: row(row(row({ type: "integer" }))) } },
  writes: true,
  async run({ url, deep }, { fetch, files }) {
    const size = await files.write("recording", (await fetch(`${url}large`)).body);
    const response = await fetch(`${url}count`, { method: "PUT", body: { file: "recording" } });
    return { size, deep, sent: await response.json() };
  },
});

function* pieces() {
  for (let count = 0; count < 200; count++) yield new Uint8Array(1000);
}
Object.freeze(pieces.prototype);

const JOBS = Object.freeze({
  memory: ({ budget }) => ({ budget: budget.size, isHeapSmall: Heap.freeBytes() < 32768 }),
  tool: ({ registry }, url) => registry.call("record", { url, deep: [[[1]]] }),
  upload: async (porthole, url) => (await porthole.fetch(`${url}count`, { method: "POST", body: pieces() })).json(),
  async events(porthole, url) {
    let [count, beside] = [0];
    for await (const { id } of serverSentEvents(await porthole.fetch(`${url}events`))) {
      if (id === "0") beside = await porthole.registry.call("http_request", { url: `${url}count` });
      if (Number(id) === count) count++;
    }
    return { count, status: beside.error ?? beside.status };
  },
  async replies(porthole, url) {
    const sent = [];
    for (const provider of [openai, openaiResponses, anthropic, gemini]) {
      const history = new History(porthole, provider, { maxBytes: 500 });
      history.begin("Hello", { id: "1" });
      await history.add(await provider.read(await porthole.fetch(`${url}reply/${sent.length}`)));
      sent.push(await (await porthole.fetch(`${url}history`, { method: "POST", body: history.request({}) })).json());
      history.resume();
      history.commit();
    }
    return sent;
  },
  async echoes(porthole, url) {
    const json = { model: "m", input: "Hello", tools: openaiResponses.tools(porthole) };
    let count = 0;
    while (count < 20 && (await postJson(porthole, { url: `${url}responses`, json })).output[0].type) count++;
    return count;
  },
});

export default async function main() {
  const porthole = new Porthole({ ports: createPorts() });
  registerHttpRequestGroup(porthole);
  registerNetworkGroup(porthole);
  registerWebFetchGroup(porthole);
  porthole.addTool(RECORD);
  const url = porthole.ports.settings.get("test", "origin");
  for (const name in JOBS) {
    const result = await Promise.resolve(JOBS[name](porthole, url)).catch((error) => error.message);
    trace(`=${JSON.stringify([name, result])}\n`);
  }
  trace(`=["held", ${porthole.budget.used}]\ndone\n`);
}
