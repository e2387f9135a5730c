import { JsonText } from "../../base/json/values";
import { ByteBuffer } from "../../base/memory/buffer";
import { base64InPlace, base64Length } from "../../base/text/base64";
import { BytePage } from "./byte-page";
import type { PageResult, Window } from "./text-page";

/** As much as is converted at once. It is a multiple of three. */
const STEP_BYTES = 510;

/** A binary body from `offset` to its end, as base64. A part of one is of no use, so it is given whole or not at all. */
export class Base64Page extends BytePage {
  constructor({ lease, cap, offset }: Window) {
    super(lease, (cap >> 2) * 3, offset);
  }

  result(): PageResult & { encoding?: "base64" } {
    const received = this.buffer;
    let fits = !this.isFull;
    if (fits && !received.length) return { body: "", truncated: false };
    const text = new ByteBuffer(received.lease);
    const scratch = new Uint8Array(base64Length(STEP_BYTES));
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
