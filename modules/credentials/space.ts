import type { Lease } from "../memory/budget";

/** Zeros: in the script heap up to `heapBytes`, and beyond that on the call's lease. Throws `Busy`. */
export function takeBytes(count: number, heapBytes: number, lease?: Lease): Uint8Array {
  return lease && count > heapBytes ? lease.allocate(count) : new Uint8Array(count);
}
