import type { Lease } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import type { Sink } from "../../base/stage";

/** Keeps as many bytes as fit in `cap`, from `offset` on. */
export class BytePage implements Sink {
  isFull = false;
  protected readonly buffer: ByteBuffer;
  private toSkip: number;

  constructor(
    lease: Lease,
    cap: number,
    readonly offset: number,
  ) {
    this.buffer = new ByteBuffer(lease, cap);
    this.toSkip = offset;
  }

  write(bytes: Uint8Array): boolean {
    const skipped = Math.min(this.toSkip, bytes.length);
    this.toSkip -= skipped;
    if (skipped < bytes.length) this.isFull ||= !this.buffer.write(skipped ? bytes.subarray(skipped) : bytes);
    return !this.isFull;
  }
}
