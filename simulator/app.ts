// The app that the virtual device runs. Like `modules/`, it is the same code on every engine.
import { useAuditLog } from "../modules/audit/log";
import type { Ports, Settings } from "../modules/base/ports";
import { notify } from "../modules/call/call";
import type { ConsoleOptions, Write } from "../modules/console/console";
import { useCredentials } from "../modules/credentials/credentials";
import { Device, type DeviceHost } from "../modules/device/device";
import { replaceAll, rollBack } from "../modules/fleet/journal";
import { registerFilesGroup } from "../modules/groups/cap_files";
import { registerHttpRequestGroup } from "../modules/groups/cap_http_request";
import { registerNetworkGroup } from "../modules/groups/cap_network";
import { registerWebFetchGroup } from "../modules/groups/cap_web_fetch";
import { limitsCommand, useLimits } from "../modules/limits/limits";
import type { Layer, LayerSpec } from "../modules/policy/layer";
import type { Phase, PhaseSpec } from "../modules/policy/phases";
import type { Policy } from "../modules/policy/policy";
import { readEntries, readObject } from "../modules/policy/spec";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, DEFAULT_NAMESPACE } from "../modules/policy/stored";
import type { Porthole } from "../modules/porthole";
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
  /** As `DeviceHost`'s; false unless given. */
  readonly staysOn?: boolean;
}

function withListInMemory(stored: Settings, listKey: string): Settings {
  let list: string | undefined;
  return {
    get: (namespace, key) => (key === listKey ? list : stored.get(namespace, key)),
    set: (namespace, key, value) => (key === listKey ? void (list = value) : stored.set(namespace, key, value)),
    remove: (namespace, key) => (key === listKey ? (list = undefined) : stored.remove(namespace, key)),
    raw: stored.raw,
    // A fleet's bundle is for the stored list, since its serial is stored too.
    replace: (namespace, changes) => replaceAll(stored, namespace, changes),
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

function virtualPorts(ports: Ports, config: AppConfig, write: Write): Ports {
  const { allow, appHosts, faults, instance } = config;
  ports = withFixedAnswers(ports, config.resolve);
  if (faults) ports = withFaults(ports, faults, () => void write(POWER_CUT));
  let { settings } = ports;
  // The device does this too, but would put an old list back in memory alone.
  if ((allow ?? appHosts) !== undefined) notify(rollBack, settings, config.namespace ?? DEFAULT_NAMESPACE);
  if (allow !== undefined) settings = withListInMemory(settings, ALLOWLIST_KEY);
  if (appHosts !== undefined) settings = withListInMemory(settings, APP_HOSTS_KEY);
  return { ...ports, settings, instance, hasDisk: true };
}

/** The firmware's parts, on a virtual device. */
export class App {
  private readonly ports: Ports;
  private device: Device;
  /** Input that came during a restart. A board would lose it. */
  private readonly held: Uint8Array[] = [];
  private isStopped = false;

  /** Throws `InvalidPolicy` for a `config` that this host cannot hold to. */
  constructor(
    ports: Ports,
    private readonly config: AppConfig,
    private readonly options: Pick<ConsoleOptions, "write" | "commands" | "callsAtOnce">,
  ) {
    this.ports = virtualPorts(ports, config, options.write);
    this.device = this.boot();
  }

  get porthole(): Porthole {
    return this.device.porthole;
  }

  /** Takes the console's input. */
  receive(bytes: Uint8Array): void {
    if (this.device.isRestarting) this.held.push(Uint8Array.from(bytes));
    else this.device.receive(bytes);
  }

  /** As `closePorthole`, and the calls that wait in the console end too. */
  stop(onRenewing: () => void): Promise<void> {
    this.isStopped = true;
    void this.device.halt();
    return closePorthole(this.porthole, onRenewing);
  }

  private boot(): Device {
    const { namespace, allow, appHosts, policy = {}, staysOn = false } = this.config;
    const { write, commands, callsAtOnce } = this.options;
    const host: DeviceHost = {
      ports: this.ports,
      staysOn,
      openConsole: () => write,
      consoleOptions(porthole) {
        if (allow !== undefined) porthole.setAllowlist(allow);
        if (appHosts !== undefined) porthole.policy.setAppHosts(appHosts);
        const layer = applyPolicyFile(porthole.policy, policy);
        const limits = limitsCommand(useLimits(porthole), layer);
        return { layer, callsAtOnce, ordersCallsWithoutId: false, commands: { limits, ...commands } };
      },
      restart: () => this.restart(),
    };
    const groups = [registerHttpRequestGroup, registerNetworkGroup, registerWebFetchGroup, registerFilesGroup];
    return new Device(host, { namespace, parts: [useLimits, ...groups, useCredentials, useAuditLog] });
  }

  private restart(): void {
    if (this.isStopped) return;
    this.device = this.boot();
    for (const bytes of this.held.splice(0)) this.receive(bytes);
  }
}
