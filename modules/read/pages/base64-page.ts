import { JsonText } from "../../base/json/values";
import { ByteBuffer } from "../../base/memory/buffer";
import type { Sink } from "../../base/stage";
import { base64InPlace, base64Length } from "../../base/text/base64";
import type { PageResult, Window } from "./text-page";

/** As much as is converted at once. It is a multiple of three. */
const STEP_BYTES = 510;

/** A binary body from `offset` to its end, as base64. A part of one is of no use, so it is given whole or not at all. */
export class Base64Page implements Sink {
  private readonly received: ByteBuffer;
  private toSkip: number;
  private fits = true;

  constructor({ lease, cap, offset }: Window) {
    this.received = new ByteBuffer(lease, (cap >> 2) * 3);
    this.toSkip = offset;
  }

  write(bytes: Uint8Array): boolean {
    const skipped = Math.min(this.toSkip, bytes.length);
    this.toSkip -= skipped;
    return (this.fits = this.received.write(bytes.subarray(skipped)));
  }

  result(): PageResult & { encoding?: "base64" } {
    const { received } = this;
    if (this.fits && !received.length) return { body: "", truncated: false };
    const text = new ByteBuffer(received.lease);
    const scratch = new Uint8Array(base64Length(STEP_BYTES));
    for (let at = 0; this.fits && at < received.length; at += STEP_BYTES) {
      received.discardBefore(at);
      this.fits = text.write(base64InPlace(scratch, received.read(scratch.subarray(0, STEP_BYTES), at)));
    }
    received.close();
    if (this.fits) return { body: new JsonText(text), truncated: false, encoding: "base64" };
    text.close();
    return { body: "", truncated: true, hint: "The body is binary and too large to return. Use save_path." };
  }
}
