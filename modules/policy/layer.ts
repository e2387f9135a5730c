import { type Limits, type LimitsSpec, type Meter, parseLimits, type Usage } from "./limits";
import { checkReachable } from "./list";
import { covers } from "./match";
import { type Pattern, parsePattern } from "./pattern";
import type { Level } from "./rules";
import { badPolicy, readEntries, readEntry, readObject } from "./spec";

export interface LayerSpec {
  /** Missing or empty inherits. A bare name is exact; `*.name` takes its subdomains too. */
  readonly allowed?: readonly string[];
  readonly blocked?: readonly string[];
  /** For all calls under the layer together. It needs `useLimits`. */
  readonly limits?: LimitsSpec | string;
}

export interface Limiter {
  /** Undefined if no limit holds for the layer. Throws `InvalidPolicy` for a bad stored one. */
  meterFor(layer?: Layer): Meter | undefined;
  usage(layer?: Layer): Usage[];
}

/** What layers and phases need of the policy that they belong to. */
export interface PolicyOwner {
  readonly ipv6: boolean;
  /** @internal */
  readonly limiter?: Limiter;
  changed(): void;
}

const MAX_DEPTH = 32;
const KEYS = Object.freeze(["allowed", "blocked", "limits"]);

function parseEntries(value: unknown, what: string): Pattern[] {
  return readEntries(value ?? [], what).map((entry) => parsePattern(readEntry(entry, what), "exact"));
}

/** A restriction under the allowlist. A call is held to the layer in its context and to all of that layer's parents. */
export class Layer {
  /** @internal */
  declare limits?: Limits;
  private allowed?: Pattern[];
  private blocked?: Pattern[];
  private readonly depth: number;

  constructor(
    /** @internal */ readonly owner: PolicyOwner,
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

  /** Replaces this layer's lists and limits; `{}` clears them. A bad `spec` throws and changes nothing. */
  set(spec: LayerSpec): void {
    const { allowed, blocked, limits: given } = readObject(spec, "A layer", KEYS);
    const limits = parseLimits(given);
    if (limits && !this.owner.limiter) throw badPolicy("Nothing counts a layer's limits.", "Call useLimits first.");
    const patterns = parseEntries(allowed, "allowed").map((it) => checkReachable(it, this.owner.ipv6));
    this.blocked = parseEntries(blocked, "blocked");
    this.allowed = patterns.length ? patterns : undefined;
    this.limits = limits;
    this.owner.changed();
  }

  /** @internal The root layer, down to this one. */
  lineage(): Layer[] {
    const layers: Layer[] = [this];
    while (layers[0].parent) layers.unshift(layers[0].parent);
    return layers;
  }

  /** @internal The levels of `innermost` and its parents, outermost first, each cut down to what the one above covers. */
  static levels(innermost: Layer, ceiling: readonly Pattern[]): Level[] {
    const chain = innermost.lineage().filter((layer) => layer.blocked);
    return chain.map(({ name, allowed, blocked }) => {
      const kept = allowed?.filter((it) => ceiling.some((parent) => covers(parent, it)));
      ceiling = kept ?? ceiling;
      return { name: `${name} layer`, allowed: kept, blocked, dropped: allowed?.filter((it) => !kept?.includes(it)) };
    });
  }
}
