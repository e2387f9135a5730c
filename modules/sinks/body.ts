import { charsetLabel, mediaKind } from "../http/media-type";
import { JsonText } from "../json/values";
import { type Lease, noMemory } from "../memory/budget";
import { BLOCK_BYTES, bufferBytes, ByteBuffer } from "../memory/buffer";
import type { Sink } from "../ports";
import { base64InPlace, base64Length } from "../text/base64";
import { type Charset, charsetOf, transcode } from "../text/charset";
import { decodeUtf8, startsWithBom, utf8Decoder } from "../text/utf8";

export interface BodyResult {
  body: JsonText | "";
  truncated: boolean;
  next_offset?: number;
  encoding?: "base64";
  /** A charset that could not be decoded. */
  charset?: string;
  hint?: string;
}

const BOM_BYTES = 3;
/** As much as is looked at to tell text from binary. */
const SNIFFED_BYTES = 256;
/** As much as is converted at once: a multiple of three, for base64. It grows threefold at most. */
const STEP_BYTES = 510;

export function looksBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).some((byte) => byte < 8 || (byte > 13 && byte < 32 && byte !== 27));
}

/** What a `BodySink` takes of its lease. One that converts frees each old block only after it has filled a new one. */
export function bodyBytes(cap: number): number {
  return bufferBytes(cap + BOM_BYTES) + BLOCK_BYTES;
}

/** Collects a body on a lease, up to a cap or as far as the lease allows. */
export class BodySink implements Sink {
  private readonly received: ByteBuffer;
  private isComplete = false;

  /** `offset` is how much of the body was skipped. */
  constructor(
    private readonly lease: Lease,
    private readonly cap: number,
    private readonly offset: number,
    private readonly dropsBom = !offset,
  ) {
    this.received = new ByteBuffer(lease, cap + BOM_BYTES);
  }

  write(bytes: Uint8Array): boolean {
    const { received, cap } = this;
    if (received.write(bytes)) return received.length <= cap || received.length <= cap + this.bomBytes;
    if (!received.length) throw noMemory("the body");
    return false;
  }

  end(): void {
    this.isComplete = true;
  }

  /** Call once. */
  result(contentType?: string): BodyResult {
    const { received } = this;
    const label = this.bomBytes ? undefined : charsetLabel(contentType);
    const charset = charsetOf(label);
    const kind = mediaKind(contentType);
    const trusted = kind === "text" && charset !== "foreign";
    const binary = received.length > 0 && (kind === "binary" || (!trusted && looksBinary(received.piece(0))));
    // Under a type that is not text, only flawless UTF-8 counts as text.
    const mayRepair = kind === "text" || !!label || !contentType;
    const result = (!binary && this.asText(charset, mayRepair)) || this.asBinary();
    if (charset === "foreign" && kind !== "binary") {
      result.charset = label;
      result.hint ??= `The charset ${label} is not decoded, so only ASCII is readable. Use save_path for the bytes.`;
    }
    return result;
  }

  private get bomBytes(): number {
    return this.dropsBom && startsWithBom(this.received.piece(0)) ? BOM_BYTES : 0;
  }

  private asText(charset: Charset, mayRepair: boolean): BodyResult | undefined {
    const { received, bomBytes, offset } = this;
    const { length } = received;
    let end = Math.min(length, bomBytes + this.cap);
    if (charset === "utf-8" && (end < length || !this.isComplete)) end = received.characterBoundary(end);
    const isFlawless = charset === "utf-8" && this.isUtf8(end);
    if (!isFlawless && !mayRepair) return undefined;

    let text = received;
    if (isFlawless && !bomBytes) received.truncate(end);
    else end = this.convert(bomBytes, end, charset, (text = new ByteBuffer(this.lease)));
    const body = new JsonText(text, isFlawless ? offset + bomBytes : undefined);
    if (this.isComplete && end === length) return { body, truncated: false };
    const result: BodyResult = { body, truncated: true, next_offset: offset + end };
    if (end === bomBytes) result.hint = "The next character does not fit. Raise max_body_bytes.";
    return result;
  }

  /** Where the step from `at` ends, between characters. */
  private stepEnd(at: number, end: number): number {
    return at + STEP_BYTES < end ? this.received.characterBoundary(at + STEP_BYTES) : end;
  }

  private isUtf8(end: number): boolean {
    const decoder = utf8Decoder();
    for (let at = 0, next; at < end; at = next) {
      next = at + BLOCK_BYTES < end ? this.received.characterBoundary(at + BLOCK_BYTES) : end;
      if (decodeUtf8(this.received.bytes(at, next), decoder) === undefined) return false;
    }
    return true;
  }

  /** Moves as much as fits to `text`, as UTF-8, and gives how far that is. */
  private convert(from: number, end: number, charset: Charset, text: ByteBuffer): number {
    const scratch = new Uint8Array(3 * Math.min(STEP_BYTES, end));
    let at = from;
    for (let next = at; at === next && at < end; this.received.discardBefore(at)) {
      next = this.stepEnd(at, end);
      const { length } = text;
      const { read, written } = transcode(this.received.bytes(at, next), charset, this.cap - length, scratch);
      if (text.write(scratch.subarray(0, written))) at += read;
      else if (length) text.truncate(length);
      else throw noMemory("the body");
    }
    this.received.close();
    return at;
  }

  private asBinary(): BodyResult {
    const { received } = this;
    const text = new ByteBuffer(this.lease);
    const scratch = new Uint8Array(base64Length(STEP_BYTES));
    let fits = this.isComplete && base64Length(received.length) <= this.cap;
    for (let at = 0; fits && at < received.length; at += STEP_BYTES) {
      received.discardBefore(at);
      fits = text.write(base64InPlace(scratch, received.read(scratch.subarray(0, STEP_BYTES), at)));
    }
    received.close();
    if (fits) return { body: new JsonText(text), truncated: false, encoding: "base64" };
    text.close();
    return { body: "", truncated: true, hint: "The body is binary and too large to return. Use save_path." };
  }
}
