// Runs each input through `execute`, puts the result in a request as an app would, and traces its outline.
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { Porthole, registerHttpRequestGroup } from "porthole/index";
import { createPorts } from "porthole/moddable/host";
import { plainTools } from "porthole/providers/index";

function report(name, text) {
  const request = JSON.stringify({ content: text });
  const { code, error, truncated } = JSON.parse(text);
  trace(`=${JSON.stringify({ name, code, error, truncated, sent: request.length })}\n`);
}

export default async function main() {
  const porthole = new Porthole({ ports: createPorts() });
  registerHttpRequestGroup(porthole);
  registerWebFetchGroup(porthole);
  const [request, fetch] = plainTools(porthole);
  const origin = porthole.ports.settings.get("test", "origin");
  const greedy = (path, more) => ({ url: origin + path, max_body_bytes: 65535, ...more });

  for (const name of ["long", "quotes", "controls"]) report(name, await request.execute(greedy(name)));
  report("page", await fetch.execute(greedy("quotes", { mode: "raw" })));
  report("values", await fetch.execute(greedy("values", { jq: "." })));
  report("long text", await request.execute("x".repeat(36_000)));
  report("long value", await request.execute({ url: origin, body: "\x01".repeat(20_000) }));
  report("deep", await request.execute({ url: origin, body: Array.from("x".repeat(100)).reduce((inner) => [inner]) }));
  trace("done\n");
}
