import Modules from "modules";
import type { HostLimits, Ports } from "porthole/base/ports";
import { affordsName } from "./workarounds/names";

/** Heap that a result leaves free, for the app to take it and go on. */
const WORKING_BYTES = 4608;
const WORKING_SLOTS = 256;
/** Measured: the slots for one call that reads a document, with all that Porthole keeps; and those for each further call. */
const FIRST_CALL_SLOTS = 2300;
const FURTHER_CALL_SLOTS = 850;
const MOST_CALLS = 4;
/** A crowded heap still gives a page of up to this much, so that `next_offset` moves on. */
const SHORT_PAGE_BYTES = 512;

/** Heap figures from portholeHeap.c. The SDK's instrumentation has none in a release build. */
export class Heap {
  /** The size of the largest string or buffer that the XS heap can take. Collects garbage unless it is `enough`. */
  static freeBytes(enough = 0x7fffffff): number {
    return native("xs_porthole_free_heap_bytes").call(this, Math.min(enough, 0x7fffffff));
  }

  /** The count of slots left. Each object, property and variable takes one or more. Collects garbage unless it is `enough`. */
  static freeSlots(enough = 0x7fffffff): number {
    return native("xs_porthole_free_slots").call(this, enough);
  }

  /** The largest block that the system can allocate outside the XS heap; undefined on the desktop. */
  static freeSystemBytes(): number | undefined {
    return native("xs_porthole_free_system_bytes").call(this);
  }
}

/** The budget decides which calls run together, but each also has a bounded state in the XS heap. */
export function callsThatFit(): Pick<HostLimits, "activeCalls"> {
  const further = Math.floor((Heap.freeSlots() - FIRST_CALL_SLOTS) / FURTHER_CALL_SLOTS);
  // In a build with no reader of documents, the first call's slots hold two calls, such as a long poll and a tool.
  const least = further >= 0 && !Modules.has("porthole/groups/cap_web_fetch") ? 2 : 1;
  return { activeCalls: Math.min(Math.max(least, 1 + further), MOST_CALLS) };
}

type HeapPorts = Pick<Ports, "bodyCeiling" | "heapRoom" | "slotRoom" | "heap">;

/** The ports that tell of the XS heap. Running out of it aborts the machine, so `registry.call` asks first. */
export function createHeapPorts(maxBodyBytes = Infinity): HeapPorts {
  return {
    bodyCeiling(enough = Infinity) {
      const free = Heap.freeBytes(enough + WORKING_BYTES);
      return Math.min(Math.max(free - WORKING_BYTES, Math.min(free >> 3, SHORT_PAGE_BYTES)), maxBodyBytes);
    },
    heapRoom: (wanted) => Math.min(wanted, Heap.freeBytes(wanted)),
    slotRoom: (wanted) => Math.min(wanted, Heap.freeSlots(wanted)),
    heap: {
      spareSlots: () => Heap.freeSlots() - WORKING_SLOTS,
      affordsName,
      join: (pieces) => native("xs_porthole_join").call(undefined, pieces, pieces.length),
    },
  };
}
