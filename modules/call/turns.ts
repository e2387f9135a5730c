import type { Call } from "./call";

/** Long work gives the app and the other calls a turn this often. */
export const TURN_MS = 15;
const FIRST_BLOCK_BYTES = 256;
const LEAST_BLOCK_BYTES = 16;

/**
 * Cuts the work of a slow sink into turns. A byte may cost it anything, as gzip's do, so the size of a block follows
 * how long the one before took.
 */
export class Turns {
  private blockBytes = FIRST_BLOCK_BYTES;
  private blockAtMs: number;
  private busyMs = 0;

  constructor(
    private readonly call: Call,
    private readonly mostBlockBytes: number,
  ) {
    this.blockAtMs = call.elapsedMs;
  }

  /** Gives the most bytes that the block should have. */
  beginBlock(): number {
    this.blockAtMs = this.call.elapsedMs;
    return this.blockBytes;
  }

  /** True when the next block has to wait for a later turn. */
  endBlock(bytes: number): boolean {
    const ms = this.call.elapsedMs - this.blockAtMs;
    if (ms > TURN_MS) this.blockBytes = Math.max(this.blockBytes >> 1, LEAST_BLOCK_BYTES);
    else if (ms < TURN_MS / 2 && bytes >= this.blockBytes)
      this.blockBytes = Math.min(this.blockBytes * 2, this.mostBlockBytes);
    this.busyMs += ms;
    if (this.busyMs < TURN_MS) return false;
    this.busyMs = 0;
    return true;
  }
}
