import type { Curve, Point } from "./curves";

/** What TLS needs in native code. Everything above this is plain TypeScript, and runs on Node too. */
export interface Primitives {
  random(count: number): Uint8Array;
  hash(name: HashName): Hash;
  aesGcm(key: Uint8Array): Aead;
  /** Reads a big-endian number of at least one byte. */
  toBigInt(bytes: Uint8Array): bigint;
  /** Skips white space. Throws on other characters that are not base64. */
  fromBase64(text: string): Uint8Array;
  /** k·P, for a point known to be on the curve. Undefined is the point at infinity. */
  multiply(curve: Curve, k: bigint, p: Point): Point | undefined;
  /** k·P + l·Q, likewise. */
  multiplyTwo(curve: Curve, k: bigint, p: Point, l: bigint, q: Point): Point | undefined;
}

export type HashName = "SHA256" | "SHA384" | "SHA512";

export interface Hash {
  update(bytes: Uint8Array): void;
  /** Of all that was given so far; more may follow. */
  digest(): Uint8Array;
}

/** Works on `text` in place. */
export interface Aead {
  /** Returns the tag. */
  seal(nonce: Uint8Array, header: Uint8Array, text: Uint8Array): Uint8Array;
  /** False when the tag is wrong; `text` is then of no use. */
  open(nonce: Uint8Array, header: Uint8Array, text: Uint8Array, tag: Uint8Array): boolean;
}

export function digestOf(primitives: Primitives, name: HashName, ...parts: Uint8Array[]): Uint8Array {
  const hash = primitives.hash(name);
  for (const part of parts) hash.update(part);
  return hash.digest();
}
