import { Node } from "../filter/nodes";
import type { Heap, Ref } from "../values/heap";
import { objectOf } from "../values/values";

const ENTRY_NAMES = Object.freeze(["key", "value"]);

/** What an ITERATE node gives for one child. */
export function yieldFor(heap: Heap, yields: Ref, key: Ref, child: Ref): Ref {
  return yields === Node.ENTRIES ? objectOf(heap, ENTRY_NAMES, [key, child]) : yields === Node.KEYS ? key : child;
}
