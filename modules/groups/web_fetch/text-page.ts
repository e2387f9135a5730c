import type { Output } from "../../extract/reader";
import type { OutputMask } from "../../http/client";
import type { Lease } from "../../memory/budget";
import type { Sink } from "../../ports";
import { BodySink } from "../../sinks/body";
import { skip } from "../../sinks/skip";
import { encodeUtf8 } from "../../text/utf8";

/** The part of an answer that a call asks for. */
export interface Window {
  readonly lease: Lease;
  readonly cap: number;
  readonly offset: number;
  readonly mask?: OutputMask;
}

export interface PageResult {
  body: unknown;
  truncated: boolean;
  next_offset?: number;
  hint?: string;
}

/** One page of a text answer. `offset` and the cap count its UTF-8 bytes. */
export class TextPage implements Output {
  isFull = false;
  private readonly body: BodySink;
  private readonly sink: Sink;

  constructor({ lease, cap, offset, mask }: Window) {
    // The document's byte-order mark is gone by now, so a U+FEFF here is part of the answer.
    this.body = new BodySink(lease, cap, offset, false);
    const page = skip(offset, this.body);
    this.sink = mask?.stream(page) ?? page;
  }

  write(text: string): boolean {
    this.isFull ||= !this.sink.write(encodeUtf8(text));
    return !this.isFull;
  }

  result(): PageResult {
    if (!this.isFull) this.sink.end?.();
    return this.body.result("text/plain");
  }
}
