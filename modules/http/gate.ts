import type { Audit } from "../capability/audit";
import { type Call, notify } from "../capability/call";
import { asFailure, Failure, messageOf } from "../capability/failure";
import type { EventListener } from "../capability/registry";
import { requireRoom } from "../capability/room";
import type { Target } from "../policy/match";
import type { Policy } from "../policy/policy";
import { type Decision, judge } from "../policy/rules";
import type { Closable, Ports } from "../ports";
import { type Address, formatAddress, isIpv4, isSameAddress, parseAddress } from "../url/address";
import { Connection } from "./connection";
import { Slots } from "./slots";

/** Below the five seconds after which Apache and Node close an idle connection. */
export const IDLE_MS = 4000;
const MAX_ADDRESSES = 8;
const OWNER_ONLY = "Only the device's owner can allow it. Retrying will not help.";

function originKey({ scheme, name, port }: Target): string {
  return `${scheme} ${name} ${port}`;
}

/** The one way to the network: check the name, resolve it, check the address, dial that address. */
export class Gate {
  private calls?: Slots;
  private tlsCalls?: Slots;
  private idle?: { connection: Connection; timer: Closable };

  constructor(
    private readonly ports: Ports,
    private readonly policy: Policy,
    private readonly audit: Audit,
    private readonly onEvent?: EventListener,
  ) {}

  /** Points `call` at `target`, or throws if policy refuses its name. Nothing is sent. */
  admit(call: Call, target: Target, method?: string): void {
    const { name: host, port, path } = target;
    const time = this.ports.now();
    call.rules = this.policy.rules(call.context.layer);
    call.target = target;
    call.address = undefined;
    call.audit = this.audit.add({ time, tool: call.tool, method, host, port, path, decision: "allowed", bytes: 0 });
    this.enforce(call, judge(call.rules, target));
  }

  /** The addresses of the admitted target that policy approves: at least one. */
  async resolve(call: Call): Promise<Address[]> {
    const target = call.target as Target;
    const { ipv6, activeCalls, tlsConnections } = this.ports.limits;
    // Each `await` costs a turn of the host's event loop, so a call that finds a place makes none here.
    const queued = (this.calls ??= new Slots(activeCalls)).take(call);
    if (queued) await queued;
    const queuedForTls = target.scheme === "https" && (this.tlsCalls ??= new Slots(tlsConnections)).take(call);
    if (queuedForTls) await queuedForTls;
    if (queued || queuedForTls) {
      // While it waited, NVS may have changed, and the call before it may have filled the heap.
      this.review(call);
      requireRoom(this.ports, call.weight * this.ports.limits.inputBytes, () => this.closeIdle());
    }

    const found = target.address ? [target.address] : await this.lookUp(call, target.name);
    if (call.aborted) throw call.aborted;
    const usable = found.filter((address) => ipv6 || isIpv4(address));
    if (!usable.length) {
      const message = `${target.name} needs IPv6, which this device does not have.`;
      throw new Failure("ConnectionFailed", message, "Use a host with an IPv4 address.");
    }
    const rules = call.rules ?? this.policy.rules(call.context.layer);
    call.rules = undefined;
    const approved = target.address ? usable : usable.filter((address) => judge(rules, target, address).allowed);
    if (!approved.length) this.enforce(call, judge(rules, target, usable[0]));
    call.address = approved.find((it) => isSameAddress(it, this.idle?.connection.address)) ?? approved[0];
    return approved;
  }

  /** Opens a connection to the address that `resolve` approved. The caller closes it or gives it to `keep`. */
  connect(call: Call, mayReuse = false): Connection {
    if (call.aborted) throw call.aborted;
    const { target, address } = call;
    if (!target || !address) throw new Error("No address has been approved.");
    const secure = target.scheme === "https";
    const origin = originKey(target);
    const idle = this.takeIdle();
    const reuse = mayReuse && idle?.isOpen && idle.origin === origin && isSameAddress(address, idle.address);
    if (call.context.onStep) call.step(`${reuse ? "reusing" : "connecting to"} ${formatAddress(address)}`);
    if (reuse) return idle;
    idle?.close();
    try {
      return new Connection(this.ports, origin, address, target.port as number, secure ? target.name : undefined);
    } catch (error) {
      throw connectionFailed(target, error);
    }
  }

  /** Keeps a connection whose exchange ended cleanly, in place of any other, for `IDLE_MS`. */
  keep(connection: Connection): void {
    this.closeIdle();
    const drop = (): void => this.closeIdle();
    this.idle = { connection, timer: this.ports.startTimer(IDLE_MS, drop) };
    connection.reused = true;
    connection.listen({ onReadable: drop, onWritable() {}, onError: drop });
  }

  closeIdle(): void {
    this.takeIdle()?.close();
  }

  /** Stops `call` if the policy no longer allows what it is doing. */
  review(call: Call): void {
    if (!call.target || call.aborted) return;
    try {
      const rules = this.policy.rules(call.context.layer);
      call.rules &&= rules;
      const decision = judge(rules, call.target, call.address);
      if (!decision.allowed) this.enforce(call, decision);
    } catch (error) {
      call.abort(asFailure(error));
    }
  }

  /** Records and announces a refusal of the admitted target, and gives the failure to throw. */
  refuse(call: Call, failure: Failure): Failure {
    const entry = call.audit;
    if (!entry) return failure;
    entry.decision = "refused";
    entry.code = failure.code;
    notify(this.onEvent, { type: "refusal", ...entry, reason: failure.message }, call.context);
    return failure;
  }

  private enforce(call: Call, { code, reason }: Decision): void {
    call.step(reason);
    if (code) throw this.refuse(call, new Failure(code, reason, OWNER_ONLY));
  }

  private takeIdle(): Connection | undefined {
    const { idle } = this;
    this.idle = undefined;
    idle?.timer.close();
    return idle?.connection;
  }

  private lookUp(call: Call, name: string): Promise<Address[]> {
    return call.wait(`the address of ${name}`, (resolve, reject) => {
      const fail = (error?: unknown): void => reject(unresolved(name, error));
      const read = (answers: string[]): void => {
        const addresses = answers.slice(0, MAX_ADDRESSES).map(parseAddress).filter(Boolean) as Address[];
        if (addresses.length) resolve(addresses);
        else fail();
      };
      try {
        this.ports.resolve(name).then(read).catch(fail);
      } catch (error) {
        fail(error);
      }
    });
  }
}

function unresolved(name: string, error?: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = `${name} did not resolve${error ? ` (${messageOf(error)})` : ""}.`;
  return new Failure("DnsResolutionFailed", message, "Check the name, or try later.", true);
}

export function connectionFailed({ name, port }: Target, error?: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = `Could not connect to ${name} on port ${port}${error ? ` (${messageOf(error)})` : ""}.`;
  return new Failure("ConnectionFailed", message, "Check the host and port, or try later.", true);
}
