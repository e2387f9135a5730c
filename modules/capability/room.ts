import type { Ports } from "../ports";
import { Failure } from "./failure";

/** What any call needs of the script heap: its buffer, its frames, the policy and a short head. */
const CALL_BYTES = 8192;
/** Text from outside is in the heap this many times over while it is cut up, parsed and sent on. */
const COPIES = 8;

/** Throws `Busy` unless the heap has room for a call with `inputBytes` of input, if need be after `makeRoom`. */
export function requireRoom(ports: Ports, inputBytes: number, makeRoom: () => void): void {
  const needed = CALL_BYTES + COPIES * inputBytes;
  if (!ports.heapRoom || ports.heapRoom(needed) >= needed) return;
  makeRoom();
  if (ports.heapRoom(needed) >= needed) return;
  throw new Failure("Busy", "The device has too little free memory for this call.", "Send less, or try later.", true);
}

/** How many of `wanted` bytes of a server's text the heap can work on now. */
export function workableBytes(ports: Ports, wanted: number): number {
  return Math.floor((ports.heapRoom?.(wanted * COPIES) ?? wanted * COPIES) / COPIES);
}
