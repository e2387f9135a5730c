import { decodeUtf8, encodeUtf8 } from "../../base/text/utf8";

/** Two bytes for the tag, and two for the text's length. */
export const ENTRY_BYTES = 4;
export const ABSENT = -1;

/**
 * Texts that are kept as UTF-8 outside the heap, each with a tag below 65,536. An entry is known by its place:
 * `for (let at = 0; at < list.end; at = list.after(at))`.
 */
export class TextList {
  /** The place of the next entry. Setting it to an earlier place takes back the entries from there on. */
  end = 0;

  constructor(public buffer: Uint8Array) {}

  /** Returns false if there is no room. */
  add(text: string, tag = 0): boolean {
    return this.addBytes(encodeUtf8(text), tag);
  }

  addBytes(bytes: Uint8Array, tag = 0): boolean {
    const at = this.end;
    if (at + ENTRY_BYTES + bytes.length > this.buffer.length) return false;
    this.buffer.set(bytes, at + ENTRY_BYTES);
    this.label(at, tag, bytes.length);
    return true;
  }

  after(at: number): number {
    return at + ENTRY_BYTES + this.lengthAt(at);
  }

  tagAt(at: number): number {
    return this.buffer[at] | (this.buffer[at + 1] << 8);
  }

  retag(at: number, tag: number): void {
    this.buffer[at] = tag;
    this.buffer[at + 1] = tag >> 8;
  }

  lengthAt(at: number): number {
    return this.buffer[at + 2] | (this.buffer[at + 3] << 8);
  }

  bytesAt(at: number): Uint8Array {
    return this.buffer.subarray(at + ENTRY_BYTES, this.after(at));
  }

  textAt(at: number): string {
    return decodeUtf8(this.bytesAt(at)) as string;
  }

  /** The place of the first entry from `from` on with these bytes, and this tag if one is given; or ABSENT. */
  find(bytes: Uint8Array, tag?: number, from = 0): number {
    const { buffer, end } = this;
    const wanted = bytes.length;
    for (let at = from, length; at < end; at += ENTRY_BYTES + length) {
      length = buffer[at + 2] | (buffer[at + 3] << 8);
      if (length !== wanted || (tag !== undefined && this.tagAt(at) !== tag)) continue;
      // Backwards, because URLs differ at their ends.
      let left = length;
      while (left > 0 && buffer[at + ENTRY_BYTES + left - 1] === bytes[left - 1]) left--;
      if (left === 0) return at;
    }
    return ABSENT;
  }

  has(text: string, tag?: number): boolean {
    return this.find(encodeUtf8(text), tag) !== ABSENT;
  }

  /**
   * Shortens each entry to the number of bytes that `keep` gives, or removes it for ABSENT. While `keep` runs, the list
   * holds the entries that have been kept so far.
   */
  shorten(keep: (bytes: Uint8Array, tag: number) => number): void {
    const { end } = this;
    this.end = 0;
    for (let at = 0, next; at < end; at = next) {
      next = this.after(at);
      const tag = this.tagAt(at);
      const length = keep(this.bytesAt(at), tag);
      if (length === ABSENT) continue;
      this.buffer.copyWithin(this.end + ENTRY_BYTES, at + ENTRY_BYTES, at + ENTRY_BYTES + length);
      this.label(this.end, tag, length);
    }
  }

  /** Makes the bytes after `at` the last entry. */
  private label(at: number, tag: number, length: number): void {
    this.retag(at, tag);
    this.buffer[at + 2] = length;
    this.buffer[at + 3] = length >> 8;
    this.end = at + ENTRY_BYTES + length;
  }
}
