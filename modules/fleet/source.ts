// Where a device's signed settings are, and whose they must be. Only the owner's own tools set these two keys.
import { decodeBase64 } from "../base/text/base64";
import { parseUrl, type Url } from "../base/url/url";
import { badPolicy } from "../policy/spec";

export const FLEET_URL_KEY = "fleet_url";
export const FLEET_KEY_KEY = "fleet_key";

const MAX_URL_CHARS = 512;
/** A key takes 178 as OpenSSL writes it. */
const MAX_KEY_CHARS = 256;
/** The DER before the point is the same for every P-256 public key, and so is its base64. */
const P256_OPENING = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE";
const P256_BYTES = 91;
const ID_DIGITS = 16;

export interface FleetKey {
  /** A SubjectPublicKeyInfo in DER. */
  readonly der: Uint8Array;
  /** The first digits of its point, which tell it from the owner's other keys. */
  readonly id: string;
}

export function parseFleetUrl(text: string): Url {
  if (text.length <= MAX_URL_CHARS) return parseUrl(text);
  throw badPolicy(`${FLEET_URL_KEY} is over ${MAX_URL_CHARS} characters.`, "Use a shorter URL.");
}

export function parseFleetKey(pem: string): FleetKey {
  const start = pem.length <= MAX_KEY_CHARS ? pem.indexOf(P256_OPENING) : -1;
  const digits = start < 0 ? "" : pem.slice(start, pem.indexOf("-----END"));
  const der = decodeBase64(digits);
  if (der.length === P256_BYTES) return { der, id: digits.slice(P256_OPENING.length).slice(0, ID_DIGITS) };
  throw badPolicy(`${FLEET_KEY_KEY} is not ${pem ? "a P-256 public key in PEM" : "set"}.`, "Use --fleet-key.");
}
