import { registerHttpRequestGroup } from "porthole/groups/cap_http_request";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { createPorts } from "porthole/moddable/host";
import { Porthole } from "porthole/porthole";

/** The Moddable host, with the job's allowlist in memory: the simulator's files say nothing of what NVS costs. */
export function portsFor({ allowlist, addresses, roots }) {
  const settings = { get: (_namespace, key) => (key === "http_allowlist" ? allowlist : undefined) };
  return createPorts({ settings, addresses, roots });
}

export function deviceOn(ports, tool = "http_request") {
  const porthole = new Porthole({ ports });
  (tool === "web_fetch" ? registerWebFetchGroup : registerHttpRequestGroup)(porthole);
  return porthole;
}

/** A call that went wrong would be cheap, so it ends the job. */
export function checked(result, expected) {
  if (result.error) throw new Error(result.error);
  for (const key in expected) {
    const found = key === "bodyChars" ? result.body.length : result[key];
    if (found !== expected[key]) throw new Error(`${key} is ${found}, not ${expected[key]}`);
  }
  return result;
}
