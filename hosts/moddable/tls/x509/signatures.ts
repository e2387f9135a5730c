import { concat } from "../bytes";
import { type Curve, CURVES, decodePoint, invert, type Point } from "../curves";
import { untrusted } from "../faults";
import { digestOf, type HashName, type Primitives } from "../primitives";
import { type Certificate, showName } from "./certificate";
import { Der, malformed, OID, SEQUENCE } from "./der";

export type PublicKey = RsaKey | EcdsaKey;

interface RsaKey {
  readonly kind: "rsa";
  readonly size: number;
  readonly modulus: bigint;
  readonly exponent: bigint;
}

interface EcdsaKey {
  readonly kind: "ecdsa";
  readonly curve: Curve;
  readonly point: Point;
}

export interface Scheme {
  readonly kind: PublicKey["kind"];
  readonly hash: HashName;
  /** Its number in TLS. */
  readonly id: number;
  /** Its name in certificates. */
  readonly oid: string;
}

export const SCHEMES: readonly Scheme[] = Object.freeze([
  Object.freeze({ kind: "ecdsa", hash: "SHA256", id: 0x0403, oid: "1.2.840.10045.4.3.2" }),
  Object.freeze({ kind: "ecdsa", hash: "SHA384", id: 0x0503, oid: "1.2.840.10045.4.3.3" }),
  Object.freeze({ kind: "ecdsa", hash: "SHA512", id: 0x0603, oid: "1.2.840.10045.4.3.4" }),
  Object.freeze({ kind: "rsa", hash: "SHA256", id: 0x0401, oid: "1.2.840.113549.1.1.11" }),
  Object.freeze({ kind: "rsa", hash: "SHA384", id: 0x0501, oid: "1.2.840.113549.1.1.12" }),
  Object.freeze({ kind: "rsa", hash: "SHA512", id: 0x0601, oid: "1.2.840.113549.1.1.13" }),
]);

const RSA_KEY = "1.2.840.113549.1.1.1";
const EC_KEY = "1.2.840.10045.2.1";
/** The OID of the SHA-2 family. One more byte picks the member: 1, 2 and 3 for 32, 48 and 64 bytes. */
const SHA2 = Object.freeze([0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02]);

const MIN_RSA_BITS = 2048;
/** With the exponent's bound, this limits how long one signature holds the processor. */
const MAX_RSA_BITS = 4096;
const MAX_EXPONENT_BYTES = 4;

/** How the certificate is signed. Throws when that is too weak or unknown. */
export function schemeOf({ algorithm, subject }: Certificate): Scheme {
  const scheme = SCHEMES.find(({ oid }) => oid === algorithm);
  if (scheme) return scheme;
  throw untrusted(`The certificate ${showName(subject)} is signed with ${nameOf(algorithm)}, which is not accepted.`);
}

function nameOf(algorithm: string): string {
  switch (algorithm) {
    case "1.2.840.113549.1.1.4":
      return "MD5";
    case "1.2.840.113549.1.1.5":
    case "1.2.840.10045.4.1":
      return "SHA-1";
    case "1.2.840.113549.1.1.10":
      return "RSA-PSS";
    default:
      return `algorithm ${algorithm}`;
  }
}

/** Throws when the certificate's key is too weak, of an unknown kind, or not a key at all. */
export function keyOf(primitives: Primitives, { keyInfo, subject }: Certificate): PublicKey {
  const refuse = (what: string) => untrusted(`The certificate ${showName(subject)} has ${what}.`);
  const info = new Der(keyInfo);
  const algorithm = info.enter(SEQUENCE);
  const kind = algorithm.oid();

  if (kind === RSA_KEY) {
    const numbers = new Der(info.bits()).enterLast(SEQUENCE);
    const modulus = numbers.unsigned();
    const bits = modulus.length * 8 - (Math.clz32(modulus[0]) - 24);
    if (bits < MIN_RSA_BITS || bits > MAX_RSA_BITS)
      throw refuse(`a ${bits}-bit RSA key; ${MIN_RSA_BITS} to ${MAX_RSA_BITS} bits are accepted`);
    const exponentBytes = numbers.unsigned();
    const exponent = exponentBytes.length <= MAX_EXPONENT_BYTES ? primitives.toBigInt(exponentBytes) : 0n;
    if (exponent < 3n || exponent % 2n === 0n) throw refuse("an RSA exponent that is not accepted");
    return { kind: "rsa", size: modulus.length, modulus: primitives.toBigInt(modulus), exponent };
  }

  const curveName = kind === EC_KEY && algorithm.next === OID ? algorithm.oid() : undefined;
  const curve = CURVES.find(({ oid }) => oid === curveName);
  if (!curve) throw refuse("a key that is not RSA, P-256 or P-384");
  const point = decodePoint(primitives, curve, info.bits());
  if (!point) throw refuse("a key that is not a point on its curve");
  return { kind: "ecdsa", curve, point };
}

export function verify(
  primitives: Primitives,
  key: PublicKey,
  scheme: Scheme,
  signed: Uint8Array,
  signature: Uint8Array,
): boolean {
  if (key.kind !== scheme.kind) return false;
  const digest = digestOf(primitives, scheme.hash, signed);
  if (key.kind === "rsa") return verifyRsa(primitives, key, digest, signature);
  return verifyEcdsa(primitives, key, digest, signature);
}

/** Builds the one right padding and compares. Parsing the padding instead is how forgeries get in. */
function verifyRsa(primitives: Primitives, key: RsaKey, digest: Uint8Array, signature: Uint8Array): boolean {
  if (signature.length !== key.size) return false;
  let base = primitives.toBigInt(signature);
  if (base >= key.modulus) return false;
  let power = base;
  for (let rest = key.exponent >> 1n; rest > 0n; rest >>= 1n) {
    base = (base * base) % key.modulus;
    if (rest & 1n) power = (power * base) % key.modulus;
  }

  const size = digest.length;
  const info = concat([SEQUENCE, size + 17, SEQUENCE, 13, OID, 9], SHA2, [size / 16 - 1, 5, 0, 4, size], digest);
  const padding = new Uint8Array(key.size - info.length - 3).fill(0xff);
  return power === primitives.toBigInt(concat([0, 1], padding, [0], info));
}

function verifyEcdsa(primitives: Primitives, key: EcdsaKey, digest: Uint8Array, signature: Uint8Array): boolean {
  const { curve, point } = key;
  const { order } = curve;
  const numbers = new Der(signature).enterLast(SEQUENCE);
  const [r, s] = [numbers.unsigned(), numbers.unsigned()].map((bytes) => {
    if (bytes.length > curve.size) throw malformed();
    return primitives.toBigInt(bytes);
  });
  numbers.finish();
  if (r === 0n || s === 0n || r >= order || s >= order) return false;

  const message = primitives.toBigInt(digest.subarray(0, curve.size));
  const inverse = invert(s, order);
  const sum = primitives.multiplyTwo(curve, (message * inverse) % order, curve.base, (r * inverse) % order, point);
  return sum !== undefined && sum.x % order === r;
}
