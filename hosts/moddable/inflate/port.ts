import type { InflateSink, Sink } from "porthole/base/ports";
import { badGzip } from "porthole/net/http/response-head";
import { DeflateReader, STEP_BYTES, WINDOW_BYTES } from "./deflate";
import { GzipHeader } from "./header";

/** `deflate` should be zlib's framing, but some servers send none. */
type Framing = "gzip" | "zlib" | "none";

/** gzip ends with the CRC-32 and the length of the decoded bytes, and zlib with their Adler-32. */
const TRAILER_BYTES = Object.freeze({ gzip: 8, zlib: 4, none: 0 });
const GZIP_FIRST_BYTE = 0x1f;

function isZlibHeader(first: number, second: number): boolean {
  const hasDictionary = second & 0x20;
  return (first & 0x8f) === 8 && !hasDictionary && ((first << 8) | second) % 31 === 0;
}

/**
 * Decodes a body. A gzip one may have several members, and zeros after them. For a sink that says how much it wants,
 * bytes stay in the window for as long as they can, and in the end take its place: a chip has no room for both.
 */
class Inflation implements Sink {
  private stage: "sniff" | "header" | "data" | "trailer" | "ended";
  private framing: Framing = "gzip";
  private header = new GzipHeader();
  private reader?: DeflateReader;
  /** The bytes so far of the trailer, or of the two that tell the framing. */
  private readonly held = new Uint8Array(TRAILER_BYTES.gzip);
  private heldBytes = 0;
  /** What the sink wants that has yet to be decoded. */
  private wanted: number;

  constructor(
    private readonly next: InflateSink,
    coding: string,
  ) {
    this.wanted = next.mostBytes ?? Infinity;
    this.stage = coding === "deflate" ? "sniff" : "header";
  }

  /** Calls the next sink itself, which keeps this to one frame of a chip's small stack. */
  write(bytes: Uint8Array): boolean {
    for (let at = 0; ;) {
      if (this.stage === "data") {
        const reader = this.reader ?? this.openReader();
        const { pending } = reader;
        const mostPending = this.wanted === Infinity ? STEP_BYTES : Math.min(WINDOW_BYTES, pending + this.wanted);
        at += reader.decode(bytes.subarray(at), mostPending);
        const isStarved = reader.pending === pending && !reader.isDone;
        this.wanted -= reader.pending - pending;
        const isLast = reader.isDone || !this.wanted;
        while (reader.pending > (isLast || this.wanted === Infinity ? 0 : WINDOW_BYTES - STEP_BYTES)) {
          if (isLast) this.next.onWindow?.(reader.shrink());
          if (!this.next.write(reader.take())) return false;
        }
        if (!this.wanted) return false;
        if (isStarved) return true;
        if (reader.isDone) this.stage = this.framing === "none" ? "ended" : "trailer";
      } else if (at === bytes.length) return true;
      else if (this.stage !== "sniff") this.take(bytes[at++]);
      else if (!this.sniff(bytes[at++])) return false;
    }
  }

  end(): void {
    if (this.stage !== "ended") throw badGzip("is cut short");
    this.next.end?.();
  }

  close(): void {
    this.reader?.close();
    this.next.close?.();
  }

  private openReader(): DeflateReader {
    this.next.onWindow?.(WINDOW_BYTES);
    return (this.reader = new DeflateReader());
  }

  private sniff(byte: number): boolean {
    const { held } = this;
    held[this.heldBytes++] = byte;
    if (this.heldBytes < 2) return true;
    this.heldBytes = 0;
    this.stage = "data";
    this.framing = isZlibHeader(held[0], byte) ? "zlib" : "none";
    return this.framing === "zlib" || this.write(held.slice(0, 2));
  }

  private take(byte: number): void {
    if (this.stage === "trailer") {
      this.held[this.heldBytes++] = byte;
      if (this.heldBytes === TRAILER_BYTES[this.framing]) this.checkTrailer();
      return;
    }
    if (this.stage === "ended") {
      if (byte === 0) return;
      if (this.framing !== "gzip" || byte !== GZIP_FIRST_BYTE) throw badGzip("goes on after its end");
      this.header = new GzipHeader();
    }
    if (!this.header.take(byte)) throw badGzip("has no valid header");
    this.stage = this.header.isDone ? "data" : "header";
  }

  private checkTrailer(): void {
    const reader = this.reader as DeflateReader;
    const trailer = new DataView(this.held.buffer);
    const isRight =
      this.framing === "zlib"
        ? trailer.getInt32(0) === reader.adler
        : trailer.getInt32(0, true) === reader.crc && trailer.getUint32(4, true) === reader.size % 2 ** 32;
    if (!isRight) throw badGzip("is corrupt");
    reader.close();
    this.reader = undefined;
    this.heldBytes = 0;
    this.stage = "ended";
  }
}

export default function inflate(next: InflateSink, coding = "gzip"): Sink {
  return new Inflation(next, coding);
}
