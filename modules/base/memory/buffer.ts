import { decodeText } from "../text/decode-text";
import type { Closable, FileReader } from "../ports";
import { Scan } from "../text/scan";
import { characterBoundary, encodeUtf8, sliceAt } from "../text/utf8";
import type { Lease } from "./budget";

const BLOCK_BITS = 11;
/** Small enough for a fragmented heap to have, and large enough that a body's blocks take few of XS's slots. */
export const BLOCK_BYTES = 1 << BLOCK_BITS;
const IN_BLOCK = BLOCK_BYTES - 1;
/** The first block starts at this size and grows, as most buffers stay short. */
const FIRST_BYTES = 256;
const ENCODED_CHARS = 512;

/** The most that a buffer of `length` bytes takes of its lease. */
export function bufferBytes(length: number): number {
  return Math.ceil(length / BLOCK_BYTES) * BLOCK_BYTES;
}

/** Bytes on a lease, in blocks. It grows as it is written, up to `limit` and as far as the lease allows. */
export class ByteBuffer implements Closable {
  length = 0;
  private readonly blocks: Uint8Array[] = [];

  constructor(
    readonly lease: Lease,
    readonly limit = Infinity,
  ) {}

  /** Appends as many of `bytes` as fit. False if that is not all of them. */
  write(bytes: Uint8Array): boolean {
    const total = bytes.length;
    const wanted = Math.min(total, this.limit - this.length);
    let done = 0;
    while (done < wanted) {
      const at = this.length & IN_BLOCK;
      const count = Math.min(wanted - done, BLOCK_BYTES - at);
      const block = this.blockFor(at + count);
      if (!block) break;
      Scan.copy(bytes, done, count, block, at);
      done += count;
      this.length += count;
    }
    return done === total;
  }

  /** The same for text, as UTF-8. What fits may end inside a character. */
  writeText(text: string): boolean {
    if (text.length <= ENCODED_CHARS) return this.write(encodeUtf8(text));
    for (let at = 0, slice; (slice = sliceAt(text, at, ENCODED_CHARS)); at += slice.length) {
      if (!this.write(encodeUtf8(slice))) return false;
    }
    return true;
  }

  /** The same for a stretch of another buffer. */
  append(source: ByteBuffer, from = 0, to = source.length): boolean {
    return source.pieces(from, to).every((piece) => this.write(piece));
  }

  /** Lengthens it to `length`, or as far as it can, for a writer that fills its `pieces` in place. */
  grow(length: number): void {
    for (const end = Math.min(length, this.limit); this.length < end;) {
      const at = this.length & IN_BLOCK;
      const count = Math.min(end - this.length, BLOCK_BYTES - at);
      if (!this.blockFor(at + count)) return;
      this.length += count;
    }
  }

  /** The byte at a position below `length`. */
  at(position: number): number {
    return this.blocks[position >> BLOCK_BITS][position & IN_BLOCK];
  }

  /** Changes the byte at a position below `length`. */
  set(position: number, byte: number): void {
    this.blocks[position >> BLOCK_BITS][position & IN_BLOCK] = byte;
  }

  /** A view from `from` up to `to` or the end of its block, whichever is first. The next write may spoil it. */
  piece(from: number, to = this.length): Uint8Array {
    if (from >= to) return new Uint8Array(0);
    const at = from & IN_BLOCK;
    return this.blocks[from >> BLOCK_BITS].subarray(at, at + to - from);
  }

  /** Views of a whole stretch. */
  pieces(from = 0, to = this.length): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    while (from < to) from += pieces[pieces.push(this.piece(from, to)) - 1].length;
    return pieces;
  }

  /** The greatest length up to `end` that does not stop inside a character. */
  characterBoundary(end: number): number {
    const from = Math.max(0, end - 3);
    return from + characterBoundary(this.bytes(from, end), end - from);
  }

  /** Copies from `from` until `into` is full or `to` is reached, and gives the count. */
  read(into: Uint8Array, from: number, to = this.length): number {
    const count = Math.max(0, Math.min(into.length, to - from));
    for (let done = 0, step; done < count; done += step, from += step) {
      step = Math.min(count - done, BLOCK_BYTES - (from & IN_BLOCK));
      Scan.copy(this.blocks[from >> BLOCK_BITS], from & IN_BLOCK, step, into, done);
    }
    return count;
  }

  open(from = 0, to = this.length): FileReader {
    return {
      read: (into) => {
        const count = this.read(into, from, to);
        from += count;
        return count;
      },
      close() {},
    };
  }

  /** A stretch in one piece. It may be a copy in the script heap, so the caller bounds it. */
  bytes(from = 0, to = this.length): Uint8Array {
    const piece = this.piece(from, to);
    if (piece.length >= to - from) return piece;
    const copy = new Uint8Array(to - from);
    this.read(copy, from, to);
    return copy;
  }

  /** The same as a string, with bad UTF-8 replaced. */
  text(from = 0, to = this.length): string {
    return decodeText(this.bytes(from, to));
  }

  /** Drops the bytes from `length` on. The block that the next write needs is kept. */
  truncate(length: number): void {
    this.length = Math.min(this.length, length);
    while (this.blocks.length > (this.length >> BLOCK_BITS) + 1) this.lease.free(this.blocks.pop() as Uint8Array);
  }

  /** Frees the whole blocks before `position`, as a queue does. Positions stay as they are. */
  discardBefore(position: number): void {
    for (let index = (position >> BLOCK_BITS) - 1; this.blocks[index]; index--) {
      this.lease.free(this.blocks[index]);
      delete this.blocks[index];
    }
  }

  /** Frees all of it. It can be written again. */
  close(): void {
    this.length = 0;
    while (this.blocks.length) this.lease.free(this.blocks.pop() as Uint8Array);
  }

  /** The block that the next byte goes in, with at least `size` bytes. */
  private blockFor(size: number): Uint8Array | undefined {
    const index = this.length >> BLOCK_BITS;
    const old = this.blocks[index];
    if (old && old.length >= size) return old;
    const block = this.lease.tryAllocate(index || size > FIRST_BYTES ? BLOCK_BYTES : FIRST_BYTES);
    if (!block) return undefined;
    if (old) {
      block.set(old);
      this.lease.free(old);
    }
    return (this.blocks[index] = block);
  }
}
