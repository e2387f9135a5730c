/**
 * The XS on a chip never frees a property name, so names that a model or server makes up would in time fill its heap.
 * A host with such an engine defines this global, which says whether it can take those of `names` that are new to it.
 */
declare const affordsPropertyNames: ((names: readonly string[], share: number) => boolean) | undefined;

/** Ask before outside text becomes property names. Servers get half of the room, so that they cannot starve input. */
export function affordsNames(names: readonly string[], source: "input" | "server"): boolean {
  return typeof affordsPropertyNames === "undefined" || affordsPropertyNames(names, source === "input" ? 1 : 0.5);
}
