import type { Coding } from "porthole/base/ports";
import { COST, type Fuel, type Need, Pipe, type Stage } from "porthole/base/stage";
import { badGzip } from "porthole/net/http/response-head";
import { DeflateReader } from "./deflate";
import { GzipHeader } from "./header";

/** `deflate` should be zlib's framing, but some servers send none. */
type Framing = "gzip" | "zlib" | "none";

/** gzip ends with the CRC-32 and the length of the decoded bytes, and zlib with their Adler-32. */
const TRAILER_BYTES = Object.freeze({ gzip: 8, zlib: 4, none: 0 });
const GZIP_FIRST_BYTE = 0x1f;
/** The most that one step reads. A few bytes can each start a block, whose codes are slow to build. */
const SLICE_BYTES = 256;

function isZlibHeader(first: number, second: number): boolean {
  const hasDictionary = second & 0x20;
  return (first & 0x8f) === 8 && !hasDictionary && ((first << 8) | second) % 31 === 0;
}

/** Decodes a body. A gzip one may have several members, and zeros after them. */
class Inflation implements Stage {
  private stage: "sniff" | "header" | "data" | "trailer" | "ended";
  private framing: Framing = "gzip";
  private header = new GzipHeader();
  private reader?: DeflateReader;
  /** The bytes so far of the trailer, or of the two that tell the framing. */
  private readonly held = new Uint8Array(TRAILER_BYTES.gzip);
  private heldBytes = 0;
  /** Those two bytes, if they turn out to be the start of the data. */
  private readonly sniffed = new Pipe();

  constructor(coding: Coding) {
    this.stage = coding === "deflate" ? "sniff" : "header";
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (this.stage === "data") {
      const source = this.sniffed.bytes ? this.sniffed : input;
      const reader = (this.reader ??= new DeflateReader());
      const read = reader.decode(source.bytes?.subarray(0, SLICE_BYTES) ?? this.held.subarray(0, 0));
      source.take(read);
      output.bytes = reader.decoded;
      fuel.left -= (read + (output.bytes?.length ?? 0)) * COST.scan;
      if (reader.isDone) this.stage = this.framing === "none" ? "ended" : "trailer";
      if (output.bytes) return "room";
    } else if (input.bytes) {
      const { bytes } = input;
      let at = 0;
      while (at < bytes.length && at < SLICE_BYTES && this.take(bytes[at++]));
      input.take(at);
      fuel.left -= at * COST.read;
    }
    if (input.bytes || this.sniffed.bytes) return "room";
    if (input.isEnded && this.stage !== "ended") throw badGzip("is cut short");
    return "input";
  }

  close(): void {
    this.reader?.close();
  }

  private sniff(byte: number): void {
    const { held } = this;
    held[this.heldBytes++] = byte;
    if (this.heldBytes < 2) return;
    this.heldBytes = 0;
    this.stage = "data";
    this.framing = isZlibHeader(held[0], byte) ? "zlib" : "none";
    if (this.framing === "none") this.sniffed.bytes = held.subarray(0, 2);
  }

  /** Takes a byte of the framing. False once the data begins. */
  private take(byte: number): boolean {
    if (this.stage === "sniff") this.sniff(byte);
    else if (this.stage !== "trailer") this.takeHeader(byte);
    else {
      this.held[this.heldBytes++] = byte;
      if (this.heldBytes === TRAILER_BYTES[this.framing]) this.checkTrailer();
    }
    return this.stage !== "data";
  }

  private takeHeader(byte: number): void {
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

export default function inflate(coding: Coding): Stage {
  return new Inflation(coding);
}
