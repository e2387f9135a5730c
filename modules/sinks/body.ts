import { charsetLabel, mediaKind } from "../http/media-type";
import type { Ports, Sink } from "../ports";
import { base64InPlace, base64Length } from "../text/base64";
import { type Charset, charsetOf, transcode } from "../text/charset";
import { characterBoundary, decodeUtf8, startsWithBom } from "../text/utf8";

export interface BodyResult {
  body: string;
  truncated: boolean;
  next_offset?: number;
  encoding?: "base64";
  /** A charset that could not be decoded. */
  charset?: string;
  hint?: string;
}

const BOM_BYTES = 3;
/** Room for a byte-order mark, and for one byte that shows that the body goes on. */
const SPARE_BYTES = BOM_BYTES + 1;
const MOST_GROWTH = 3;
/** As much as is looked at to tell text from binary. */
const SNIFFED_BYTES = 256;

export function looksBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).some((byte) => byte < 8 || (byte > 13 && byte < 32 && byte !== 27));
}

/**
 * Collects a body up to a cap. The bytes stay in the host's scratch space and are converted there,
 * so the script heap only ever holds the finished string.
 */
export class BodySink implements Sink {
  private readonly buffer: Uint8Array;
  private size = 0;
  private complete = false;

  /** `offset` is how much of the body was skipped, and `length` the rest if known. */
  constructor(
    private readonly ports: Ports,
    cap: number,
    private readonly offset: number,
    length = Infinity,
    private readonly dropsBom = !offset,
  ) {
    this.buffer = ports.allocate(Math.min(cap, (length + 1) * MOST_GROWTH) + SPARE_BYTES);
  }

  write(bytes: Uint8Array): boolean {
    const piece = bytes.subarray(0, this.buffer.length - this.size);
    this.buffer.set(piece, this.size);
    this.size += piece.length;
    return this.size <= this.capacity + this.bomBytes;
  }

  end(): void {
    this.complete = true;
  }

  /** Call once. */
  result(contentType?: string): BodyResult {
    const bytes = this.buffer.subarray(0, this.size);
    // XS stores a NUL in two bytes.
    const ceiling = this.ports.bodyCeiling(2 * this.capacity);
    const label = this.bomBytes ? undefined : charsetLabel(contentType);
    const charset = charsetOf(label);
    const kind = mediaKind(contentType);
    const trusted = kind === "text" && charset !== "foreign";
    const binary = this.size > 0 && (kind === "binary" || (!trusted && looksBinary(bytes)));
    // Under a type that is not text, only flawless UTF-8 counts as text.
    const mayRepair = kind === "text" || !!label || !contentType;
    const result =
      (!binary && this.asText(charset, ceiling, mayRepair)) || this.asBinary(Math.min(this.capacity, ceiling));
    if (charset === "foreign" && kind !== "binary") {
      result.charset = label;
      result.hint ??= `The charset ${label} is not decoded, so only ASCII is readable. Use save_path for the bytes.`;
    }
    return result;
  }

  private get capacity(): number {
    return this.buffer.length - SPARE_BYTES;
  }

  private get bomBytes(): number {
    return this.dropsBom && this.size >= BOM_BYTES && startsWithBom(this.buffer) ? BOM_BYTES : 0;
  }

  private asText(charset: Charset, ceiling: number, mayRepair: boolean): BodyResult | undefined {
    const { buffer, bomBytes } = this;
    const all = buffer.subarray(bomBytes, this.size);
    const half = Math.floor(ceiling / 2);
    let room = Math.min(this.capacity, ceiling);
    if (room > half && all.length > half && all.includes(0)) room = half;

    let read = Math.min(all.length, room);
    if (charset === "utf-8" && (read < all.length || !this.complete)) read = characterBoundary(all, read);
    let body = charset === "utf-8" ? decodeUtf8(all.subarray(0, read)) : undefined;
    if (body === undefined) {
      if (!mayRepair) return undefined;
      read = transcode(all.subarray(0, read), charset, room).read;
      buffer.copyWithin(buffer.length - read, bomBytes, bomBytes + read);
      const { written } = transcode(buffer.subarray(buffer.length - read), charset, room, buffer);
      body = decodeUtf8(buffer.subarray(0, written)) as string;
    }
    if (this.complete && read === all.length) return { body, truncated: false };
    const result: BodyResult = { body, truncated: true, next_offset: this.offset + bomBytes + read };
    if (!read) result.hint = "The next character does not fit. Raise max_body_bytes.";
    return result;
  }

  private asBinary(room: number): BodyResult {
    if (!this.complete || base64Length(this.size) > room) {
      return { body: "", truncated: true, hint: "The body is binary and too large to return. Use save_path." };
    }
    return { body: decodeUtf8(base64InPlace(this.buffer, this.size)) as string, truncated: false, encoding: "base64" };
  }
}
