import type { Lease } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { Scan } from "../../base/text/scan";
import { outOfRoom, tooLarge } from "./values";

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const COLON = 0x3a;
const BOM = "\xef\xbb\xbf";
/** One more than a known field's name has, after a byte order mark. */
const MAX_NAME_BYTES = 9;
/** For an event's type and its id. */
const MAX_SHORT_BYTES = 1024;
const DIGITS = /^\d+$/;

export interface EventFilter {
  /** The data of an event whose type comes first, and which this declines, is not kept. */
  wants?(type: string): boolean;
  /** Is given such data as it passes. */
  skim?(bytes: Uint8Array, type: string): void;
}

/** The WHATWG event stream format: bytes in, split anywhere, and events out, with their data on a lease. */
export class EventParser {
  /** The event that `next` has just found. Its type is empty if the stream gave none. */
  type = "";
  readonly data: ByteBuffer;
  /** These two hold until the stream changes them. */
  id = "";
  retry?: number;

  private readonly short: ByteBuffer;
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  private state: "name" | "colon" | "value" = "name";
  private name = "";
  private target?: ByteBuffer;
  private isFirstLine = true;
  private followsCr = false;
  private hasData = false;
  private isDispatched = false;

  /** `stray` gets the lines that are neither a field nor a comment, as far as they fit. Servers put errors there. */
  constructor(
    lease: Lease,
    private readonly filter?: EventFilter,
    private readonly stray?: ByteBuffer,
  ) {
    this.data = new ByteBuffer(lease);
    this.short = new ByteBuffer(lease, MAX_SHORT_BYTES);
  }

  feed(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.at = 0;
  }

  /** True when an event is whole, and false when more bytes are needed. Throws if the event does not fit. */
  next(): boolean {
    const { bytes } = this;
    if (this.isDispatched) this.reset();
    while (this.at < bytes.length) {
      const byte = bytes[this.at];
      const endsCrLf = this.followsCr && byte === LF;
      this.followsCr = byte === CR;
      if (byte === LF || byte === CR) {
        this.at++;
        if (!endsCrLf && this.endLine()) return (this.isDispatched = true);
      } else if (this.state === "value") this.readValue();
      else if (this.state === "colon") {
        if (byte === SPACE) this.at++;
        this.state = "value";
      } else {
        this.at++;
        if (byte === COLON) this.endName(":");
        else if ((this.name += String.fromCharCode(byte)).length === MAX_NAME_BYTES) this.endName();
      }
    }
    return false;
  }

  /** Frees what it holds of the lease. */
  close(): void {
    this.data.close();
    this.short.close();
  }

  private endName(colon = ""): void {
    if (this.isFirstLine && this.name.startsWith(BOM)) this.name = this.name.slice(BOM.length);
    const { name } = this;
    this.state = "colon";
    this.target = name === "event" || name === "id" || name === "retry" ? this.short : undefined;
    if (name && name !== "data" && !this.target) {
      this.state = "value";
      this.target = this.stray;
      // An `error` field is none of the standard's, and its value is the error.
      if (name !== "error") this.stray?.write(new Uint8Array(Array.from(name + colon, (it) => it.charCodeAt(0))));
    }
    if (name !== "data") return;
    if (this.filter?.wants?.(this.type) !== false) this.target = this.data;
    if (this.hasData && this.target?.writeText("\n") === false) throw this.overflow();
    this.hasData = true;
  }

  private readValue(): void {
    const { bytes, at } = this;
    const end = Scan.lineEnd(bytes, at);
    this.at = end < 0 ? bytes.length : end;
    const value = bytes.subarray(at, this.at);
    if (!this.target && this.name === "data") this.filter?.skim?.(value, this.type);
    else if (this.target?.write(value) === false && this.target !== this.stray) throw this.overflow();
  }

  /** True if the line was blank, and ended an event. */
  private endLine(): boolean {
    const hadColon = this.state !== "name";
    if (!hadColon) this.endName();
    const { name, short } = this;
    const value = short.length ? short.text() : "";
    if (name === "event") this.type = value;
    else if (name === "id" && !value.includes("\0")) this.id = value;
    else if (name === "retry" && DIGITS.test(value)) this.retry = Number(value);
    short.truncate(0);
    if (this.target === this.stray) this.stray?.writeText(" ");
    this.state = "name";
    this.name = "";
    this.isFirstLine = false;
    if (name || hadColon) return false;
    if (!this.hasData) this.reset();
    return this.hasData;
  }

  private reset(): void {
    this.type = "";
    this.data.truncate(0);
    this.hasData = this.isDispatched = false;
  }

  private overflow(): Error {
    if (this.short.length === MAX_SHORT_BYTES) return tooLarge(`An event's ${this.name} field`);
    return outOfRoom(this.data.lease, "An event");
  }
}
