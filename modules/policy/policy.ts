import { Failure, messageOf } from "../capability/failure";
import type { Settings } from "../ports";
import { parseAddress } from "../url/address";
import { Layer, type PolicyOwner } from "./layer";
import type { Limiter } from "./limits";
import { checkList } from "./list";
import { blocks, type Target } from "./match";
import type { Pattern } from "./pattern";
import { Phases } from "./phases";
import { type Decision, judge, type Level, type Rules } from "./rules";
import { badPolicy } from "./spec";
import { ALLOWLIST_KEY, BLOCKLIST_KEY, StoredList } from "./stored";
import { parseTarget } from "./target";

/** A host that has a credential. With `placeholder`, the secret goes where a URL's path has that name in braces. */
export type SignedHost = Pattern & { readonly placeholder?: string };

/** The stored lists, the layers under them and the phase. */
export class Policy implements PolicyOwner {
  /** The root layer, which holds for every call. Others descend from it by `child`. */
  readonly device: Layer = new Layer(this, "device");
  readonly phases: Phases = new Phases(this);
  /** The hosts whose requests get a credential, for the notice. */
  signedIn?: () => SignedHost[];
  /** @internal Set by `useLimits`. */
  limiter?: Limiter;
  private readonly allowlist: StoredList;
  private readonly blocklist: StoredList;

  constructor(
    private readonly settings: Settings,
    readonly namespace: string,
    readonly ipv6: boolean,
    readonly changed: () => void,
  ) {
    this.allowlist = new StoredList(settings, namespace, ALLOWLIST_KEY, ipv6);
    this.blocklist = new StoredList(settings, namespace, BLOCKLIST_KEY, true);
  }

  /** Throws, and keeps the old list, if `text` is too long, has a bad entry or cannot be stored. */
  setAllowlist(text: string): void {
    this.store(ALLOWLIST_KEY, checkList(text, this.ipv6));
  }

  setBlocklist(text: string): void {
    this.store(BLOCKLIST_KEY, checkList(text));
  }

  /** With `target`, they are for judging that alone, and may leave out the blocked names that are not its own, to save heap. */
  rules(layer: Layer = this.device, target?: Target): Rules {
    if (!(layer instanceof Layer) || layer.owner !== this) {
      throw badPolicy("The call's layer is not one of this device's.", "Only the device's owner can fix this.");
    }
    const allowlist = this.allowlist.read();
    const mayBlock = target && ((pattern: Pattern): boolean => !!pattern.address || blocks(pattern, target));
    const { patterns: blocked, problems } = this.blocklist.read(mayBlock);
    const levels: Level[] = [
      { name: "allowlist", allowed: allowlist.patterns, problems: allowlist.problems },
      // A blocklist that is not understood in full might have blocked anything.
      { name: "blocklist", allowed: problems.length ? [] : undefined, blocked, problems },
      ...Layer.levels(layer, allowlist.patterns),
    ];
    const phase = this.phases.level;
    if (phase) levels.push(phase);
    return levels;
  }

  /** Whether a URL, `host` or `host:port` passes, without touching the network. `address` stands in for DNS. */
  check(target: string, layer?: Layer, address?: string): Decision {
    const parsed = parseTarget(target);
    return judge(this.rules(layer), parsed, parsed.address ?? (address ? parseAddress(address) : undefined));
  }

  private store(key: string, list: string): void {
    try {
      this.settings.set(this.namespace, key, list);
    } catch (error) {
      const code = error instanceof Failure ? error.code : "StorageFailed";
      throw new Failure(code, `${key} was not stored: ${messageOf(error)}`, "The old list still holds.");
    }
    this.changed();
  }
}
