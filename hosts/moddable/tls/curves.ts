import { bigEndian, concat } from "./bytes";
import type { Primitives } from "./primitives";

export interface Point {
  readonly x: bigint;
  readonly y: bigint;
}

/** y² = x³ - 3x + b, modulo `prime`. */
export interface Curve {
  /** Its number in TLS. */
  readonly id: number;
  /** Its name in certificates. */
  readonly oid: string;
  /** The bytes in a coordinate. */
  readonly size: number;
  readonly prime: bigint;
  readonly b: bigint;
  readonly order: bigint;
  readonly base: Point;
}

const P256: Curve = Object.freeze({
  id: 23,
  oid: "1.2.840.10045.3.1.7",
  size: 32,
  prime: 0xffffffff00000001000000000000000000000000ffffffffffffffffffffffffn,
  b: 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604bn,
  order: 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  base: Object.freeze({
    x: 0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296n,
    y: 0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5n,
  }),
});

const P384: Curve = Object.freeze({
  id: 24,
  oid: "1.3.132.0.34",
  size: 48,
  prime: 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffffn,
  b: 0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aefn,
  order: 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  base: Object.freeze({
    x: 0xaa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7n,
    y: 0x3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5fn,
  }),
});

export const CURVES = Object.freeze([P256, P384]);

const UNCOMPRESSED = 4;

/** Undefined unless the bytes are an uncompressed point on the curve. */
export function decodePoint(primitives: Primitives, curve: Curve, bytes: Uint8Array): Point | undefined {
  const { size, prime, b } = curve;
  if (bytes.length !== 1 + 2 * size || bytes[0] !== UNCOMPRESSED) return undefined;
  const x = primitives.toBigInt(bytes.subarray(1, 1 + size));
  const y = primitives.toBigInt(bytes.subarray(1 + size));
  return x < prime && y < prime && (y * y) % prime === (x * x * x + (prime - 3n) * x + b) % prime
    ? { x, y }
    : undefined;
}

export function encodePoint(curve: Curve, { x, y }: Point): Uint8Array {
  return concat([UNCOMPRESSED], bigEndian(x, curve.size), bigEndian(y, curve.size));
}

/** From 1 to the order less one. Eight spare bytes make the remainder's bias negligible. */
export function randomScalar(primitives: Primitives, curve: Curve): bigint {
  return (primitives.toBigInt(primitives.random(curve.size + 8)) % (curve.order - 1n)) + 1n;
}

/** The inverse of `value`, which is from 1 to `prime` less one. */
export function invert(value: bigint, prime: bigint): bigint {
  let [remainder, nextRemainder, factor, nextFactor] = [prime, value, 0n, 1n];
  while (nextRemainder > 0n) {
    const quotient = remainder / nextRemainder;
    [remainder, nextRemainder] = [nextRemainder, remainder - quotient * nextRemainder];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  return factor < 0n ? factor + prime : factor;
}
