import { Failure, quote } from "../base/failure";
import {
  type Address,
  ADDRESS_BITS,
  formatAddress,
  hostMask,
  IPV4_PREFIX_BITS,
  isSameAddress,
} from "../base/url/address";
import { bracketIpv6, type Host, parseHost, parsePort, splitPort } from "../base/url/host";
import { parseUrl, type Scheme } from "../base/url/url";
import { normalizePath } from "./path";
import { badPolicy } from "./spec";

/** One entry of a list. It has a `name`, or an `address`, or neither, which is `*`. */
export interface Pattern {
  /** As it was written. */
  readonly entry: string;
  readonly name?: string;
  readonly subdomains?: boolean;
  readonly address?: Address;
  readonly bits?: number;
  readonly port?: number;
  readonly scheme?: Scheme;
  /** Normalised, without a final slash. */
  readonly path?: string;
}

/** What a bare name means: the stored lists take its subdomains too, layers and phases do not. */
export type BareName = "subdomains" | "exact";

const MAX_ENTRY_CHARS = 320;
const NAME_PREFIX = /^(=|\*?\.)/;
const SLIPPED_IPV4 = /^\d+(\.\d+){1,2}\.?$|^[\d.]*\b0\d[\d.]*$/;
const THROUGH_LAST_STAR = /^.*\*(-[^.]*)?\.?/;
const PREFIX_LENGTH = /^\d{1,3}$/;
const NOT_IN_URL_ENTRY = /[?#*\s]/;

/** A URL may spell an address oddly. In a list, `192.168.1` or `010.0.0.1` is a slip that would allow another host. */
function parseEntryHost(text: string): Host {
  const host = parseHost(text);
  if (!host.address || !SLIPPED_IPV4.test(text)) return host;
  throw badPolicy("It is not four plain numbers.", `It would be read as ${host.name}. Write the address in full.`);
}

function parseUrlEntry(entry: string): Pattern {
  if (NOT_IN_URL_ENTRY.test(entry)) {
    throw badPolicy("A URL entry has no wildcard, query or fragment.", "Write it as https://api.example.com/v1/.");
  }
  const { scheme, name, address, port, path } = parseUrl(entry);
  const host = address ? { address, bits: ADDRESS_BITS } : { name };
  return { entry, ...host, port, scheme, path: normalizePath(path.endsWith("/") ? path.slice(0, -1) : path) };
}

function parseRange(entry: string, host: string, length: string): Pattern {
  const ipv6 = host.includes(":");
  const { address } = parseEntryHost(bracketIpv6(host));
  if (!address) throw badPolicy("A path needs a scheme.", `Write ${quote(`https://${entry}`)}.`);
  const bits = Number(length) + (ipv6 ? 0 : IPV4_PREFIX_BITS);
  if (!PREFIX_LENGTH.test(length) || bits > ADDRESS_BITS) {
    throw badPolicy("Its prefix length is not valid.", `Use 0 to ${ipv6 ? 128 : 32}.`);
  }
  const network = address.map((group, index) => group & ~hostMask(bits, index));
  if (!isSameAddress(network, address)) {
    throw badPolicy("It has bits set past its prefix.", `Write ${formatAddress(network)}/${length}.`);
  }
  return { entry, address, bits };
}

function parse(entry: string, bareName: BareName): Pattern {
  if (entry.length > MAX_ENTRY_CHARS) throw badPolicy(`It is over ${MAX_ENTRY_CHARS} characters.`, "Shorten it.");
  if (entry.includes("://")) return parseUrlEntry(entry);
  const slash = entry.indexOf("/");
  if (slash >= 0) return parseRange(entry, entry.slice(0, slash), entry.slice(slash + 1));

  const prefix = NAME_PREFIX.exec(entry)?.[0] ?? "";
  const rest = entry.slice(prefix.length);
  const { host, port: portText } = splitPort(bracketIpv6(rest));
  const port = portText === undefined ? undefined : parsePort(portText);
  if (host === "*" && !prefix) return { entry, port };
  if (host.includes("*")) {
    const domain = host.replace(THROUGH_LAST_STAR, "") || "example.com";
    throw badPolicy("A * stands only for the whole first label.", `Write ${quote(`*.${domain}`)}, or a range.`);
  }
  const { name, address } = parseEntryHost(host);
  const subdomains = prefix ? prefix !== "=" : !address && bareName === "subdomains";
  if (address && subdomains) throw badPolicy("An address has no subdomains.", `Write ${name}.`);
  return address ? { entry, address, bits: ADDRESS_BITS, port } : { entry, name, subdomains, port };
}

/** Throws `InvalidPolicy`, naming the entry, with a better spelling as its hint. */
export function parsePattern(entry: string, bareName: BareName): Pattern {
  try {
    return parse(entry, bareName);
  } catch (error) {
    throw error instanceof Failure ? badPolicy(`Bad entry ${quote(entry)}: ${error.message}`, error.hint) : error;
  }
}
