import type { Closable } from "porthole/ports";
import { Heap } from "./heap";

/** Heap that a body leaves free: for the rest of its result, and for writing it out. */
const WORKING_BYTES = 4608;
/** System memory that scratch space leaves to Wi-Fi and lwIP. */
export const NETWORK_BYTES = 16384;
/** Below this, scratch space comes from the XS heap, so that a call always makes progress. */
const MIN_SCRATCH_BYTES = 512;
/** As much scratch as may lie about unused. Only a collection frees it, and scratch does not bring one about. */
const MAX_UNSWEPT_BYTES = 8192;

function spareSystemBytes(): number {
  return (Heap.freeSystemBytes() ?? Infinity) - NETWORK_BYTES;
}

/** Decides how much of a body the device can hold. Running out of XS heap aborts the machine, so it is asked first. */
export class Memory {
  private reservedBytes = 0;
  private unsweptBytes = 0;

  constructor(private readonly maxBodyBytes = Infinity) {}

  /** Keeps bodies out of `bytes` of the heap until closed. Undefined if that much is not free. */
  reserve(bytes: number): Closable | undefined {
    if (this.room(bytes + WORKING_BYTES) < bytes + WORKING_BYTES) return undefined;
    this.reservedBytes += bytes;
    return {
      close: () => {
        this.reservedBytes -= bytes;
        bytes = 0;
      },
    };
  }

  room(wanted: number): number {
    return Math.min(wanted, Heap.freeBytes(wanted + this.reservedBytes) - this.reservedBytes);
  }

  allocate(bytes: number): Uint8Array {
    this.unsweptBytes += bytes;
    if (this.unsweptBytes > MAX_UNSWEPT_BYTES || spareSystemBytes() < bytes) {
      Heap.freeBytes();
      this.unsweptBytes = bytes;
    }
    for (let size = Math.min(bytes, spareSystemBytes()); size > MIN_SCRATCH_BYTES; size >>= 1) {
      try {
        return new Uint8Array(new SharedArrayBuffer(size));
      } catch {
        // Unlike the XS heap, the system says no and lives on.
      }
    }
    return new Uint8Array(Math.min(bytes, MIN_SCRATCH_BYTES));
  }

  bodyCeiling(enough = Infinity): number {
    const free = Heap.freeBytes(Math.min(enough + this.reservedBytes + WORKING_BYTES, 0x7fffffff));
    // A crowded heap still gives a short page, so that `next_offset` moves on.
    const least = Math.min(free >> 3, MIN_SCRATCH_BYTES);
    return Math.min(Math.max(free - this.reservedBytes - WORKING_BYTES, least), this.maxBodyBytes);
  }
}
