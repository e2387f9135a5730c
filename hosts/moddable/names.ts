/** The global that `porthole/text/names` asks before outside text becomes property names, which XS never frees. */
import { Heap } from "./heap";

/** For all names made since boot: about 300 of ordinary length. */
const MAX_NAME_BYTES = 12288;

function affordsPropertyNames(names: readonly string[], share: number): boolean {
  let needed = 0;
  for (const name of names) needed += Heap.newNameBytes(name);
  return needed === 0 || Heap.usedNameBytes() + needed <= MAX_NAME_BYTES * share;
}

Object.assign(globalThis, { affordsPropertyNames });
