import type { Sink } from "porthole/ports";
import { badGzip, DeflateReader } from "./deflate";
import { GzipHeader } from "./header";

/** The CRC-32 and the length of the decoded bytes. */
const TRAILER_BYTES = 8;

/** Decodes a gzip stream of one member. */
class Gunzip implements Sink {
  private readonly header = new GzipHeader();
  /** The latest bytes, kept from the SDK: it reads past the end of the data, and does not say how far. */
  private readonly tail = new Uint8Array(TRAILER_BYTES);
  private tailSize = 0;
  private readonly reader = new DeflateReader();
  private crc = 0;
  private size = 0;

  constructor(private readonly next: Sink) {}

  write(bytes: Uint8Array): boolean {
    const { header, tail } = this;
    let at = 0;
    while (!header.isDone && at < bytes.length) if (!header.take(bytes[at++])) throw badGzip("has no valid header");
    const surplus = Math.max(0, this.tailSize + bytes.length - at - TRAILER_BYTES);
    const fromTail = Math.min(surplus, this.tailSize);
    const end = at + surplus - fromTail;
    if (!this.decode(tail.subarray(0, fromTail)) || !this.decode(bytes.subarray(at, end))) return false;
    tail.copyWithin(0, fromTail);
    tail.set(bytes.subarray(end), this.tailSize - fromTail);
    this.tailSize += bytes.length - end - fromTail;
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

  private decode(bytes: Uint8Array): boolean {
    if (!bytes.length) return true;
    this.reader.feed(bytes);
    for (let decoded; (decoded = this.reader.next());) {
      if (!decoded.length) continue;
      this.crc = native("xs_porthole_crc32").call(this, this.crc, decoded);
      this.size = (this.size + decoded.length) | 0;
      if (!this.next.write(decoded)) return false;
    }
    return true;
  }
}

export default function inflate(next: Sink): Sink {
  return new Gunzip(next);
}
