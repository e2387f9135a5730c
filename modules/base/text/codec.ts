declare const TextEncoder: new () => { encode(text: string): Uint8Array };
declare const TextDecoder: new (label: string, options: object) => { decode(bytes: Uint8Array): string };

const STRICT = Object.freeze({ fatal: true, ignoreBOM: true });

/**
 * Between text and a stretch of UTF-8. On XS the views and coders that this takes cost more than a short text does, so
 * the Moddable host reads and writes XS's strings directly, in hosts/moddable/core/codec.ts.
 */
export class Codec {
  /** Undefined for malformed bytes. */
  static decode(bytes: Uint8Array, from: number, to: number): string | undefined {
    try {
      return new TextDecoder("utf-8", STRICT).decode(to - from === bytes.byteLength ? bytes : bytes.subarray(from, to));
    } catch {
      return undefined;
    }
  }

  /** Writes all of `text` at `at`, and gives where it ends; or none of it, and gives -1. */
  static put(target: Uint8Array, at: number, text: string): number {
    const bytes = new TextEncoder().encode(text);
    if (at + bytes.length > target.length) return -1;
    target.set(bytes, at);
    return at + bytes.length;
  }
}

/** Writes `code` as a first byte and `following` more, and gives where they end. */
export function putCharacter(target: Uint8Array, at: number, code: number, following: number): number {
  target[at++] = following ? (0xff80 >> following) | (code >> (6 * following)) : code;
  while (following--) target[at++] = 0x80 | ((code >> (6 * following)) & 0x3f);
  return at;
}
