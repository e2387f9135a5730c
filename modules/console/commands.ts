import { invalidInput } from "../base/failure";
import { describePolicy } from "../notice/describe";
import type { Layer } from "../policy/layer";
import { MAX_LIST_CHARS, parseList } from "../policy/list";
import type { Phase } from "../policy/phases";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY } from "../policy/stored";
import type { Porthole } from "../porthole";

/** An owner's command. It gets the request's other members, and throws a `Failure` to refuse. */
export type Command = (request: Record<string, unknown>) => unknown;

/** The one argument that a command may have. Any other is refused, so that a slip never passes for a change. */
function argument(request: Record<string, unknown>, name?: string): string | undefined {
  for (const key in request) {
    if (key === name && typeof request[key] === "string") continue;
    throw invalidInput(`This command takes ${name ? `only "${name}", as text` : "no arguments"}.`, "Send help.");
  }
  return request[name ?? ""] as string | undefined;
}

function listCommand({ ports, policy }: Porthole, key: string, store: (text: string) => void): Command {
  return (request) => {
    const text = argument(request, "set");
    if (text !== undefined) store(text);
    const list = ports.settings.get(policy.namespace, key) ?? "";
    const { problems } = parseList(list, key === BLOCKLIST_KEY || policy.ipv6);
    return { list, used: list.length, limit: MAX_LIST_CHARS, problems };
  };
}

/** The commands that every console has. */
export function builtInCommands(porthole: Porthole, layer?: Layer): Record<string, Command> {
  const { policy, registry, audit } = porthole;
  return {
    allowlist: listCommand(porthole, ALLOWLIST_KEY, (text) => policy.setAllowlist(text)),
    app_hosts: listCommand(porthole, APP_HOSTS_KEY, (text) => policy.setAppHosts(text)),
    blocklist: listCommand(porthole, BLOCKLIST_KEY, (text) => policy.setBlocklist(text)),
    policy({ address, caller = "model", ...request }) {
      const target = argument(request, "check");
      if (caller !== "model" && caller !== "app") throw invalidInput('"caller" is "model" or "app".', "Send one.");
      if (target === undefined) return describePolicy(policy, layer);
      // The console's layer is for tool calls, and does not hold the app's own requests.
      return policy.check(target, caller === "app" ? undefined : layer, address as string, caller);
    },
    phase(request) {
      const phase = argument(request, "set");
      if (phase !== undefined) policy.phases.set(phase as Phase);
      return { phase: policy.phases.current };
    },
    audit(request) {
      argument(request);
      return { entries: audit.entries() };
    },
    tools(request) {
      argument(request);
      return { tools: registry.tools() };
    },
  };
}
