import { Failure, invalidInput, messageOf } from "../base/failure";
import { notify } from "../call/call";
import type { Layer, Limiter } from "../policy/layer";
import { formatLimits, type Limits, LIMITS_KEY, type LimitsSpec } from "../policy/limits";
import { type Measure, type Meter, parseLimits, type Usage } from "../policy/limits";
import { badPolicy } from "../policy/spec";
import type { Porthole } from "../porthole";
import { Account } from "./account";
import { DEVICE_KEY, Ledger, ownerOf } from "./ledger";

const ONLY_OWNER = "Only the device's owner can fix this.";

/** What cannot be counted is not allowed. */
function uncounted(error: unknown): Failure {
  if (error instanceof Failure && error.code === "RateLimited") return error;
  return new Failure("StorageFailed", `The limits cannot be counted: ${messageOf(error)}`, ONLY_OWNER);
}

class CallMeter implements Meter {
  constructor(
    private readonly limiter: DeviceLimits,
    private readonly layer: Layer | undefined,
    private accounts: Account[],
  ) {}

  require(measure: Measure, amount: number): void {
    // An account whose period is over may have been dropped.
    if (this.accounts.some((it) => !it.leftMs)) this.accounts = this.limiter.accountsOf(this.layer);
    for (const account of this.accounts) account.require(measure, amount);
  }

  spend(measure: Measure, amount: number): void {
    try {
      this.require(measure, amount);
    } catch (error) {
      // These have come already, so they count although they are not used.
      if (measure === "received_bytes") this.add(measure, amount);
      throw error;
    }
    this.add(measure, amount);
  }

  close(): void {
    // Other processes that share the counts get the exact ones after each call.
    if (this.limiter.ledger.ports.instance) this.limiter.close();
  }

  private add(measure: Measure, amount: number): void {
    try {
      for (const account of this.accounts) account.add(measure, amount);
    } catch (error) {
      throw uncounted(error);
    }
  }
}

/** The device's stored limits and its layers', and what a model has used of them. */
export class DeviceLimits implements Limiter {
  /** @internal */
  readonly ledger: Ledger;
  private accounts: Account[] = [];

  /** @internal */
  constructor(private readonly porthole: Porthole) {
    this.ledger = new Ledger(porthole.ports, porthole.namespace);
  }

  /** Stores the device's limits; `""` lifts them. What has been used stays used. Bad ones throw and change nothing. */
  set(limits: LimitsSpec | string): void {
    this.ledger.write(LIMITS_KEY, formatLimits(parseLimits(limits)));
  }

  /** Of the limits that hold for `layer`, outermost first. Throws `InvalidPolicy` for a bad stored one. */
  usage(layer?: Layer): Usage[] {
    return this.accountsOf(layer).map((account) => account.usage());
  }

  /** @internal */
  meterFor(layer?: Layer): Meter | undefined {
    const accounts = this.accountsOf(layer);
    return accounts.length ? new CallMeter(this, layer, accounts) : undefined;
  }

  /** @internal Writes the exact counts. */
  close(): void {
    for (const account of this.accounts) notify(() => account.settle());
  }

  /** @internal */
  accountsOf(layer: Layer = this.porthole.policy.device): Account[] {
    const stored = this.stored();
    const found: Account[] = [];
    try {
      if (stored) found.push(this.account(0, "device", stored, found));
      let path = "";
      for (const { name, limits } of layer.lineage()) {
        path += `\n${name}`;
        if (limits) found.push(this.account(ownerOf(path) || 1, `${name} layer`, limits, found));
      }
    } catch (error) {
      throw uncounted(error);
    }
    return found;
  }

  private stored(): Limits | undefined {
    try {
      return parseLimits(this.ledger.read(LIMITS_KEY));
    } catch (error) {
      throw badPolicy(`${LIMITS_KEY} is not understood, so nothing is allowed: ${messageOf(error)}`, ONLY_OWNER);
    }
  }

  private account(owner: number, name: string, limits: Limits, inUse: Account[]): Account {
    let account = this.accounts.find((it) => it.owner === owner);
    if (!account) {
      this.accounts = this.accounts.filter((it) => it.leftMs || inUse.includes(it));
      const taken = this.accounts.map((it) => it.key);
      account = new Account(this.ledger, owner ? this.ledger.keyFor(owner, taken) : DEVICE_KEY, owner, name, limits);
      this.accounts.push(account);
    }
    account.limits = limits;
    account.load();
    return account;
  }
}

/** From now on, the model's calls are held to `http_limits` and to their layers' `limits`. Calling it again is harmless. */
export function useLimits(porthole: Porthole): DeviceLimits {
  const { policy } = porthole;
  if (!policy.limiter) policy.limiter = porthole.closeWith(new DeviceLimits(porthole));
  const limits = policy.limiter as DeviceLimits;
  porthole.commands.limits = limitsCommand(limits);
  return limits;
}

/** The owner's console command. It shows the limits and their use, after a `set` if one is given. */
export function limitsCommand(limits: DeviceLimits, layer?: Layer): (request: Record<string, unknown>) => object {
  return ({ set, ...others }) => {
    if (Object.keys(others).length || set === null) throw invalidInput('This command takes only "set".', "Send help.");
    if (set !== undefined) limits.set(set as string);
    return { limits: limits.usage(layer) };
  };
}
