import type { Lease } from "../base/memory/budget";

const PIECE_CHARS = 256;

/** Zeros: in the script heap up to `heapBytes`, and beyond that on the call's lease. Throws `Busy`. */
export function takeBytes(count: number, heapBytes: number, lease?: Lease): Uint8Array {
  return lease && count > heapBytes ? lease.allocate(count) : new Uint8Array(count);
}

/** A chip's heap has room for about three copies of the longest token, so work on one takes it a piece at a time. */
export function forEachPiece(text: string, visit: (piece: string) => void, from = 0, to = text.length): void {
  for (let at = from; at < to; at += PIECE_CHARS) visit(text.slice(at, Math.min(at + PIECE_CHARS, to)));
}
