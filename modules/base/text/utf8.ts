import { Codec } from "./codec";

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

/** Percent-encoded, this many characters take 1.5 KB at most. */
const SLICE_CHARS = 128;

export function encodeUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Undefined for malformed bytes: engines differ in how they repair them, so `decodeText` does that. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  return Codec.decode(bytes, 0, bytes.byteLength);
}

/** The greatest length up to `end` that does not stop inside a character. */
export function characterBoundary(bytes: Uint8Array, end: number): number {
  for (let back = 1; back <= 3 && back <= end; back++) {
    const byte = bytes[end - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? end - back : end;
  }
  return end;
}

export function startsWithBom(bytes: Uint8Array): boolean {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

/** Up to `count` characters from `at`, without ending between the halves of a surrogate pair. */
export function sliceAt(text: string, at: number, count: number): string {
  const slice = text.slice(at, at + count);
  return slice.length === count && slice.charCodeAt(count - 1) >> 10 === 0x36 ? slice.slice(0, -1) : slice;
}

/** `text` in short slices, so that work on it never holds a long text twice in the script heap. */
export function* slicesOf(text: string, from = 0, to = Infinity): Generator<string> {
  for (let at = from, slice; (slice = sliceAt(text, at, Math.min(SLICE_CHARS, to - at))); at += slice.length)
    yield slice;
}

// So that the linker leaves it in flash.
Object.freeze(slicesOf.prototype);
