import { Failure, quote } from "../failure";
import { type Address, formatAddress, formatIpv6, parseIpv4, parseIpv6 } from "./address";

export interface Host {
  /** As the URL standard writes it. */
  readonly host: string;
  /** What policy, DNS and TLS go by: no final dot, no brackets, an address in its one plain spelling. */
  readonly name: string;
  readonly address?: Address;
}

const MAX_NAME_CHARS = 253;
const NAME = /^([\w-]{1,63}\.)*[\w-]{1,63}$/;
const NOT_ASCII = /[^\0-\x7f]/;
const ENDS_IN_NUMBER = /(^|\.)(\d+|0x[0-9a-f]*)$/;
const BARE_IPV6 = /^[^[:]*?:.*?:/;
const PORT = /^\d{1,8}$/;

function badHost(text: string, hint = "Use a name such as example.com, or an IP address."): Failure {
  return new Failure("InvalidUrl", `${quote(text)} is not a valid host.`, hint);
}

export function parseHost(text: string): Host {
  if (text.length > MAX_NAME_CHARS + 1) throw badHost(text);
  // Before lower-casing, which turns the Kelvin sign into a plain k.
  if (NOT_ASCII.test(text)) throw badHost(text, "Write a non-ASCII host in its xn-- (Punycode) form.");
  const host = text.toLowerCase();
  if (host.startsWith("[") && host.endsWith("]")) {
    const address = parseIpv6(host.slice(1, -1));
    if (!address) throw badHost(text);
    return { host: `[${formatIpv6(address)}]`, name: formatAddress(address), address };
  }
  const name = host.endsWith(".") ? host.slice(0, -1) : host;
  if (name.length > MAX_NAME_CHARS || !NAME.test(name)) throw badHost(text);
  if (!ENDS_IN_NUMBER.test(name)) return { host, name };
  const address = parseIpv4(name);
  if (!address) throw badHost(text);
  const dotted = formatAddress(address);
  return { host: dotted, name: dotted, address };
}

/** People write an IPv6 address without the brackets that `parseHost` and `splitPort` need. */
export function bracketIpv6(text: string): string {
  return BARE_IPV6.test(text) ? `[${text}]` : text;
}

/** Splits `host` or `host:port`, where an IPv6 host is in brackets. */
export function splitPort(authority: string): { host: string; port?: string } {
  const colon = authority.lastIndexOf(":");
  if (colon < 0 || colon < authority.lastIndexOf("]")) return { host: authority };
  return { host: authority.slice(0, colon), port: authority.slice(colon + 1) };
}

export function parsePort(text: string): number {
  const port = PORT.test(text) ? Number(text) : 0;
  if (port >= 1 && port <= 65535) return port;
  throw new Failure("InvalidPort", `${quote(text)} is not a valid port.`, "Use a port from 1 to 65535.");
}
