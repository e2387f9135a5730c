import { JsonText } from "../base/json/values";
import { type Lease, noMemory } from "../base/memory/budget";
import { BLOCK_BYTES, bufferBytes, ByteBuffer } from "../base/memory/buffer";
import type { Charset, Charsets, Sink } from "../base/ports";
import { base64InPlace, base64Length } from "../base/text/base64";
import { Scan } from "../base/text/scan";
import { BodyKind } from "./body-kind";
import { toUtf8 } from "../base/text/charset";
import { isWide } from "./charsets/declaration";
import { ASCII_ONLY, charsetLabelled, nameOf } from "./charsets/labels";
import { SNIFFED_BYTES } from "./charsets/sniff";
import { UTF_8 } from "../base/text/unicode";
import { isEventStream } from "./events";

export interface BodyResult {
  body: JsonText | "";
  truncated: boolean;
  next_offset?: number;
  encoding?: "base64";
  /** A charset that could not be decoded. */
  charset?: string;
  hint?: string;
}

export interface BodyOptions {
  readonly cap: number;
  /** How many of the body's bytes to pass over. */
  readonly offset: number;
  /** The `Content-Type`. */
  readonly type: string | undefined;
  readonly charsets?: Charsets;
}

const MAX_MARK_BYTES = 3;
/** As much as is converted at once: a multiple of three, for base64. It grows threefold at most. */
const STEP_BYTES = 510;

/** What a `BodySink` takes of its lease. One that converts frees each old block only after it has filled a new one. */
export function bodyBytes(cap: number): number {
  return bufferBytes(cap + MAX_MARK_BYTES) + BLOCK_BYTES;
}

/** Collects a page of a body on a lease, up to a cap or as far as the lease allows. Offsets count the bytes as sent. */
export class BodySink implements Sink {
  private readonly received: ByteBuffer;
  /** The start of the body, where this page has a later part. */
  private readonly passedOpening: ByteBuffer | undefined;
  private readonly kind: BodyKind;
  private toSkip: number;
  private isComplete = false;

  constructor(
    private readonly lease: Lease,
    private readonly options: BodyOptions,
  ) {
    this.received = new ByteBuffer(lease, options.cap + MAX_MARK_BYTES);
    this.passedOpening = options.offset ? new ByteBuffer(lease, SNIFFED_BYTES) : undefined;
    this.kind = new BodyKind(options.type, this.passedOpening ?? this.received);
    this.toSkip = options.offset;
  }

  /** One byte past the page shows that the body goes on. Events matter as they come. */
  get mostBytes(): number | undefined {
    const { offset, cap, type } = this.options;
    return isEventStream(type) ? undefined : offset + cap + MAX_MARK_BYTES + 1;
  }

  write(bytes: Uint8Array): boolean {
    const { received, toSkip } = this;
    const { cap } = this.options;
    this.passedOpening?.write(bytes);
    this.kind.observe(bytes);
    this.toSkip = Math.max(0, toSkip - bytes.length);
    if (toSkip >= bytes.length) return true;
    if (received.write(toSkip ? bytes.subarray(toSkip) : bytes)) {
      return received.length <= cap || received.length <= cap + this.markBytes;
    }
    if (!received.length) throw noMemory("the body");
    return false;
  }

  end(): void {
    this.isComplete = true;
  }

  /** Call once. */
  result(): BodyResult {
    const { kind, markBytes } = this;
    const { label, isBinary } = kind.settle();
    this.passedOpening?.close();
    const charset = label ? charsetLabelled(label, this.options.charsets) : UTF_8;
    const isText = !this.received.length || !(isBinary || (!charset && isWide(label)));
    const result = (isText && this.asText(charset ?? ASCII_ONLY, label, markBytes)) || this.asBinary();
    if (!charset) {
      result.charset = label;
      result.hint = `The charset ${label} is not decoded, so only ASCII is readable. Use save_path for the bytes.`;
    }
    return result;
  }

  /** The length of a byte-order mark at the start of this page. */
  private get markBytes(): number {
    return this.options.offset ? 0 : this.kind.markBytes;
  }

  private asText(charset: Charset, label: string | undefined, start: number): BodyResult | undefined {
    const { received, kind } = this;
    const { offset, cap } = this.options;
    const { length } = received;
    let end = Math.min(length, start + cap);
    if ((charset === UTF_8 || kind.isSelfDeclared) && (end < length || !this.isComplete))
      end = received.characterBoundary(end);
    const reading = charset.extendsAscii ? this.readingAsUtf8(end) : "malformed";
    // A page that was saved again as UTF-8 often keeps its old `<meta>`.
    const isFlawless = reading === "ascii" || (reading === "utf-8" && (charset === UTF_8 || kind.isSelfDeclared));
    if (!isFlawless && !kind.mayRepair) return undefined;

    let text = received;
    let replaced = false;
    if (isFlawless && !start) received.truncate(end);
    else ({ end, replaced } = this.convert(start, isFlawless ? UTF_8 : charset, (text = new ByteBuffer(this.lease))));
    const result: BodyResult = { body: new JsonText(text, isFlawless ? offset + start : undefined), truncated: false };
    if (replaced) result.hint = `Some bytes are not valid ${label ?? "utf-8"}, and are shown as U+FFFD.`;
    else if (!isFlawless && reading === "utf-8" && nameOf(label as string) === "windows-1252") {
      result.hint = `The body is labelled ${label} but looks like UTF-8, so it may be garbled.`;
    }
    if (this.isComplete && end === length) return result;
    if (end === start) result.hint = "The next character does not fit. Raise max_body_bytes.";
    return { ...result, truncated: true, next_offset: offset + end };
  }

  private readingAsUtf8(end: number): "ascii" | "utf-8" | "malformed" {
    let isAscii = true;
    for (let at = 0, next; at < end; at = next) {
      next = at + BLOCK_BYTES < end ? this.received.characterBoundary(at + BLOCK_BYTES) : end;
      const bytes = this.received.bytes(at, next);
      const ascii = Scan.asciiEnd(bytes, 0);
      if (Scan.utf8End(bytes, ascii) < bytes.length) return "malformed";
      isAscii &&= ascii === bytes.length;
    }
    return isAscii ? "ascii" : "utf-8";
  }

  /** Moves as much as fits to `text`, as UTF-8. Gives how far that is, and whether a character was replaced. */
  private convert(start: number, charset: Charset, text: ByteBuffer): { end: number; replaced: boolean } {
    const { received } = this;
    const scratch = new Uint8Array(Math.min(STEP_BYTES, 3 * received.length));
    let end = start;
    let replaced = false;
    while (end < received.length) {
      const next = Math.min(end + STEP_BYTES, received.length);
      const { length } = text;
      const target = scratch.subarray(0, this.options.cap - length);
      const step = toUtf8(received.bytes(end, next), charset, target, this.isComplete && next === received.length);
      if (!step.read) break;
      if (!text.write(target.subarray(0, step.written))) {
        if (!length) throw noMemory("the body");
        text.truncate(length);
        break;
      }
      replaced ||= step.replaced;
      received.discardBefore((end += step.read));
    }
    received.close();
    return { end, replaced };
  }

  private asBinary(): BodyResult {
    const { received } = this;
    const text = new ByteBuffer(this.lease);
    const scratch = new Uint8Array(base64Length(STEP_BYTES));
    let fits = this.isComplete && base64Length(received.length) <= this.options.cap;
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
