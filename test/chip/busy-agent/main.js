// An agent with every optional part in use. It takes its orders from a stream that stays open, and posts how
// each went. An order is the URL of a model to talk to, or `fetch together`.
import { useAuditLog } from "porthole/audit/log";
import { useCredentials } from "porthole/credentials/credentials";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { Porthole, registerHttpRequestGroup, serverSentEvents } from "porthole/index";
import { useLimits } from "porthole/limits/limits";
import { createPorts } from "porthole/moddable/host";
import { policyNotice } from "porthole/notice/notice";
import { chooseModel, History } from "porthole/providers/index";
import Time from "time";

const ORDERS = "http://orders.example.test/";

async function converse(porthole, context, endpoint) {
  let length = 0;
  const model = chooseModel({ endpoint, model: "local" });
  const history = new History(porthole, model.provider);

  /** A function of its own, so that the request and the response are let go before the calls run. */
  function ask() {
    const body = history.request(model.request(porthole, { system: policyNotice(porthole, context.layer) }));
    return porthole
      .fetch(endpoint, { method: "POST", credential: "agent", body })
      .then((response) => model.provider.read(response, (text) => void (length += text.length)));
  }

  history.begin("Go on.");
  for (let isAnswered = false; !isAnswered;) {
    const reply = await ask();
    isAnswered = reply.calls.length === 0;
    await history.add(reply, context);
  }
  history.commit();
  return length;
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
