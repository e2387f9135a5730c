import { Heap } from "porthole/moddable/heap";
import type { Porthole } from "porthole/porthole";

/** While a line is parsed it is in the heap as text, as bytes and as values. */
const COPIES_OF_A_LINE = 3;
/** A member takes one slot, its name another if XS has not met it before, and an object or array one more. */
const SLOTS_A_VALUE = 3;
/** What a reply, or a call that is already running, may still need. */
const SPARE_BYTES = 2048;
const SPARE_SLOTS = 900;

/** Whether the console can take a line of this length now, whatever is in it. */
export function hasRoomForLine({ ports, registry }: Porthole, lineBytes: number, quiet: boolean): boolean {
  // The console refuses what is over the limits before it parses it. A value takes two bytes at least.
  const bytes = Math.min(lineBytes, ports.limits.inputBytes);
  const values = Math.min(bytes >> 1, ports.limits.inputValues);
  const needed = COPIES_OF_A_LINE * bytes + SPARE_BYTES;
  if (ports.bodyCeiling(needed) < needed) return false;
  // With no call running and no reply on its way, waiting would free no slots.
  return (quiet && registry.calls.length === 0) || Heap.freeSlots() >= SLOTS_A_VALUE * values + SPARE_SLOTS;
}
