// The example's agent with every optional part in use. It takes its orders from a stream that stays open, and posts how
// each went. An order is the URL of a model to talk to, or `fetch together`.
import { runAgent } from "agent";
import { useAuditLog } from "porthole/audit/log";
import { useCredentials } from "porthole/credentials/credentials";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { Porthole, registerHttpRequestGroup, serverSentEvents } from "porthole/index";
import { useLimits } from "porthole/limits/limits";
import { createPorts } from "porthole/moddable/host";
import Time from "time";

const ORDERS = "http://orders.example.test/";

function converse(porthole, context, endpoint) {
  let length = 0;
  const onText = (text) => void (length += text.length);
  return runAgent(porthole, "Go on.", { endpoint, model: "local", context, onText }).then(() => length);
}

/** As an app does that starts all of a reply's calls at once. */
function fetchTogether(porthole, context) {
  const fetchPage = (_, at) =>
    porthole.registry
      .call("web_fetch", `{"url":"http://www.example.test/page/${at}","max_body_bytes":500}`, context)
      .then((result) => result.code ?? result.status);
  return Promise.all(Array.from({ length: 8 }, fetchPage));
}

export default async function main() {
  const porthole = new Porthole({ ports: createPorts() });
  registerHttpRequestGroup(porthole);
  registerWebFetchGroup(porthole);
  useCredentials(porthole);
  useLimits(porthole);
  useAuditLog(porthole);
  const context = { layer: porthole.policy.device.child("agent", { allowed: ["www.example.test"] }) };
  const orders = await porthole.fetch(ORDERS, { idleTimeoutMs: 600_000 });
  // The SDK's SNTP calls lwIP from XS's task, which the rig refuses.
  Time.set(Number(orders.headers.get("x-seconds")));
  for await (const { data } of serverSentEvents(orders)) {
    const json = await (data === "fetch together" ? fetchTogether : converse)(porthole, context, data).catch(String);
    (await porthole.fetch(ORDERS, { method: "POST", body: { json } })).close();
  }
}
