import { checkReachable } from "./list";
import { covers } from "./match";
import { type Pattern, parsePattern } from "./pattern";
import type { Level } from "./rules";
import { badPolicy, readEntries, readEntry, readObject } from "./spec";

export interface LayerSpec {
  /** Missing or empty inherits. A bare name is exact; `*.name` takes its subdomains too. */
  readonly allowed?: readonly string[];
  readonly blocked?: readonly string[];
}

/** What layers and phases need of the policy that they belong to. */
export interface PolicyOwner {
  readonly ipv6: boolean;
  changed(): void;
}

const MAX_DEPTH = 32;
const KEYS = Object.freeze(["allowed", "blocked"]);

function parseEntries(value: unknown, what: string): Pattern[] {
  return readEntries(value ?? [], what).map((entry) => parsePattern(readEntry(entry, what), "exact"));
}

/** A restriction under the allowlist. A call is held to the layer in its context and to all of that layer's parents. */
export class Layer {
  private allowed?: Pattern[];
  private blocked?: Pattern[];
  private readonly depth: number;

  constructor(
    readonly owner: PolicyOwner,
    readonly name: string,
    private readonly parent?: Layer,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > MAX_DEPTH) throw badPolicy(`Layers are nested over ${MAX_DEPTH} deep.`, "Use fewer layers.");
  }

  child(name: string, spec: LayerSpec = {}): Layer {
    const layer = new Layer(this.owner, name, this);
    layer.set(spec);
    return layer;
  }

  /** Replaces this layer's lists; `{}` clears them. A bad `spec` throws and changes nothing. */
  set(spec: LayerSpec): void {
    const { allowed, blocked } = readObject(spec, "A layer", KEYS);
    const patterns = parseEntries(allowed, "allowed").map((it) => checkReachable(it, this.owner.ipv6));
    this.blocked = parseEntries(blocked, "blocked");
    this.allowed = patterns.length ? patterns : undefined;
    this.owner.changed();
  }

  /** The levels of `innermost` and its parents, outermost first, each cut down to what the one above covers. */
  static levels(innermost: Layer, ceiling: readonly Pattern[]): Level[] {
    const chain: Layer[] = [];
    for (let layer: Layer | undefined = innermost; layer; layer = layer.parent) {
      if (layer.blocked) chain.unshift(layer);
    }
    return chain.map(({ name, allowed, blocked }) => {
      const kept = allowed?.filter((it) => ceiling.some((parent) => covers(parent, it)));
      ceiling = kept ?? ceiling;
      return { name: `${name} layer`, allowed: kept, blocked, dropped: allowed?.filter((it) => !kept?.includes(it)) };
    });
  }
}
