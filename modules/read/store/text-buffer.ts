import { Codec } from "../../base/text/codec";
import { Scan } from "../../base/text/scan";

/** Text that is kept as UTF-8 outside the heap. */
export class TextBuffer {
  /** In bytes. Setting it to an earlier value takes back what was added since. */
  length = 0;

  constructor(private readonly buffer: Uint8Array) {}

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Adds all of `text` or, returning false, none. */
  add(text: string): boolean {
    const end = Codec.put(this.buffer, this.length, text);
    if (end >= 0) this.length = end;
    return end >= 0;
  }

  addBytes(bytes: Uint8Array): boolean {
    if (this.length + bytes.length > this.buffer.length) return false;
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return true;
  }

  /** `text` is short, and has no NUL. */
  includes(text: string): boolean {
    return Scan.find(this.bytes, text, 0) >= 0;
  }

  /** Replaces the text; with nothing, if the new one does not fit. */
  set(text: string): boolean {
    this.length = 0;
    return this.add(text);
  }

  /** Removes the bytes from `start` up to `end`. */
  remove(start: number, end: number): void {
    this.buffer.copyWithin(start, end, this.length);
    this.length -= end - start;
  }

  /** A copy in the heap, to be dropped before the next piece of input. */
  text(): string {
    return this.length ? (Codec.decode(this.buffer, 0, this.length) as string) : "";
  }
}
