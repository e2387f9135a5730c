import { type FailureCode, invalidInput } from "./base/failure";
import { Budget } from "./base/memory/budget";
import type { Closable, Ports } from "./base/ports";
import { Audit } from "./call/audit";
import type { Call } from "./call/call";
import { type EventListener, Registry, type Tool } from "./call/registry";
import { StepwiseGate } from "./deprecated";
import { Wear } from "./files/wear";
import { fetchForApp, type FetchInit } from "./net/fetch/fetch";
import type { FetchResponse } from "./net/fetch/response";
import { Gate } from "./net/gate";
import { type Approver, Client } from "./net/http/client";
import { Policy } from "./policy/policy";
import { DEFAULT_NAMESPACE } from "./policy/stored";

export interface PortholeOptions {
  readonly ports: Ports;
  /** The NVS namespace of the lists; `app` unless given. */
  readonly namespace?: string;
  /** Told of each call of a `notify` tool, when it ends, and of each refusal. */
  readonly onEvent?: EventListener;
  readonly approve?: Approver;
}

/** One device's tools, policy and way to the network. It has no tools until a group is registered. */
export class Porthole {
  readonly ports: Ports;
  /** Where in NVS the owner's settings are. */
  readonly namespace: string;
  readonly registry: Registry;
  readonly policy: Policy;
  readonly audit = new Audit();
  /** The memory for inputs, bodies, results and connections. */
  readonly budget: Budget;
  /** For tool groups. */
  readonly client: Client;
  /** @internal */
  readonly wear: Wear;
  private readonly parts: Closable[] = [];
  /** Set from `close` until no call is left. */
  private closing?: Promise<void>;
  private onClosed?: () => void;

  constructor({ ports, namespace = DEFAULT_NAMESPACE, onEvent, approve }: PortholeOptions) {
    this.ports = ports;
    this.namespace = namespace;
    this.budget = new Budget(ports.memory);
    this.wear = new Wear(ports, namespace);
    this.registry = new Registry(
      ports,
      this.budget,
      onEvent,
      (call, code) => this.record(call, code),
      (call, url) => this.client.signer?.screen?.(call, url),
    );
    this.policy = new Policy(ports.settings, namespace, ports.limits.ipv6, () => this.reviewCalls());
    this.client = new Client(ports, new Gate(ports, this.policy, this.budget, this.audit, onEvent), approve);
  }

  /** @deprecated Use `client.gate`, whose `admit` gives what the next step needs. */
  get gate(): StepwiseGate {
    return new StepwiseGate(this.client.gate);
  }

  /** Adds a tool from `defineTool`, as a group of the tool's name. Throws if that name is taken. */
  addTool(tool: Tool<Porthole>): void {
    const { name } = tool;
    if (typeof tool.timeoutMs !== "function") throw invalidInput("addTool takes what defineTool gives.", "Use that.");
    if (this.registry.groups().some((group) => group.name === name || group.tools.includes(name))) {
      throw invalidInput(`There is a tool or group "${name}" already.`, "Choose another name.");
    }
    this.registry.register({ name, tools: [tool] }, this);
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

  private record(call: Call, code?: FailureCode): void {
    const { audit } = this;
    const decision = code ? "refused" : "allowed";
    audit.complete(call, call.audit ?? { time: this.ports.now(), tool: call.tool, host: "", decision, bytes: 0, code });
    if (this.closing && !this.registry.calls.length) void this.close();
  }

  private reviewCalls(): void {
    this.client.gate.pool.close();
    for (const call of this.registry.calls) call.admission?.review();
  }
}
