import { deepFreeze } from "../base/freeze";
import { type Address, fromIpv4, hostMask, inRange, IPV4_PREFIX_BITS, isIpv4, parseAddress } from "../base/url/address";

/** `forbidden` is never reachable; the other non-public classes need the owner's word. */
export type AddressClass = "public" | "loopback" | "private" | "reserved" | "forbidden";

type Range = readonly [network: Address, bits: number, kind: AddressClass];

function ranges(kind: AddressClass, list: string): Range[] {
  return list.split(" ").map((range) => {
    const [network, bits] = range.split("/");
    return [parseAddress(network) as Address, Number(bits) + (network.includes(":") ? 0 : IPV4_PREFIX_BITS), kind];
  });
}

// From IANA's special-purpose registries. The first match counts.
const IPV4_RANGES = deepFreeze([
  ...ranges("forbidden", "0.0.0.0/8 169.254.0.0/16 224.0.0.0/4 255.255.255.255/32"),
  // The metadata services of Alibaba, Azure and Oracle, which are not link-local.
  ...ranges("forbidden", "100.100.100.200/32 168.63.129.16/32 192.0.0.192/32"),
  ...ranges("loopback", "127.0.0.0/8"),
  ...ranges("private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16"),
  ...ranges("reserved", "100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15"),
  ...ranges("reserved", "198.51.100.0/24 203.0.113.0/24 240.0.0.0/4"),
]);
/** The first bytes of the addresses in those ranges. Most public addresses have another, and need no search. */
const SPECIAL_FIRST_BYTES: ReadonlySet<number> = Object.freeze(
  new Set(
    IPV4_RANGES.flatMap(([network, bits]) =>
      Array.from({ length: (hostMask(bits, 6) >> 8) + 1 }, (_, step) => (network[6] >> 8) + step),
    ),
  ),
);
const IPV6_RANGES = deepFreeze([
  ...ranges("loopback", "::1/128"),
  // The last two are the metadata services of AWS and Google.
  ...ranges("forbidden", "::/96 fe80::/10 ff00::/8 fd00:ec2::/32 fd20:ce::254/128"),
  ...ranges("private", "fc00::/7"),
  ...ranges("reserved", "2001::/23 2001:db8::/32 3fff::/20"),
  ...ranges("public", "2000::/3"),
]);

/** The IPv4 address that a NAT64 or 6to4 address leads to. */
export function tunnelledIpv4(address: Address): Address | undefined {
  if (address[0] === 0x64 && address[1] === 0xff9b) return fromIpv4(address[6] * 0x10000 + address[7]);
  return address[0] === 0x2002 ? fromIpv4(address[1] * 0x10000 + address[2]) : undefined;
}

export function classify(address: Address): AddressClass {
  const tunnelled = tunnelledIpv4(address);
  if (tunnelled) return classify(tunnelled) === "public" ? "public" : "forbidden";
  const ipv4 = isIpv4(address);
  if (ipv4 && !SPECIAL_FIRST_BYTES.has(address[6] >> 8)) return "public";
  for (const range of ipv4 ? IPV4_RANGES : IPV6_RANGES) {
    if (inRange(address, range[0], range[1])) return range[2];
  }
  return ipv4 ? "public" : "reserved";
}

export function isLoopback(address: Address): boolean {
  return classify(address) === "loopback";
}
