import { JsonText } from "../../base/json/values";
import { type Lease, noMemory } from "../../base/memory/budget";
import type { TextOutput } from "../reading";
import { BytePage } from "./byte-page";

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
  total_bytes?: number;
  hint?: string;
}

/** The core counts in 31 bits. */
export const MAX_OFFSET = 2 ** 31 - 1;

/** One page of a text answer. `offset` and the cap count its UTF-8 bytes. */
export class TextPage extends BytePage implements TextOutput {
  /** On a page that is searched, the block of the finder that a reader in the core gives its text to. */
  declare finder?: Uint8Array;
  /** Once the buffer has been lent, how much of it is text. */
  private size: number | undefined = undefined;

  constructor({ lease, cap, offset }: Window) {
    super(lease, cap, offset);
  }

  /** Gives the page's memory, or as much as the lease has room for, to a reader that applies the offset and writes in it. */
  lend(): Uint8Array[] {
    this.buffer.grow(Infinity);
    this.size = 0;
    return this.buffer.pieces();
  }

  /** That reader has written `size` bytes. */
  noteWritten(size: number, isFull: boolean): void {
    this.size = size;
    this.isFull = isFull;
  }

  writeBytes(bytes: Uint8Array): boolean {
    return this.write(bytes);
  }

  result(): PageResult {
    const { buffer, offset } = this;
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
