// The one way to the network: judge the name, resolve it, judge the address, dial that address.
// Each step gives a value that the next one needs, and nothing else can make one.
import { asFailure, Failure, messageOf } from "../base/failure";
import type { Budget } from "../base/memory/budget";
import type { Endpoint, Ports } from "../base/ports";
import { type Address, formatAddress, isIpv4, isSameAddress, parseAddress } from "../base/url/address";
import type { Call } from "../call/call";
import type { Oversight } from "../call/oversight";
import { Slots } from "../call/slots";
import { isLoopback } from "../policy/address-class";
import type { Target } from "../policy/match";
import type { Policy } from "../policy/policy";
import { type Decision, judge, type Rules } from "../policy/rules";
import { Connection, connectionFailed } from "./connection";
import { exchangeBytes } from "./http/exchange";
import { isWriting } from "./http/request";
import { Pool } from "./pool";
import type { Trust } from "./tls/trust";

/** Below the five seconds after which Apache and Node close an idle connection. */
export const IDLE_MS = 4000;
const MAX_ADDRESSES = 8;
const OWNER_ONLY = "Only the device's owner can allow it. Retrying will not help.";

/** An address that policy allows for an admitted target. */
export interface Route {
  /** All that were allowed: at least one. */
  readonly addresses: Address[];
  /** The caller closes the connection or gives it to the pool. */
  connect(mayReuse?: boolean): Connection;
}

/** For the fleet's request alone, whose target the owner has named. It is judged by these rules in place of the policy. */
export interface Exemption {
  readonly rules: Rules;
  /** Takes the place of the stored pins and roots. */
  readonly trust?: Trust;
}

export class Gate {
  readonly pool: Pool;
  readonly calls: Slots;
  readonly tlsCalls: Slots;
  /** The target that the policy last allowed for each call. */
  readonly admissions = new WeakMap<Call, Admission>();

  constructor(
    readonly ports: Ports,
    private readonly policy: Policy,
    budget: Budget,
    private readonly oversight: Oversight,
  ) {
    this.pool = new Pool(ports, budget, IDLE_MS);
    this.calls = new Slots(ports.limits.activeCalls);
    this.tlsCalls = new Slots(ports.limits.tlsConnections);
  }

  /** Throws if policy refuses the name. Nothing is sent. */
  admit(call: Call, target: Target, method?: string, exemption?: Exemption): Admission {
    const { name: host, port, path } = target;
    this.admissions.delete(call);
    const rules = exemption?.rules ?? this.rulesFor(call, target);
    this.oversight.audit.begin(call, { method, host: call.shown(host), port, path: path && call.shown(path) });
    this.enforce(call, judge(rules, target));
    this.oversight.count(call, isWriting(method ?? ""), true);
    // A copy, so that what was judged cannot be changed afterwards.
    const admission = new Admission(this, call, Object.freeze({ ...target }), exemption);
    this.admissions.set(call, admission);
    return admission;
  }

  /** Whether a call could connect without waiting for another's place. */
  hasPlace(isSecure: boolean): boolean {
    return !this.calls.isFull && !(isSecure && this.tlsCalls.isFull);
  }

  /** Withdraws the call's admission, records and announces that, and gives the failure to throw. */
  refuse(call: Call, failure: Failure): Failure {
    this.admissions.delete(call);
    return this.oversight.refuse(call, failure);
  }

  rulesFor({ context }: Call, target: Target): Rules {
    return this.policy.rules(context.layer, target, context.caller);
  }

  enforce(call: Call, { code, reason }: Decision): void {
    call.step(reason);
    if (code) throw this.refuse(call, new Failure(code, reason, OWNER_ONLY));
  }
}

/** A target whose name policy allows. It holds until its call asks for another, or ends. */
export class Admission {
  private address?: Address;
  /** Where the simulator's `--resolve` sends the target, if it names it. */
  private fixed?: readonly Endpoint[];
  private bytes = 0;

  constructor(
    private readonly gate: Gate,
    private readonly call: Call,
    private readonly target: Target,
    private readonly exemption?: Exemption,
  ) {}

