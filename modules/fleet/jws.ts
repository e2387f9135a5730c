// A bundle's envelope: a compact JWS (RFC 7515) with ES256. It stays on the call's lease throughout.
import { Failure, type FailureCode, quote } from "../base/failure";
import { JsonError } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { decodeBase64 } from "../base/text/base64";
import { replaceEach } from "../base/text/replace";
import { Scan } from "../base/text/scan";

/** The largest legal settings make a bundle of about 12,500 bytes. */
export const MAX_BUNDLE_BYTES = 16384;
/** It marks a failure as a refusal: a bundle came, and was not taken. */
export const REFUSAL_HINT = "Publish another bundle.";

/** Decoded at once, and so the most that a header may have. A multiple of four. */
const SLICE_DIGITS = 1024;
const SIGNATURE_BYTES = 64;
/** A signature's last digit has four bits to spare, which are zero. */
const LAST_DIGITS = "AQgw";
const SPACE = 0x20;
const URL_DIGIT = /[-_]/;

export type Verify = (message: readonly Uint8Array[], signature: Uint8Array) => boolean;

export function refusal(code: FailureCode, message: string): Failure {
  return new Failure(code, message, REFUSAL_HINT);
}

function malformed(what = "is cut short, or is not a compact JWS"): Failure {
  return refusal("MalformedBundle", `The bundle ${what}.`);
}

export function append(buffer: ByteBuffer, bytes: Uint8Array): void {
  if (!buffer.write(bytes)) throw noMemory("the bundle");
}

/** Where the first dot from `from` on stands. */
function findDot(text: ByteBuffer, from: number): number {
  for (const piece of text.pieces(from)) {
    const at = Scan.find(piece, ".", 0);
    if (at >= 0) return from + at;
    from += piece.length;
  }
  throw malformed();
}

function decode(text: ByteBuffer, from: number, to: number): Uint8Array {
  if (to - from > SLICE_DIGITS) throw malformed();
  return decodeBase64(replaceEach(text.text(from, to), URL_DIGIT, (digit) => (digit === "-" ? "+" : "/")));
}

function checkHeader(header: ByteBuffer): void {
  let algorithm = "";
  try {
    JsonSpan.of(header).forEach((value, name) => {
      if (name === "alg") algorithm = value.short();
      if (name === "crit") throw malformed('has "crit" in its header');
    });
  } catch (error) {
    throw error instanceof JsonError ? malformed() : error;
  }
  if (algorithm !== "ES256")
    throw refusal("WrongAlgorithm", `The bundle's "alg" is ${quote(algorithm, 16)}, not ES256.`);
}

/**
 * Checks the bundle in `text`, and only then decodes its payload into `payload`, which uses `text` up. Gives a fingerprint
 * of the payload. `pause` lets the app have a turn.
 */
export async function openJws(
  text: ByteBuffer,
  payload: ByteBuffer,
  verify: Verify,
  pause: () => Promise<unknown>,
): Promise<number> {
  await pause();
  const headerEnd = findDot(text, 0);
  append(payload, decode(text, 0, headerEnd));
  checkHeader(payload);
  payload.close();

  const payloadEnd = findDot(text, headerEnd + 1);
  const signature = decode(text, payloadEnd + 1, text.length);
  let start = 0;
  let end = text.length;
  while (text.at(start) <= SPACE) start++;
  while (text.at(end - 1) <= SPACE) end--;
  if (signature.length !== SIGNATURE_BYTES || !LAST_DIGITS.includes(text.text(end - 1, end))) throw malformed();
  await pause();
  if (!verify(text.pieces(start, payloadEnd), signature)) {
    throw refusal("BadSignature", "The bundle's signature does not hold: it was changed, or signed with another key.");
  }

  let fingerprint = 0;
  for (let at = headerEnd + 1; at < payloadEnd; at += SLICE_DIGITS) {
    await pause();
    const bytes = decode(text, at, Math.min(at + SLICE_DIGITS, payloadEnd));
    for (const byte of bytes) fingerprint = (Math.imul(fingerprint, 31) + byte) >>> 0;
    text.discardBefore(at);
    append(payload, bytes);
  }
  text.close();
  return fingerprint;
}
