import { invalidInput } from "../base/failure";
import { deepFreeze } from "../base/freeze";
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

/** These are handed what they act on, so that their table stays in a chip's flash. A closure takes ten slots of its heap. */
export type CommandTable<T> = Record<string, (request: Record<string, unknown>, subject: T, name: string) => unknown>;

interface Subject {
  readonly porthole: Porthole;
  readonly layer?: Layer;
}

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

/** Each list's key, and what messages call it. */
const LISTS = deepFreeze<Record<string, { key: string; title: string }>>({
  allowlist: { key: ALLOWLIST_KEY, title: "the allowlist" },
  app_hosts: { key: APP_HOSTS_KEY, title: "the app's own hosts" },
  blocklist: { key: BLOCKLIST_KEY, title: "the blocklist" },
});

function storedText({ ports, namespace }: Porthole, key: string): string {
  return ports.settings.get(namespace, key) ?? "";
}

/** Shows a stored list, after any change that is asked for. */
function listCommand(request: Record<string, unknown>, { porthole }: Subject, name: string): object {
  const { key, title } = LISTS[name];
  const ipv6 = key === BLOCKLIST_KEY || porthole.policy.ipv6;
  const action = listAction(request);
  if (action) {
    let text = request[action] as string;
    if (action === "add") text = withEntries(storedText(porthole, key), text);
    text = action === "remove" ? withoutEntries(storedText(porthole, key), text, title) : checkList(text, ipv6);
    porthole.policy.store(key, text);
  }
  const list = storedText(porthole, key);
  const { problems } = parseList(list, ipv6, () => false);
  return { list, used: list.length, limit: MAX_LIST_CHARS, problems };
}

/** Shows a setting that is no secret, as it is stored. */
function show(porthole: Porthole, key: string, request: Record<string, unknown>): object {
  argument(request);
  return { text: storedText(porthole, key) };
}

/** The commands that every console has. */
export const BUILT_IN_COMMANDS = Object.freeze<CommandTable<Subject>>({
  allowlist: listCommand,
  app_hosts: listCommand,
  blocklist: listCommand,
  pins: (request, { porthole }) => show(porthole, PINS_KEY, request),
  roots: (request, { porthole }) => show(porthole, ROOTS_KEY, request),
  test_storage(request, { porthole }) {
    argument(request);
    return testStorage(porthole.ports);
  },
  policy({ address, caller = "model", ...request }, { porthole: { policy }, layer }) {
    const target = argument(request, "check");
    if (caller !== "model" && caller !== "app") throw invalidInput('"caller" is "model" or "app".', "Send one.");
    if (target === undefined) return describePolicy(policy, layer);
    // The console's layer is for tool calls, and does not hold the app's own requests.
    return policy.check(target, caller === "app" ? undefined : layer, address as string, caller);
  },
  phase(request, { porthole: { policy } }) {
    const phase = argument(request, "set");
    if (phase !== undefined) policy.phases.set(phase as Phase);
    return { phase: policy.phases.current };
  },
  audit(request, { porthole }) {
    argument(request);
    return { entries: porthole.audit.entries() };
  },
  tools(request, { porthole }) {
    argument(request);
    return { tools: porthole.registry.tools() };
  },
});
