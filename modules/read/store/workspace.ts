import type { Lease } from "../../base/memory/budget";
import type { Closable } from "../../base/ports";

/** The blocks that one reader takes of a call's lease, so that they can be freed together when its document ends. */
export class Workspace implements Closable {
  private readonly blocks: Uint8Array[] = [];

  constructor(private readonly lease: Lease) {}

  /** Throws `Busy` if the lease has no room. */
  take(length: number): Uint8Array {
    const block = this.lease.allocate(length);
    this.blocks.push(block);
    return block;
  }

  /** The start of one of its blocks, in a block of its own if there is room to move it. */
  shrink(block: Uint8Array, length: number): Uint8Array {
    const kept = this.lease.tryAllocate(length);
    if (!kept) return block;
    kept.set(block.subarray(0, length));
    this.blocks[this.blocks.indexOf(block)] = kept;
    this.lease.free(block);
    return kept;
  }

  close(): void {
    while (this.blocks.length > 0) this.lease.free(this.blocks.pop() as Uint8Array);
  }
}
