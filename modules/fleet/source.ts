// Where a device's signed settings are, and whose they must be. Only the owner's own tools set these two keys.
import { replaceEach } from "../base/text/replace";
import { encodeUtf8 } from "../base/text/utf8";
import { formatUrl, parseUrl, type Url } from "../base/url/url";
import { badPolicy } from "../policy/spec";
import { decodeBase64 } from "./base64";

export const FLEET_URL_KEY = "fleet_url";
export const FLEET_KEY_KEY = "fleet_key";

export const MAX_URL_CHARS = 512;
/** A key takes 178 as OpenSSL writes it. */
const MAX_KEY_CHARS = 256;
const BLANK = /\s/;
/** The DER before the point is the same for every P-256 key, and so is its base64. */
const P256_PEM =
  /^-----BEGINPUBLICKEY-----(MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE([\w+/]{16})[\w+/]{70})==-----ENDPUBLICKEY-----$/;

export interface FleetKey {
  /** A SubjectPublicKeyInfo in DER. */
  readonly der: Uint8Array;
  /** The first 12 bytes of its point, in base64, which tell it from the owner's other keys. */
  readonly id: string;
}

export function parseFleetUrl(text: string): Url {
  const url = text.length <= MAX_URL_CHARS && parseUrl(text);
  if (url && formatUrl(url).length <= MAX_URL_CHARS) return url;
  throw badPolicy(`${FLEET_URL_KEY} is over ${MAX_URL_CHARS} characters.`, "Use a shorter URL.");
}

export function parseFleetKey(pem = ""): FleetKey {
  const match = pem.length <= MAX_KEY_CHARS && P256_PEM.exec(replaceEach(pem, BLANK, () => ""));
  const der = match && decodeBase64(encodeUtf8(match[1]));
  if (match && der) return { der, id: match[2] };
  const fault = pem ? "is not a P-256 public key in PEM" : "is not set";
  throw badPolicy(`${FLEET_KEY_KEY} ${fault}.`, "Give --fleet-key the .pub file of porthole fleet keygen.");
}
