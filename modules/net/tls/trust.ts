import { Failure, messageOf, quote } from "../../base/failure";
import type { Settings } from "../../base/ports";
import { bracketIpv6, parseHost } from "../../base/url/host";

export const ROOTS_KEY = "tls_ca";
export const PINS_KEY = "tls_pins";

/** What the owner trusts for one host, beside the platform's roots. */
export interface Trust {
  /** The SHA-256, in lower-case hex, of the one certificate that the host may show. Roots then play no part. */
  readonly pin?: string;
  /** Roots as PEM text: from the settings, and from the host's options. */
  readonly stored?: string;
  readonly given?: string;
}

/** Gives a host's connector the trust for each connection. `trial` is the socket's own `trust`. */
export type TrustSource = (host: string, trial?: Trust) => Trust;

const SEPARATOR = /[, \t\r\n]|$/;
/** A host's name and a digest with colons take 349 at most. */
const MAX_PIN_CHARS = 512;
const SHA256 = /^[0-9a-f]{64}$/;

/** In the spelling that a connection goes by. */
export function pinnedHost(text: string): string {
  return parseHost(bracketIpv6(text)).name;
}

/** Reads `HOST=SHA256`. The digest may be in either case, and have the colons that browsers and OpenSSL show. */
export function parsePin(entry: string): { host: string; sha256: string } {
  const equals = entry.indexOf("=");
  const digits = entry.slice(equals + 1).split(":", 33);
  const sha256 = digits.join("").toLowerCase();
  if (equals < 0 || !SHA256.test(sha256)) throw new Error(`${quote(entry)} is not HOST=SHA256, with 64 hex digits.`);
  return { host: pinnedHost(entry.slice(0, equals)), sha256 };
}

/** One at a time, since the list may be 4 KB long. Throws at an entry that is not a pin. */
export function forEachPin(list: string, use: (host: string, sha256: string) => void): void {
  // XS walks a string to index it, so it is searched in short stretches.
  for (let start = 0, stretch; (stretch = list.slice(start, start + MAX_PIN_CHARS));) {
    const length = stretch.search(SEPARATOR);
    start += length + 1;
    if (!length) continue;
    const { host, sha256 } = parsePin(stretch.slice(0, length));
    use(host, sha256);
  }
}

/** By host. Throws if a connection would refuse the list. */
export function readPins(list = ""): Map<string, string> {
  const pins = new Map<string, string>();
  forEachPin(list, (host, sha256) => {
    if ((pins.get(host) ?? sha256) !== sha256) throw new Error(`${quote(host)} has two pins.`);
    pins.set(host, sha256);
  });
  return pins;
}

/**
 * Throws if the settings cannot be read: a pin may be among them, so no host can be trusted.
 * `trial` takes the place of the settings.
 */
export function readTrust(
  settings: Pick<Settings, "get">,
  namespace: string,
  host: string,
  given?: string,
  trial?: Trust,
): Trust {
  if (trial) return trial.pin ? trial : { ...trial, given };
  let key = PINS_KEY;
  try {
    let pin: string | undefined;
    forEachPin(settings.get(namespace, key) ?? "", (pinned, sha256) => {
      if (pinned !== host) return;
      if (pin && pin !== sha256) throw new Error(`${quote(host)} has two pins.`);
      pin = sha256;
    });
    key = ROOTS_KEY;
    return pin ? { pin } : { stored: settings.get(namespace, key), given };
  } catch (error) {
    const hint = "Tell the device's owner. No https call works until it is mended.";
    throw new Failure("TlsFailed", `The setting ${key} cannot be read: ${messageOf(error)}`, hint);
  }
}
