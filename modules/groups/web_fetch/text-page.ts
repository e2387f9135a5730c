import type { TextOutput } from "../../extract/reading";
import type { OutputMask } from "../../http/client";
import { JsonText } from "../../json/values";
import { type Lease, noMemory } from "../../memory/budget";
import { ByteBuffer } from "../../memory/buffer";
import type { Sink } from "../../ports";
import { encodeUtf8 } from "../../text/utf8";

/** The part of an answer that a call asks for. */
export interface Window {
  readonly lease: Lease;
  readonly cap: number;
  readonly offset: number;
  readonly mask?: OutputMask;
}

export interface PageResult {
  body: unknown;
  truncated: boolean;
  next_offset?: number;
  hint?: string;
}

/** One page of a text answer. `offset` and the cap count its UTF-8 bytes. */
export class TextPage implements TextOutput {
  isFull = false;
  private readonly buffer: ByteBuffer;
  private sink!: Sink;

  constructor(private readonly window: Window) {
    this.buffer = new ByteBuffer(window.lease, window.cap);
    this.restart();
  }

  write(text: string): boolean {
    return this.writeBytes(encodeUtf8(text));
  }

  writeBytes(bytes: Uint8Array): boolean {
    this.isFull ||= !this.sink.write(bytes);
    return !this.isFull;
  }

  restart(): void {
    const { offset, mask } = this.window;
    let toSkip = offset;
    const page: Sink = {
      write: (bytes) => {
        const skipped = Math.min(toSkip, bytes.length);
        toSkip -= skipped;
        this.isFull ||= !this.buffer.write(skipped ? bytes.subarray(skipped) : bytes);
        return !this.isFull;
      },
    };
    this.sink = mask?.stream(page) ?? page;
    this.buffer.truncate(0);
    this.isFull = false;
  }

  result(): PageResult {
    const { buffer } = this;
    const { offset } = this.window;
    if (!this.isFull) this.sink.end?.();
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
