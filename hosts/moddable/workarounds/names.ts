/**
 * Needed by SDK 8.2.3, whose apps are built without `mxKeysGarbageCollection`: XS keeps every property name until it
 * reboots. Only `registry.call` and an owner's commands make names from outside data, and they ask here first.
 */

/** For all names made since boot: about 200 of ordinary length. */
const MAX_NAME_BYTES = 8192;

export function affordsName(name: string, share: number): boolean {
  const needed: number = native("xs_porthole_new_name_bytes").call(undefined, name);
  return !needed || native("xs_porthole_used_name_bytes").call(undefined) + needed <= MAX_NAME_BYTES * share;
}
