import { Budget } from "./base/memory/budget";
import type { Closable, Ports } from "./base/ports";
import { Audit } from "./call/audit";
import { Oversight, type OversightOptions } from "./call/oversight";
import { Registry } from "./call/registry";
import type { Tool } from "./call/tool";
import { Wear } from "./files/wear";
import { fetchForApp, type FetchInit } from "./net/fetch/fetch";
import type { FetchResponse } from "./net/fetch/response";
import { Gate } from "./net/gate";
import { Client } from "./net/http/client";
import { Policy } from "./policy/policy";
import { DEFAULT_NAMESPACE } from "./policy/stored";

export interface PortholeOptions extends OversightOptions {
  readonly ports: Ports;
  /** The NVS namespace of the lists; `app` unless given. */
  readonly namespace?: string;
}

/** One device's tools, policy and way to the network. It has no tools until a group is registered. */
export class Porthole {
  readonly ports: Ports;
  /** Where in NVS the owner's settings are. */
  readonly namespace: string;
  readonly registry: Registry;
  readonly policy: Policy;
  readonly audit: Audit;
  /** The memory for inputs, bodies, results and connections. */
  readonly budget: Budget;
  /** @internal */
  readonly oversight: Oversight;
  /** @internal */
  readonly client: Client;
  /** @internal */
  readonly wear: Wear;
  /** @internal The console commands of the parts in use, which a device gives its owner. */
  readonly commands: Record<string, (request: Record<string, unknown>) => unknown> = {};
  private readonly parts: Closable[] = [];
  /** Set from `close` until no call is left. */
  private closing?: Promise<void>;
  private onClosed?: () => void;

  constructor(options: PortholeOptions) {
    const { ports, namespace = DEFAULT_NAMESPACE } = options;
    this.ports = ports;
    this.namespace = namespace;
    this.budget = new Budget(ports.memory);
    this.wear = new Wear(ports, namespace);
    this.policy = new Policy(ports.settings, namespace, ports.limits.ipv6, () => this.reviewCalls());
    this.audit = new Audit(ports);
    const oversight = (this.oversight = new Oversight(ports, this.policy, this.audit, options));
    this.client = new Client(ports, new Gate(ports, this.policy, this.budget, oversight), oversight);
    this.registry = new Registry({
      ports,
      budget: this.budget,
      oversight,
      host: this,
      onUrl: (call, url) => {
        const screen = (): void => this.client.authenticator?.redact(call, url);
        return this.client.awaitRoomForSecrets(call)?.then(screen) ?? screen();
      },
      onIdle: () => this.closing && void this.close(),
    });
  }

  /** Adds a tool from `defineTool`, as a group of the tool's name. Throws if that name is taken. */
  addTool(tool: Tool): void {
    this.registry.add(tool.name, [tool]);
  }

  /**
   * The app's own request, through the same gate and credentials as a tool's. Resolves once the head of the final
   * response has come, whatever its status, and rejects with a `Failure`.
   */
  fetch(url: string, init: FetchInit = {}): Promise<FetchResponse> {
    return fetchForApp(this, url, init);
  }

  /** Stores the allowlist in NVS. Throws, and keeps the old one, if it is too long or has a bad entry. */
  setAllowlist(text: string): void {
    this.policy.setAllowlist(text);
  }

  /**
   * Cancels every call, closes the idle connection, and stores the audit and the counts of limits. Later calls work as before.
   * Resolves once no call is left. Wait for that before an exit or a sleep: a token renewal that has been sent goes on.
   */
  close(): Promise<void> {
    this.registry.cancel();
    this.client.gate.pool.close();
    for (const part of this.parts) part.close();
    // Cancelled calls end in a later job, and have to be stored too.
    if (this.registry.calls.length) return (this.closing ??= new Promise((resolve) => (this.onClosed = resolve)));
    this.onClosed?.();
    this.closing = this.onClosed = undefined;
    return Promise.resolve();
  }

  /** @internal For an optional part that has something to store. */
  closeWith<Part extends Closable>(part: Part): Part {
    this.parts.push(part);
    return part;
  }

  private reviewCalls(): void {
    const { pool, admissions } = this.client.gate;
    pool.close();
    for (const call of this.registry.calls) admissions.get(call)?.review();
  }
}
