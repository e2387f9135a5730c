import { decodeText } from "../../base/text/decode-text";
import { characterBoundary } from "../../base/text/utf8";
import type { Call } from "../../call/call";
import type { RequestBody } from "./request";

const PREVIEW_BYTES = 512;

/** What a preview needs of the mask. */
export interface BytesMask {
  /** The most bytes that a secret's spelling takes. */
  readonly reach: number;
  bytes(bytes: Uint8Array): boolean;
}

/** The start of a body as text, for `approve`. A stream can be read only once, so it has none. */
export function previewOf(
  { lease }: Call,
  body: Omit<RequestBody, "type"> | undefined,
  mask: BytesMask | undefined,
): string {
  if (!body?.length) return "";
  // A secret is found only if it is whole, so the bytes after the preview are read too.
  const block = lease.allocate(Math.min(body.length, PREVIEW_BYTES + (mask?.reach ?? 0)));
  const reader = body.open();
  try {
    for (let at = 0, count = 1; count && at < block.length; at += count) count = reader.read(block.subarray(at));
    mask?.bytes(block);
    const isCut = body.length > PREVIEW_BYTES;
    return decodeText(isCut ? block.subarray(0, characterBoundary(block, PREVIEW_BYTES)) : block);
  } finally {
    reader.close();
    lease.free(block);
  }
}
