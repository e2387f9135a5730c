// The `tls_pins` key: comma-separated HOST=SHA256.
import { createHash } from "node:crypto";
import { messageOf, quote } from "../modules/base/failure";
import { parsePin, pinnedHost } from "../modules/net/tls/trust";
import { readBytes } from "./file";
import { certificatesIn } from "./pem";

const LOOKS_LIKE_DIGEST = /^[\da-f:]{32,}$/i;

export function writePins(pins: Map<string, string>): string {
  return [...pins].map(([host, sha256]) => `${host}=${sha256}`).join(",");
}

export function readPinnedHost(text: string): string {
  try {
    return pinnedHost(text.trim());
  } catch (error) {
    throw new Error(`${messageOf(error)} A pin takes one name or address, with no scheme, port or wildcard.`, {
      cause: error,
    });
  }
}

/** In a file with a whole chain, the server's own certificate is the first. */
function digestOfFile(path: string): string {
  const bytes = readBytes(path);
  try {
    return createHash("sha256").update(certificatesIn(bytes)[0].raw).digest("hex");
  } catch {
    throw new Error(`${path} is not a certificate in PEM or DER.`);
  }
}

/** Reads HOST=SHA256 or HOST=FILE. */
export function readPinOption(text: string): { host: string; sha256: string } {
  const [, name, value] = /^([^=]+)=\s*(.*\S)\s*$/s.exec(text) ?? [];
  if (!value) throw new Error(`${quote(text)} is not HOST=FILE or HOST=SHA256.`);
  return parsePin(`${readPinnedHost(name)}=${LOOKS_LIKE_DIGEST.test(value) ? value : digestOfFile(value)}`);
}
