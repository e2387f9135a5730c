import { createGunzip, createInflate, createInflateRaw, type Gunzip } from "node:zlib";
import type { Coding } from "../../modules/base/ports";
import { COST, type Fuel, type Need, type Pipe, type Stage } from "../../modules/base/stage";
import { badGzip } from "../../modules/net/http/response-head";

/** zlib decodes all that it is given, and deflate expands a thousandfold. This bounds what waits to be taken. */
const SLICE_BYTES = 4096;

/** `deflate` should have zlib's framing, but many servers leave that out. */
function hasZlibHeader([method, flags]: Uint8Array): boolean {
  return (method & 0x8f) === 8 && ((method << 8) | flags) % 31 === 0;
}

/** zlib works in the background, so this stage waits for each slice. */
class Inflation implements Stage {
  private zlib?: Gunzip;
  private isWorking = false;
  /** A stream has ended, and only zeros have followed it. */
  private isWhole = false;
  private failure?: Error;
  /** Input that zlib has not had, or has left because its stream ended. */
  private held = Buffer.alloc(0);
  private readonly decoded: Uint8Array[] = [];

  constructor(private readonly coding: Coding) {}

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if ((output.bytes = this.decoded.shift())) {
      fuel.left -= output.bytes.length * COST.scan;
      return "room";
    }
    if (this.isWorking) return "wait";
    if (this.failure) throw this.failure;
    const taken = input.take(SLICE_BYTES - this.held.length);
    if (taken) this.held = Buffer.concat([this.held, taken]);
    if (this.isWhole) this.skipPadding();
    // The framing shows in two bytes.
    if (this.held.length > (this.zlib ? 0 : 1)) return this.decode(fuel);
    if (input.bytes) return "room";
    if (!input.isEnded || this.isWhole) return "input";
    if (!this.zlib) throw badGzip("is cut short");
    this.isWorking = true;
    this.zlib.on("end", () => this.settle(fuel, true)).end();
    return "wait";
  }

  close(): void {
    this.zlib?.destroy();
    this.zlib = undefined;
  }

  /** A gzip body may have several members, with zeros between or after them. */
  private skipPadding(): void {
    const at = this.held.findIndex((byte) => byte !== 0);
    this.held = this.held.subarray(at < 0 ? this.held.length : at);
    this.isWhole = at < 0;
    if (at >= 0 && this.coding !== "gzip") throw badGzip("goes on after its end");
  }

  private decode(fuel: Fuel): Need {
    const zlib = (this.zlib ??= this.open(fuel));
    const before = zlib.bytesWritten;
    this.isWorking = true;
    zlib.write(this.held, (error) => {
      if (error || zlib !== this.zlib) return;
      this.held = this.held.subarray(zlib.bytesWritten - before);
      this.settle(fuel, this.held.length > 0);
    });
    return "wait";
  }

  private open(fuel: Fuel): Gunzip {
    const create = this.coding === "gzip" ? createGunzip : hasZlibHeader(this.held) ? createInflate : createInflateRaw;
    return create()
      .on("data", (bytes: Uint8Array) => this.decoded.push(bytes))
      .on("error", ({ code }: NodeJS.ErrnoException) => {
        this.failure = badGzip(code === "Z_BUF_ERROR" ? "is cut short" : "is corrupt");
        this.settle(fuel, false);
      });
  }

  private settle(fuel: Fuel, isWhole: boolean): void {
    this.isWorking = false;
    this.isWhole = isWhole;
    if (isWhole) this.close();
    fuel.wake();
  }
}

export function inflate(coding: Coding): Stage {
  return new Inflation(coding);
}
