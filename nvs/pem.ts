import { X509Certificate } from "node:crypto";

const BEGIN = "-----BEGIN CERTIFICATE-----";
const END = "-----END CERTIFICATE-----";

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
  // Without its NULs, PEM that was saved as UTF-16 is PEM again.
  const blocks = bytes.toString("latin1").replaceAll("\0", "").split(BEGIN).slice(1);
  return blocks.length > 0 ? blocks.map(fromBlock) : [new X509Certificate(bytes)];
}
