// The app that the virtual device runs. Like `modules/`, it is the same code on every engine.
import { useAuditLog } from "../modules/audit/log";
import type { Ports, Settings } from "../modules/base/ports";
import { Console, type ConsoleOptions } from "../modules/console/console";
import { useCredentials } from "../modules/credentials/credentials";
import { registerFilesGroup } from "../modules/groups/cap_files";
import { registerHttpRequestGroup } from "../modules/groups/cap_http_request";
import { registerNetworkGroup } from "../modules/groups/cap_network";
import { registerWebFetchGroup } from "../modules/groups/cap_web_fetch";
import { limitsCommand, useLimits } from "../modules/limits/limits";
import type { Layer, LayerSpec } from "../modules/policy/layer";
import type { Phase, PhaseSpec } from "../modules/policy/phases";
import type { Policy } from "../modules/policy/policy";
import { readEntries, readObject } from "../modules/policy/spec";
import { ALLOWLIST_KEY, APP_HOSTS_KEY } from "../modules/policy/stored";
import { Porthole } from "../modules/porthole";
import { closePorthole } from "./close";
import { type Faults, POWER_CUT, withFaults } from "./faults/faults";
import { type FixedAnswer, withFixedAnswers } from "./fixed-answers";

export interface PolicyFile extends PhaseSpec {
  /** Outermost first. Calls are held to the last. */
  readonly layers?: readonly LayerSpec[];
  readonly phase?: Phase;
}

/** Plain data, so that it can be sent to another engine as JSON. */
export interface AppConfig {
  readonly namespace?: string;
  /** Stands in for the stored allowlist, which is left as it is. */
  readonly allow?: string;
  /** The same for the app's hosts, which here are the token endpoints. */
  readonly appHosts?: string;
  readonly policy?: PolicyFile;
  readonly faults?: Faults;
  readonly resolve?: readonly FixedAnswer[];
  /** Tells this run from others on the same virtual device. */
  readonly instance?: string;
}

export interface App {
  readonly porthole: Porthole;
  readonly console: Console;
  /** As `closePorthole`, and the calls that wait in the console end too. */
  stop(onRenewing: () => void): Promise<void>;
}

function withListInMemory(stored: Settings, listKey: string): Settings {
  let list: string | undefined;
  return {
    get: (namespace, key) => (key === listKey ? list : stored.get(namespace, key)),
    set: (namespace, key, value) => (key === listKey ? void (list = value) : stored.set(namespace, key, value)),
    remove: (namespace, key) => (key === listKey ? (list = undefined) : stored.remove(namespace, key)),
  };
}

/** Gives the innermost layer. Throws `InvalidPolicy`. */
function applyPolicyFile(policy: Policy, file: unknown): Layer {
  const keys = ["layers", "override", "task", "recipe", "phase"];
  const { layers, phase, ...phases } = readObject(file, "The policy file", keys);
  policy.phases.configure(phases);
  policy.phases.set((phase ?? policy.phases.current) as Phase);
  return readEntries(layers ?? [], "layers").reduce<Layer>(
    (parent, spec, index) => parent.child(`#${index + 1}`, spec as LayerSpec),
    policy.device,
  );
}

/** Throws `InvalidPolicy` for a `config` that this host cannot hold to. */
export function createApp(
  ports: Ports,
  config: AppConfig,
  options: Pick<ConsoleOptions, "write" | "commands" | "callsAtOnce">,
): App {
  const { namespace, allow, appHosts, faults, instance } = config;
  ports = withFixedAnswers(ports, config.resolve);
  if (faults) ports = withFaults(ports, faults, () => void options.write(POWER_CUT));
  let { settings } = ports;
  if (allow !== undefined) settings = withListInMemory(settings, ALLOWLIST_KEY);
  if (appHosts !== undefined) settings = withListInMemory(settings, APP_HOSTS_KEY);
  const porthole = new Porthole({ ports: { ...ports, settings, instance, hasDisk: true }, namespace });
  if (allow !== undefined) porthole.setAllowlist(allow);
  if (appHosts !== undefined) porthole.policy.setAppHosts(appHosts);
  const limits = useLimits(porthole);
  const layer = applyPolicyFile(porthole.policy, config.policy ?? {});
  registerHttpRequestGroup(porthole);
  registerNetworkGroup(porthole);
  registerWebFetchGroup(porthole);
  registerFilesGroup(porthole);
  useCredentials(porthole);
  useAuditLog(porthole);
  const commands = { ...porthole.commands, limits: limitsCommand(limits, layer), ...options.commands };
  const console = new Console({ ...options, commands, porthole, layer });
  function stop(onRenewing: () => void): Promise<void> {
    console.cancel();
    return closePorthole(porthole, onRenewing);
  }
  return { porthole, console, stop };
}
