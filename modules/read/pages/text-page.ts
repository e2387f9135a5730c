import { JsonText } from "../../base/json/values";
import { type Lease, noMemory } from "../../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../../base/memory/buffer";
import type { Sink } from "../../base/stage";
import type { TextOutput } from "../reading";

/** The part of an answer that a call asks for. */
export interface Window {
  readonly lease: Lease;
  readonly cap: number;
  readonly offset: number;
}

export interface PageResult {
  body: unknown;
  truncated: boolean;
  next_offset?: number;
  hint?: string;
}

const GROWTH_BYTES = 512;

/** One page of a text answer. `offset` and the cap count its UTF-8 bytes. */
export class TextPage implements TextOutput, Sink {
  isFull = false;
  private readonly buffer: ByteBuffer;
  private toSkip: number;
  /** Once the buffer has been grown, how much of it is text. */
  private size: number | undefined = undefined;

  constructor(private readonly window: Window) {
    this.buffer = new ByteBuffer(window.lease, window.cap);
    this.toSkip = window.offset;
  }

  /**
   * Takes the page's memory now, leaving `spare` bytes of the lease. For a reader that writes from deep in the stack,
   * where there is no room for the calls that allocate.
   */
  grow(spare: number): void {
    const { buffer, window } = this;
    const zeros = new Uint8Array(GROWTH_BYTES);
    while (buffer.write(zeros) && (buffer.length % BLOCK_BYTES > 0 || window.lease.room >= spare + BLOCK_BYTES));
    this.size = 0;
  }

  /** As the reader of a text that passes unchanged. */
  write(bytes: Uint8Array): boolean {
    return this.writeBytes(bytes);
  }

  writeBytes(bytes: Uint8Array): boolean {
    if (this.isFull) return false;
    if (this.toSkip) {
      const skipped = Math.min(this.toSkip, bytes.length);
      this.toSkip -= skipped;
      bytes = bytes.subarray(skipped);
    }
    if (this.size === undefined) this.isFull = !this.buffer.write(bytes);
    else {
      this.isFull = this.size + bytes.length > this.buffer.length;
      if (this.isFull) bytes = bytes.subarray(0, this.buffer.length - this.size);
      this.buffer.overwrite(this.size, bytes);
      this.size += bytes.length;
    }
    return !this.isFull;
  }

  restart(): void {
    this.toSkip = this.window.offset;
    if (this.size === undefined) this.buffer.truncate(0);
    else this.size = 0;
    this.isFull = false;
  }

  result(): PageResult {
    const { buffer } = this;
    const { offset } = this.window;
    buffer.truncate(this.size ?? buffer.length);
    if (this.isFull && buffer.length === 0) throw noMemory("the answer");
    // An offset of the model's own making may point into a character.
    for (let at = 0; at < buffer.length && buffer.at(at) >> 6 === 0b10; at++) buffer.set(at, "?".charCodeAt(0));
    const body = new JsonText(buffer, offset);
    if (!this.isFull) return { body, truncated: false };
    buffer.truncate(buffer.characterBoundary(buffer.length));
    const result: PageResult = { body, truncated: true, next_offset: offset + buffer.length };
    if (buffer.length === 0) result.hint = "The next character does not fit. Raise max_body_bytes.";
    return result;
  }
}
