import { invalidInput } from "../base/failure";
import { PINS_KEY, ROOTS_KEY } from "../net/tls/trust";
import { describePolicy } from "../notice/describe";
import type { Layer } from "../policy/layer";
import { checkList, MAX_LIST_CHARS, parseList, splitList } from "../policy/list";
import type { Phase } from "../policy/phases";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY } from "../policy/stored";
import type { Porthole } from "../porthole";
import { withEntries, withoutEntries } from "./list-edits";
import { testStorage } from "./storage-test";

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

/** Which of `set`, `add` and `remove` a list's command was given, if any. */
function listAction(request: Record<string, unknown>): string | undefined {
  const [action, other] = Object.keys(request);
  if (action === undefined) return undefined;
  const text = request[action];
  const isKnown = action === "set" || action === "add" || action === "remove";
  if (!isKnown || other !== undefined || typeof text !== "string") {
    throw invalidInput('This command takes one of "set", "add" and "remove", as text.', "Send none to see the list.");
  }
  if (action === "set" || (text.length <= MAX_LIST_CHARS && splitList(text).length)) return action;
  throw invalidInput(`"${action}" takes a host, in up to ${MAX_LIST_CHARS} characters.`, "For example a.com.");
}

/** Shows a stored list, after any change that is asked for. `name` is what messages call it. */
function listCommand({ ports, policy }: Porthole, key: string, name: string): Command {
  const ipv6 = key === BLOCKLIST_KEY || policy.ipv6;
  const read = (): string => ports.settings.get(policy.namespace, key) ?? "";
  return (request) => {
    const action = listAction(request);
    if (action) {
      let text = request[action] as string;
      if (action === "add") text = withEntries(read(), text);
      text = action === "remove" ? withoutEntries(read(), text, name) : checkList(text, ipv6);
      policy.store(key, text);
    }
    const list = read();
    const { problems } = parseList(list, ipv6, () => false);
    return { list, used: list.length, limit: MAX_LIST_CHARS, problems };
  };
}

/** Shows a setting that is no secret, as it is stored. */
function show({ ports, namespace }: Porthole, key: string, request: Record<string, unknown>): object {
  argument(request);
  return { text: ports.settings.get(namespace, key) ?? "" };
}

/** The commands that every console has. */
export function builtInCommands(porthole: Porthole, layer?: Layer): Record<string, Command> {
  const { policy, registry, audit } = porthole;
  return {
    allowlist: listCommand(porthole, ALLOWLIST_KEY, "the allowlist"),
    app_hosts: listCommand(porthole, APP_HOSTS_KEY, "the app's own hosts"),
    blocklist: listCommand(porthole, BLOCKLIST_KEY, "the blocklist"),
    pins: (request) => show(porthole, PINS_KEY, request),
    roots: (request) => show(porthole, ROOTS_KEY, request),
    test_storage(request) {
      argument(request);
      return testStorage(porthole.ports);
    },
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
