import { createHash, X509Certificate } from "node:crypto";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";

/** Node's TLS, held to what the device speaks, with the owner's roots beside Node's. */
export interface Context {
  /** A digest of the owner's roots. */
  readonly id: string;
  readonly secure: SecureContext;
  readonly hasUnreadableRoots: boolean;
  /** Whether a root has this certificate's key. It reads every root, so it is for rare cases. */
  readonly trustsKeyOf: (certificate: X509Certificate) => boolean;
}

const DEVICE_SPEAKS = {
  minVersion: "TLSv1.2",
  // Level 2 refuses a chain with SHA-1 or a short key in it.
  ciphers: "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:ECDHE+AESGCM:@SECLEVEL=2",
  ecdhCurve: "X25519:P-256:P-384:P-521",
  sigalgs: [256, 384, 512].map((bits) => `ECDSA+SHA${bits}:rsa_pss_rsae_sha${bits}:RSA+SHA${bits}`).join(":"),
  // An intermediate that the owner trusts is an anchor.
  allowPartialTrustChain: true,
} as const;

/** Each certificate in PEM text, written afresh; undefined for one that is damaged. OpenSSL would stop at that. */
function readRoots(text: string): (string | undefined)[] {
  const [, ...blocks] = text.split("-----BEGIN CERTIFICATE-----");
  if (blocks.length === 0 && text.trim()) return [undefined];
  return blocks.map((block) => {
    try {
      const base64 = block.slice(0, Math.max(block.indexOf("-----END CERTIFICATE-----"), 0));
      return new X509Certificate(Buffer.from(base64, "base64")).toString();
    } catch {
      return undefined;
    }
  });
}

/** Gives `last` again if it has the same roots: loading Node's takes some 30 ms. */
export function createContext(sources: readonly string[], last?: Context): Context {
  const id = createHash("sha256").update(JSON.stringify(sources)).digest("hex");
  if (id === last?.id) return last;
  const found = sources.flatMap(readRoots);
  const roots = found.filter((pem) => pem !== undefined);
  const trusted = [...rootCertificates, ...roots];
  return {
    id,
    secure: createSecureContext({ ...DEVICE_SPEAKS, ca: roots.length > 0 ? trusted : undefined }),
    hasUnreadableRoots: roots.length < found.length,
    trustsKeyOf({ publicKey }) {
      // As bytes, since Node throws at a root whose kind of key it does not know.
      const key = publicKey.export({ type: "spki", format: "der" });
      return trusted.some((pem) => new X509Certificate(pem).raw.includes(key));
    },
  };
}
