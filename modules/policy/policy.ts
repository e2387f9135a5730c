import { Failure, messageOf } from "../base/failure";
import type { Settings } from "../base/ports";
import { parseAddress } from "../base/url/address";
import { Layer, type Limiter, type PolicyOwner } from "./layer";
import { checkList } from "./list";
import { allows, blocks, type Target } from "./match";
import type { Pattern } from "./pattern";
import { Phases } from "./phases";
import { type Decision, judge, type Level, type Rules } from "./rules";
import { badPolicy } from "./spec";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY, StoredList } from "./stored";
import { parseTarget } from "./target";

/** A host that has a credential. With `placeholder`, the secret goes where a URL's path has that name in braces. */
export type SignedHost = Pattern & { readonly placeholder?: string };

/** Whose request is judged. Only the app's may go to the app's hosts. */
export type Caller = "app" | "model";

/** The outermost level, which says what may be reached at all. */
type OwnersList = Required<Pick<Level, "name" | "allowed" | "problems">>;

/** The stored lists, the layers under them and the phase. */
export class Policy implements PolicyOwner {
  /** The root layer, which holds for every call. Others descend from it by `child`. */
  readonly device: Layer = new Layer(this, "device");
  readonly phases: Phases = new Phases(this);
  /** @internal The hosts whose requests get a credential, for the notice. */
  signedIn?: () => SignedHost[];
  /** @internal Set by `useLimits`. */
  limiter?: Limiter;
  /** @internal While it is set, the stored settings are half changed, and every call is refused with it. */
  declare fault?: Failure;
  private readonly allowlist: StoredList;
  private readonly appHosts: StoredList;
  private readonly blocklist: StoredList;

  constructor(
    private readonly settings: Settings,
    /** @internal */ readonly namespace: string,
    /** @internal */ readonly ipv6: boolean,
    /** @internal */ readonly changed: () => void,
  ) {
    this.allowlist = new StoredList(settings, namespace, ALLOWLIST_KEY, ipv6);
    this.appHosts = new StoredList(settings, namespace, APP_HOSTS_KEY, ipv6);
    this.blocklist = new StoredList(settings, namespace, BLOCKLIST_KEY, true);
  }

  /** Throws, and keeps the old list, if `text` is too long, has a bad entry or cannot be stored. */
  setAllowlist(text: string): void {
    this.store(ALLOWLIST_KEY, checkList(text, this.ipv6));
  }

  /** The same for the hosts that only the app's own requests and token requests may reach. */
  setAppHosts(text: string): void {
    this.store(APP_HOSTS_KEY, checkList(text, this.ipv6));
  }

  setBlocklist(text: string): void {
    this.store(BLOCKLIST_KEY, checkList(text));
  }

  /** @internal With `target`, the rules are for judging that alone, and may leave out other names, to save heap. */
  rules(layer: Layer = this.device, target?: Target, caller?: Caller): Rules {
    if (!(layer instanceof Layer) || layer.owner !== this) {
      throw badPolicy("The call's layer is not one of this device's.", "Only the device's owner can fix this.");
    }
    const { patterns, problems } = this.allowlist.read();
    const allowlist = { name: "allowlist", allowed: patterns, problems };
    return this.rulesUnder(caller === "app" ? this.withAppHosts(allowlist, target) : allowlist, layer, target);
  }

  /** @internal The rules for the app's hosts without the allowlist, to show to the owner. */
  appHostRules(): Rules {
    const { patterns, problems } = this.appHosts.read();
    return this.rulesUnder({ name: "app hosts", allowed: patterns, problems }, this.device);
  }

  /**
   * Whether a URL, `host` or `host:port` passes, without touching the network. `address` stands in for DNS.
   * The request is the model's unless `caller` is `app`.
   */
  check(target: string, layer?: Layer, address?: string, caller?: Caller): Decision {
    const parsed = parseTarget(target);
    const resolved = parsed.address ?? (address ? parseAddress(address) : undefined);
    return judge(this.rules(layer, undefined, caller), parsed, resolved);
  }

  private withAppHosts(allowlist: OwnersList, target?: Target): OwnersList {
    const mayAllow = target && ((pattern: Pattern): boolean => !!pattern.address || allows(pattern, target));
    const { patterns, problems } = this.appHosts.read(mayAllow);
    if (!patterns.length && !problems.length) return allowlist;
    return {
      name: "allowlist or app hosts",
      allowed: [...patterns, ...allowlist.allowed],
      problems: [...problems, ...allowlist.problems],
    };
  }

  private rulesUnder(list: OwnersList, layer: Layer, target?: Target): Rules {
    const mayBlock = target && ((pattern: Pattern): boolean => !!pattern.address || blocks(pattern, target));
    const { patterns: blocked, problems } = this.blocklist.read(mayBlock);
    const levels: Level[] = [
      list,
      // A blocklist that is not understood in full might have blocked anything.
      { name: "blocklist", allowed: problems.length ? [] : undefined, blocked, problems },
      ...Layer.levels(layer, list.allowed),
    ];
    const phase = this.phases.level;
    if (phase) levels.push(phase);
    if (this.fault) levels.push({ name: "stored settings", allowed: [], problems: [this.fault.message] });
    return levels;
  }

  /** @internal Stores a list without checking it, and applies it to the calls that are running. */
  store(key: string, list: string): void {
    try {
      this.settings.set(this.namespace, key, list);
    } catch (error) {
      const code = error instanceof Failure ? error.code : "StorageFailed";
      throw new Failure(code, `${key} was not stored: ${messageOf(error)}`, "The old list still holds.");
    }
    this.changed();
  }
}