  /** Waits for the call's turn, and for `bytes` of memory beside the connection's own, then judges the addresses. */
  async resolve(bytes = 0, leastBytes = bytes): Promise<Route> {
    const { gate, call, target } = this;
    const isSecure = target.scheme === "https";
    this.bytes = bytes;
    if (call.isCommitted) {
      call.endCommitment();
      this.review();
    }
    // Each `await` costs a turn of the host's event loop, so a call that has no need to wait makes none here.
    const queued = gate.calls.take(call);
    if (queued) await queued;
    const queuedForTls = isSecure && gate.tlsCalls.take(call);
    if (queuedForTls) await queuedForTls;
    const needed = this.bytesWithConnection(bytes);
    const queuedForMemory = call.reserve(needed, this.bytesWithConnection(leastBytes));
    if (queuedForMemory) await queuedForMemory;
    // The idle connection may have gone meanwhile, and a handshake needs more.
    if (this.bytesWithConnection(bytes) > needed) await call.reserve(this.bytesWithConnection(bytes));
    // While it waited, NVS may have changed.
    if (queued || queuedForTls || queuedForMemory) this.review();
    this.requireCurrent();
    if (!target.address) this.fixed ??= gate.ports.fixedAnswers?.(target.name, target.port);
    const known = target.address ? [target.address] : this.fixed?.map((it) => it.address);
    return this.approve(await (known?.length ? known : lookUp(gate.ports, call, target.name)));
  }

  /** Stops the call if the policy no longer allows what it is doing. */
  review(): void {
    const { gate, call } = this;
    // A committed request has been sent, and the next one is judged before it is.
    if (call.aborted || call.isCommitted) return;
    try {
      const decision = this.judge(this.rules(), this.address);
      if (!decision.allowed) gate.enforce(call, decision);
    } catch (error) {
      call.abort(asFailure(error));
    }
  }

  private rules(): Rules {
    return this.exemption?.rules ?? this.gate.rulesFor(this.call, this.target);
  }

  /** A stand-in on loopback plays a public server, so only the name is judged, as it will be on the device. */
  private judge(rules: Rules, address?: Address): Decision {
    const isStandIn = address && this.fixedAt(address) && isLoopback(address);
    return judge(rules, this.target, isStandIn ? undefined : address);
  }

  private fixedAt(address: Address): Endpoint | undefined {
    return this.fixed?.find((it) => it.address === address);
  }

  private bytesWithConnection(bytes: number): number {
    const { handshakeBytes, tlsBytes } = this.call.lease.budget.memory;
    if (this.target.scheme !== "https") return bytes;
    if (!this.exemption && this.gate.pool.connection?.serves(this.target)) return tlsBytes + bytes;
    // An exchange has its buffers during the handshake, and its sink only afterwards.
    return Math.max(tlsBytes + bytes, handshakeBytes + Math.min(bytes, exchangeBytes(this.gate.ports.limits)));
  }

  private approve(found: Address[]): Route {
    const { gate, call, target } = this;
    this.requireCurrent();
    const usable = found.filter((address) => gate.ports.limits.ipv6 || isIpv4(address));
    if (!usable.length) {
      const message = `${target.name} needs IPv6, which this device does not have.`;
      throw new Failure("ConnectionFailed", message, "Use a host with an IPv4 address.");
    }
    // Read again, not kept: long lists take more of a chip's heap than all the rest of a call that waits.
    const rules = target.address ? [] : this.rules();
    const addresses = target.address ? usable : usable.filter((address) => this.judge(rules, address).allowed);
    if (!addresses.length) gate.enforce(call, this.judge(rules, usable[0]));
    this.address = addresses.find((it) => isSameAddress(it, gate.pool.connection?.address)) ?? addresses[0];
    return { addresses, connect: (mayReuse) => this.connect(mayReuse) };
  }

  private connect(mayReuse = false): Connection {
    const { gate, call, target } = this;
    const address = this.address as Address;
    this.requireCurrent();
    const idle = gate.pool.take();
    const reuse = mayReuse && idle?.serves(target) && isSameAddress(address, idle.address) && idle.adopt(call.lease);
    if (call.context.onStep) call.step(`${reuse ? "reusing" : "connecting to"} ${formatAddress(address)}`);
    if (idle && reuse) return idle;
    idle?.close();
    try {
      const port = this.fixedAt(address)?.port;
      return new Connection(gate.ports, target, address, call.lease, this.bytes, port, this.exemption?.trust);
    } catch (error) {
      throw connectionFailed(target, error);
    }
  }

  private requireCurrent(): void {
    if (this.call.aborted) throw this.call.aborted;
    if (this.gate.admissions.get(this.call) !== this) throw new Error("No address has been approved.");
  }
}

function lookUp(ports: Ports, call: Call, name: string): Promise<Address[]> {
  return call.wait(`the address of ${name}`, (resolve, reject) => {
    const fail = (error?: unknown): void => reject(unresolved(name, error));
    const read = (answers: string[]): void => {
      const addresses = answers.slice(0, MAX_ADDRESSES).map(parseAddress).filter(Boolean) as Address[];
      if (addresses.length) resolve(addresses);
      else fail();
    };
    try {
      ports.resolve(name).then(read).catch(fail);
    } catch (error) {
      fail(error);
    }
  });
}

function unresolved(name: string, error?: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = `${name} did not resolve${error ? ` (${messageOf(error)})` : ""}.`;
  return new Failure("DnsResolutionFailed", message, "Check the name, or try later.", true);
}
