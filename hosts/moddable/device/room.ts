import { BLOCK_BYTES } from "porthole/base/memory/buffer";
import type { Porthole } from "porthole/porthole";

/** A line this short, such as a cancellation, fits in what the budget always keeps free. */
const SHORT_BYTES = 256;

/** Whether the console can take a line of this length now. With nothing running or being written, waiting frees nothing. */
export function hasRoomForLine({ budget, registry }: Porthole, lineBytes: number, quiet: boolean): boolean {
  return lineBytes <= SHORT_BYTES || budget.free >= 2 * BLOCK_BYTES || (quiet && registry.calls.length === 0);
}
