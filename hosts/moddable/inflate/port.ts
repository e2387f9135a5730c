import { badGzip } from "porthole/http/response-head";
import type { Sink } from "porthole/ports";
import { DeflateReader } from "./deflate";
import { GzipHeader } from "./header";

/** The CRC-32 and the length of the decoded bytes. */
const TRAILER_BYTES = 8;

/** Decodes a gzip stream of one member. */
class Gunzip implements Sink {
  private readonly header = new GzipHeader();
  /** The latest bytes, kept from the SDK: it reads past the end of the data, and does not say how far. */
  private readonly tail = new Uint8Array(TRAILER_BYTES);
  private tailSize = 0;
  private readonly waiting: Uint8Array[] = [];
  private readonly reader = new DeflateReader();
  private crc = 0;
  private size = 0;

  constructor(private readonly next: Sink) {}

  /** Calls the next sink itself, which keeps this to one frame of a chip's small stack. */
  write(bytes: Uint8Array): boolean {
    this.accept(bytes);
    for (let decoded; (decoded = this.decode());) if (decoded.length && !this.next.write(decoded)) return false;
    return true;
  }

  end(): void {
    if (!this.reader.isDone) throw badGzip("is cut short");
    const trailer = new DataView(this.tail.buffer);
    if (trailer.getInt32(0, true) !== this.crc || trailer.getInt32(4, true) !== this.size) throw badGzip("is corrupt");
    this.next.end?.();
  }

  close(): void {
    this.reader.close();
    this.next.close?.();
  }

  private accept(bytes: Uint8Array): void {
    const { header, tail } = this;
    let at = 0;
    while (!header.isDone && at < bytes.length) if (!header.take(bytes[at++])) throw badGzip("has no valid header");
    const surplus = Math.max(0, this.tailSize + bytes.length - at - TRAILER_BYTES);
    const fromTail = Math.min(surplus, this.tailSize);
    const end = at + surplus - fromTail;
    this.waiting.push(tail.slice(0, fromTail), bytes.subarray(at, end));
    tail.copyWithin(0, fromTail).set(bytes.subarray(end), this.tailSize - fromTail);
    this.tailSize += bytes.length - end - fromTail;
  }

  /** The next decoded bytes, which may be none. Undefined when all that was accepted is used up. */
  private decode(): Uint8Array | undefined {
    let decoded;
    while (!(decoded = this.reader.next())) {
      const input = this.waiting.shift();
      if (!input) return undefined;
      this.reader.feed(input);
    }
    this.crc = native("xs_porthole_crc32").call(this, this.crc, decoded);
    this.size = (this.size + decoded.length) | 0;
    return decoded;
  }
}

export default function inflate(next: Sink): Sink {
  return new Gunzip(next);
}
