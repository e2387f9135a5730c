import { ADDRESS_BITS, formatAddress, IPV4_PREFIX_BITS, isIpv4 } from "../base/url/address";
import { defaultPort } from "../base/url/url";
import { covers, coversHost } from "../policy/match";
import { isSurelyUnder } from "../policy/path";
import type { Pattern } from "../policy/pattern";
import type { Rules } from "../policy/rules";

export interface EffectivePatterns {
  readonly allowed: Pattern[];
  readonly blocked: Pattern[];
}

/** What both patterns allow, if anything. */
function intersect(a: Pattern, b: Pattern): Pattern | undefined {
  const host = coversHost(a, b) ? b : coversHost(b, a) ? a : undefined;
  const [shorter, longer] = [a.path ?? "", b.path ?? ""].sort();
  const differ = (key: "port" | "scheme"): boolean => !!a[key] && !!b[key] && a[key] !== b[key];
  if (!host || differ("port") || differ("scheme") || !isSurelyUnder(longer, shorter)) return undefined;
  return { ...host, port: a.port ?? b.port, scheme: a.scheme ?? b.scheme, path: longer };
}

function addUnlessCovered(patterns: Pattern[], pattern: Pattern): void {
  // An address beside `*` is kept: it is the owner's word for something that `*` does not reach.
  const same = (it: Pattern): boolean => covers(it, pattern) && !it.address === !pattern.address;
  if (!patterns.some(same)) patterns.push(pattern);
}

/** What both lists allow. */
export function overlap(outers: readonly Pattern[], inners: readonly Pattern[]): Pattern[] {
  const narrowed: Pattern[] = [];
  for (const outer of outers) {
    for (const inner of inners) {
      const both = intersect(outer, inner);
      if (both) addUnlessCovered(narrowed, both);
    }
  }
  return narrowed;
}

/** Flattens the levels into what is allowed and what is blocked. For telling only: `judge` enforces. */
export function effectivePatterns(rules: Rules): EffectivePatterns {
  const blocked: Pattern[] = [];
  let allowed = rules[0].allowed ?? [];
  for (const level of rules) {
    for (const pattern of level.blocked ?? []) addUnlessCovered(blocked, pattern);
    if (level.allowed) allowed = overlap(allowed, level.allowed);
  }
  return { allowed: allowed.filter((pattern) => !blocked.some((block) => covers(block, pattern))), blocked };
}

/** One spelling for each pattern, in which a bare name is exact. */
export function formatPattern({ name, subdomains, address, bits, port, scheme, path }: Pattern): string {
  let host = name ? (subdomains ? "*." : "") + name : "*";
  if (address) {
    const ipv4 = isIpv4(address);
    host = formatAddress(address);
    if (bits !== ADDRESS_BITS) host += `/${(bits as number) - (ipv4 ? IPV4_PREFIX_BITS : 0)}`;
    if (port && !ipv4) host = `[${host}]`;
  }
  const authority = port && !(scheme && port === defaultPort(scheme)) ? `${host}:${port}` : host;
  return scheme ? `${scheme}://${authority}${path}/` : authority;
}
