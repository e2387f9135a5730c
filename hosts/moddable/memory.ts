import { Heap } from "./heap";

/** Heap that a body leaves free: for the rest of its result, for writing it out, and for another call's buffers. */
const WORKING_BYTES = 6144;
/** System memory that scratch space leaves to Wi-Fi and lwIP. */
const NETWORK_BYTES = 16384;
/** Below this, scratch space comes from the XS heap, so that a call always makes progress. */
const MIN_SCRATCH_BYTES = 512;

/** Decides how much of a body the device can hold. Running out of XS heap aborts the machine, so it is asked first. */
export class Memory {
  constructor(private readonly maxBodyBytes = Infinity) {}

  allocate(bytes: number): Uint8Array {
    // Earlier scratch is freed only by a collection, and nothing outside the XS heap brings one about.
    Heap.freeBytes();
    const spare = (Heap.freeSystemBytes() ?? Infinity) - NETWORK_BYTES;
    for (let size = Math.min(bytes, spare); size > MIN_SCRATCH_BYTES; size >>= 1) {
      try {
        return new Uint8Array(new SharedArrayBuffer(size));
      } catch {
        // Unlike the XS heap, the system says no and lives on.
      }
    }
    return new Uint8Array(Math.min(bytes, MIN_SCRATCH_BYTES));
  }

  bodyCeiling(): number {
    return Math.max(Math.min(Heap.freeBytes() - WORKING_BYTES, this.maxBodyBytes), 0);
  }
}
