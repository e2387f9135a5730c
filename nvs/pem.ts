import { createPrivateKey, createPublicKey, type KeyObject, X509Certificate } from "node:crypto";

const BEGIN = "-----BEGIN CERTIFICATE-----";
const END = "-----END CERTIFICATE-----";

const KEY_BLOCK = /-----BEGIN ((?:[A-Z]+ )?(?:PUBLIC|PRIVATE) KEY)-----([^-]*)-----END \1-----/g;

/** Without its NULs, PEM that was saved as UTF-16 is PEM again. */
function pemText(bytes: Buffer): string {
  return bytes.toString("latin1").replaceAll("\0", "");
}

function fromBlock(block: string): X509Certificate {
  const [body, rest] = block.split(END);
  if (rest === undefined || /[^\sA-Za-z\d+/=]/.test(body)) throw new Error("A certificate is cut short or broken.");
  // Decoded here, because OpenSSL wants its own line ends.
  return new X509Certificate(Buffer.from(body, "base64"));
}

/**
 * The certificates of a PEM or DER file, and nothing else of it: PEM may hold the private key too.
 * Throws if there is none, or if any is broken. `toString()` gives each as plain PEM.
 */
export function certificatesIn(bytes: Buffer): X509Certificate[] {
  const blocks = pemText(bytes).split(BEGIN).slice(1);
  return blocks.length > 0 ? blocks.map(fromBlock) : [new X509Certificate(bytes)];
}

/** The one P-256 key in a PEM file. */
function keyIn(name: string, text: string, kind: "public" | "private"): KeyObject {
  const blocks = [...text.matchAll(KEY_BLOCK)];
  if (blocks.length > 1) throw new Error(`${name} holds more than one key.`);
  let key;
  try {
    const [[, label, body]] = blocks;
    const der = { key: Buffer.from(body, "base64"), format: "der" } as const;
    if (kind === "public") key = createPublicKey({ ...der, type: "spki" });
    else key = createPrivateKey({ ...der, type: label.startsWith("EC") ? "sec1" : "pkcs8" });
  } catch {
    throw new Error(`${name} is not a ${kind} key in PEM, as porthole fleet keygen writes it.`);
  }
  const type = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType;
  if (type !== "prime256v1") throw new Error(`${name} is a key for ${type}, and ES256 needs one for P-256.`);
  return key;
}

/** A fleet's public key, as the plain PEM that a device reads. */
export function publicKeyIn(name: string, bytes: Buffer): string {
  const text = pemText(bytes);
  if (text.includes("PRIVATE KEY")) {
    throw new Error(`${name} holds a private key, which must never be on a device. Give the .pub file.`);
  }
  // By way of its coordinates, because a file may have the point in its compressed form.
  const key = keyIn(name, text, "public").export({ format: "jwk" });
  return createPublicKey({ key, format: "jwk" }).export({ type: "spki", format: "pem" }).toString();
}

export function privateKeyIn(name: string, bytes: Buffer): KeyObject {
  const text = pemText(bytes);
  if (text.includes("PUBLIC KEY") && !text.includes("PRIVATE KEY")) {
    throw new Error(`${name} is a public key. Signing takes the private one, whose name has no .pub.`);
  }
  if (/BEGIN ENCRYPTED|4,ENCRYPTED/.test(text)) throw new Error(`${name} has a passphrase, which is not supported.`);
  return keyIn(name, text, "private");
}
