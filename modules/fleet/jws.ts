// A bundle's envelope: a compact JWS (RFC 7515) with ES256. It stays on the call's lease throughout.
import { Failure, type FailureCode, quote } from "../base/failure";
import { JsonError } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { Scan } from "../base/text/scan";
import { decodeBase64 } from "./base64";

/** The largest legal settings make a bundle of about 12,700 bytes. */
export const MAX_BUNDLE_BYTES = 16384;

const MAX_HEADER_DIGITS = 1024;
const SIGNATURE_DIGITS = 86;
/** Of blank space before the bundle, and again after it. */
const MAX_BLANKS = 256;
const SPACE = 0x20;
/** Decoded in one turn. A multiple of four. */
const SLICE_DIGITS = 1024;

export type Verify = (message: readonly Uint8Array[], signature: Uint8Array) => boolean;

export function badBundle(code: FailureCode, message: string): Failure {
  return new Failure(code, message, "Publish a bundle as porthole fleet sign prints it.");
}

function malformed(what = "is cut short, or is not a compact JWS"): Failure {
  return badBundle("MalformedBundle", `The bundle ${what}.`);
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
  const bytes = decodeBase64(text.bytes(from, to));
  if (!bytes) throw malformed();
  return bytes;
}

function append(buffer: ByteBuffer, bytes: Uint8Array): void {
  if (!buffer.write(bytes)) throw noMemory("the bundle");
}

function checkHeader(header: ByteBuffer): void {
  let algorithm = "";
  try {
    JsonSpan.of(header).forEach((value, name) => {
      if (name === "alg") algorithm = value.short();
      if (name === "crit") throw malformed('has "crit" in its header, and the device knows no extension');
    });
  } catch (error) {
    throw error instanceof JsonError ? malformed() : error;
  }
  if (algorithm === "ES256") return;
  throw badBundle("WrongAlgorithm", `The bundle's "alg" is ${quote(algorithm, 16)}, and has to be "ES256".`);
}

/**
 * Checks the bundle in `text`, and then decodes its payload into `payload`, which uses `text` up. It yields wherever the
 * app should get a turn, and returns a fingerprint of the payload.
 */
export function* openJws(text: ByteBuffer, payload: ByteBuffer, verify: Verify): Generator<void, number> {
  let start = 0;
  let end = text.length;
  while (start < Math.min(end, MAX_BLANKS) && text.at(start) <= SPACE) start++;
  while (end > Math.max(start, text.length - MAX_BLANKS) && text.at(end - 1) <= SPACE) end--;
  const headerEnd = findDot(text, start);
  if (headerEnd - start > MAX_HEADER_DIGITS) throw malformed();
  const header = new ByteBuffer(text.lease);
  append(header, decode(text, start, headerEnd));
  checkHeader(header);
  header.close();

  const payloadEnd = findDot(text, headerEnd + 1);
  if (end - payloadEnd - 1 !== SIGNATURE_DIGITS) throw malformed();
  const signature = decode(text, payloadEnd + 1, end);
  yield;
  if (!verify(text.pieces(start, payloadEnd), signature)) {
    throw badBundle(
      "BadSignature",
      "The bundle's signature does not hold: it was changed, or signed with another key.",
    );
  }

  let fingerprint = 0;
  for (let at = headerEnd + 1; at < payloadEnd; at += SLICE_DIGITS) {
    yield;
    const bytes = decode(text, at, Math.min(at + SLICE_DIGITS, payloadEnd));
    for (let index = 0; index < bytes.length; index++) fingerprint = (Math.imul(fingerprint, 31) + bytes[index]) | 0;
    text.discardBefore(at);
    append(payload, bytes);
  }
  text.close();
  return fingerprint >>> 0;
}

// So that the linker leaves it in flash.
Object.freeze(openJws.prototype);
