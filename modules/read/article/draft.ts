import { characterBoundary } from "../../base/text/utf8";
import type { TextOutput } from "../reading";
import { TextBuffer } from "../store/text-buffer";

export const DRAFT_BYTES = 4096;
/** How much accepted text is written out at a time, when the draft needs room. */
const RELEASED_BYTES = 1024;
const LINE_FEED = 10;

/**
 * The latest part of the article, held back so that it can still be struck out. Text up to `accepted` is wanted so far,
 * and the rest waits for a decision. Positions count from the start of the article, written out or not.
 */
export class Draft {
  accepted = 0;
  /** All before this has gone to the output. */
  released = 0;
  isOutputFull = false;
  private readonly held: TextBuffer;

  /** `beforeOutput` is called once, before the first text is written out. */
  constructor(
    private readonly output: TextOutput,
    buffer: Uint8Array,
    private readonly beforeOutput: () => void,
  ) {
    this.held = new TextBuffer(buffer);
  }

  get end(): number {
    return this.released + this.held.length;
  }

  /** Returns false if the text that waits leaves no room. */
  add(text: string): boolean {
    while (!this.held.add(text)) {
      if (this.accepted === this.released) return false;
      this.release(Math.min(RELEASED_BYTES, this.accepted - this.released));
    }
    return true;
  }

  acceptAll(): void {
    this.accepted = this.end;
  }

  /** Strikes out all from `position` on that is still held. */
  strikeFrom(position: number): void {
    this.held.length = Math.max(0, Math.min(this.held.length, position - this.released));
    this.accepted = Math.min(this.accepted, this.end);
  }

  /** Makes `position` the start of the article, and all after it wait. Nothing may have been written out. */
  strikeBefore(position: number): void {
    this.held.remove(0, position);
    this.accepted = 0;
  }

  finish(): void {
    if (this.accepted > this.released) this.release(this.accepted - this.released);
  }

  private release(length: number): void {
    const { bytes } = this.held;
    const end = characterBoundary(bytes, length);
    let start = 0;
    if (this.released === 0) {
      this.beforeOutput();
      // The first block has a gap before it like any other.
      while (bytes[start] === LINE_FEED) start++;
    }
    this.isOutputFull ||= !this.output.writeBytes(bytes.subarray(start, end));
    this.held.remove(0, end);
    this.released += end;
  }
}
