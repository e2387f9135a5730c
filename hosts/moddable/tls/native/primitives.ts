// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- mcconfig compiles each file on its own
/// <reference path="./sdk.d.ts" />
import Crypt from "crypt";
import EC, { type Jacobian } from "ec";
import { concat, equal } from "../bytes";
import { type Curve, type Point, randomScalar } from "../curves";
import type { Aead, Hash, HashName, Primitives } from "../primitives";

/** The XS compiler binds this to the C function of that name. */
declare function native(name: string): (this: unknown, into: Uint8Array) => void;

const BLOCK_BYTES = 16;

export const primitives: Primitives = Object.freeze({
  random(count: number): Uint8Array {
    const bytes = new Uint8Array(count);
    native("porthole_fill_random").call(this, bytes);
    return bytes;
  },

  hash(name: HashName): Hash {
    const digest = new Crypt.Digest(name);
    return { update: (bytes) => digest.write(bytes), digest: () => new Uint8Array(digest.close(true)) };
  },

  aesGcm: (key: Uint8Array): Aead => new AesGcm(key),

  toBigInt: (bytes: Uint8Array) => BigInt.fromArrayBuffer(bufferOf(bytes)) as bigint,

  fromBase64: (text: string) => (Uint8Array as unknown as { fromBase64(text: string): Uint8Array }).fromBase64(text),

  multiply: (curve: Curve, k: bigint, p: Point) => finite(arithmetic(curve).mul(blind(curve, p), k)),

  multiplyTwo: (curve: Curve, k: bigint, p: Point, l: bigint, q: Point) =>
    finite(arithmetic(curve).mul2(blind(curve, p), k, blind(curve, q), l)),
});

function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}

function arithmetic({ prime, b }: Curve): EC {
  return new EC(prime - 3n, b, prime);
}

/**
 * The same point in random coordinates. The SDK keeps a scratch number for each length that it meets, and aborts
 * at thirty; this way a server cannot choose a point that makes the lengths vary.
 */
function blind(curve: Curve, { x, y }: Point): Jacobian {
  const z = randomScalar(primitives, curve);
  return { x: (x * z * z) % curve.prime, y: (y * z * z * z) % curve.prime, z };
}

function finite(point: Jacobian): Point | undefined {
  return point.z === 0n ? undefined : point;
}

/** GCM from the SDK's counter mode and GHASH. Its own `gcm` module copies to encrypt, and compares tags in variable time. */
class AesGcm implements Aead {
  private readonly counter;
  private readonly hashKey: ArrayBuffer;

  constructor(key: Uint8Array) {
    const aes = new Crypt.BlockCipher("AES", bufferOf(key));
    this.counter = new Crypt.Mode("CTR", aes);
    this.hashKey = aes.encrypt(new ArrayBuffer(BLOCK_BYTES));
  }

  seal(nonce: Uint8Array, header: Uint8Array, text: Uint8Array): Uint8Array {
    this.applyKeyStream(nonce, 2, text);
    return this.tagOf(nonce, header, text);
  }

  open(nonce: Uint8Array, header: Uint8Array, text: Uint8Array, tag: Uint8Array): boolean {
    if (!equal(this.tagOf(nonce, header, text), tag)) return false;
    this.applyKeyStream(nonce, 2, text);
    return true;
  }

  private tagOf(nonce: Uint8Array, header: Uint8Array, encrypted: Uint8Array): Uint8Array {
    const hash = new Crypt.GHASH(this.hashKey, bufferOf(header));
    hash.write(encrypted);
    const tag = new Uint8Array(hash.close());
    this.applyKeyStream(nonce, 1, tag);
    return tag;
  }

  /** Both directions are the same in counter mode, and only `decrypt` works in place on a view. */
  private applyKeyStream(nonce: Uint8Array, firstBlock: number, bytes: Uint8Array): void {
    this.counter.setIV(concat(nonce, [0, 0, 0, firstBlock]).buffer as ArrayBuffer);
    this.counter.decrypt(bytes, bytes);
  }
}
