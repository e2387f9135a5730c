export type Kind = "object" | "array" | "string" | "number" | "boolean" | "null";

/** A number with too many digits to keep is NaN. */
export type Scalar = number | boolean | null;

/** A member's name or an element's index; null for a name too long to keep. */
export type Key = string | number | null;

/**
 * Meets one JSON value. A scalar comes whole, as `value`. For an object, array or string, the
 * returned `Contents` receives what is inside; with none, that is checked and skipped.
 */
export type Visit = (kind: Kind, value?: Scalar) => Contents | undefined;

export interface Contents {
  /** The next piece of a string, without escapes. */
  text?(piece: string): void;
  /** Who meets the next member or element, if anyone does. */
  child?(key: Key): Visit | undefined;
  /** `count` is the number of children. */
  end?(count: number): void;
  /** Set once nothing more is wanted but `end`. */
  readonly satisfied?: boolean;
}

export function childOf(contents: Contents | undefined, key: Key): Visit | undefined {
  return contents?.satisfied ? undefined : contents?.child?.(key);
}

export function textTo(contents: Contents | undefined, piece: string): void {
  if (piece && !contents?.satisfied) contents?.text?.(piece);
}

/** Shows `visit` a small value that is already in memory. */
export function show(value: unknown, visit: Visit | undefined): void {
  if (value === null) visit?.("null", null);
  else if (typeof value === "string") {
    const contents = visit?.("string");
    textTo(contents, value);
    contents?.end?.(0);
  } else if (typeof value === "object") {
    const isArray = Array.isArray(value);
    const contents = visit?.(isArray ? "array" : "object");
    const entries = Object.entries(value).filter((entry) => entry[1] !== undefined);
    entries.forEach(([name, child], index) => show(child, childOf(contents, isArray ? index : name)));
    contents?.end?.(entries.length);
  } else visit?.(typeof value as Kind, value as Scalar);
}

/** Shows one value's contents to several readers, and calls `after` when they have all seen the end. */
export class Tee implements Contents {
  constructor(
    private readonly all: readonly (Contents | undefined)[],
    private readonly after?: () => void,
  ) {}

  get satisfied(): boolean {
    const { all } = this;
    for (let i = 0; i < all.length; i++) if (all[i] && !all[i]?.satisfied) return false;
    return true;
  }

  text(piece: string): void {
    for (let i = 0; i < this.all.length; i++) textTo(this.all[i], piece);
  }

  child(key: Key): Visit | undefined {
    const { all } = this;
    const visits: Visit[] = [];
    for (let i = 0; i < all.length; i++) {
      const visit = childOf(all[i], key);
      if (visit) visits.push(visit);
    }
    return visits.length < 2 ? visits[0] : (kind, value) => new Tee(visits.map((visit) => visit(kind, value)));
  }

  end(count: number): void {
    for (let i = 0; i < this.all.length; i++) this.all[i]?.end?.(count);
    return this.after?.();
  }
}
