/** Eight 16-bit groups. IPv4 is held as `::ffff:a.b.c.d`, so that every spelling of an address is one value. */
export type Address = readonly number[];

export const ADDRESS_BITS = 128;
export const IPV4_PREFIX_BITS = 96;

const IPV4_PART = /^(0x[0-9a-f]*|0[0-7]*|[1-9][0-9]*)$/;
const IPV6_GROUP = /^[0-9a-f]{1,4}$/;

export function fromIpv4(value: number): Address {
  return [0, 0, 0, 0, 0, 0xffff, value >>> 16, value & 0xffff];
}

/** Reads the URL standard's forms: one to four parts, each decimal, octal or hexadecimal. */
export function parseIpv4(text: string): Address | undefined {
  const parts = text.split(".", 5);
  if (parts.length > 4) return undefined;
  let value = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (!IPV4_PART.test(part)) return undefined;
    const number = part === "0x" ? 0 : part[0] === "0" && part[1] !== "x" ? parseInt(part, 8) : Number(part);
    const span = index === parts.length - 1 ? 256 ** (4 - index) : 256;
    if (number >= span) return undefined;
    value = value * span + number;
  }
  return fromIpv4(value);
}

function parseGroups(text: string, isLast: boolean): number[] | undefined {
  const parts = text ? text.split(":", 9) : [];
  const groups: number[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (IPV6_GROUP.test(part)) {
      groups.push(parseInt(part, 16));
      continue;
    }
    const dotted = isLast && index === parts.length - 1 && parseIpv4(part);
    if (!dotted || formatAddress(dotted) !== part) return undefined;
    groups.push(dotted[6], dotted[7]);
  }
  return groups;
}

export function parseIpv6(text: string): Address | undefined {
  const halves = text.split("::", 3);
  const head = parseGroups(halves[0], halves.length === 1);
  const tail = parseGroups(halves[1] ?? "", true);
  if (!head || !tail || halves.length > 2) return undefined;
  const missing = 8 - head.length - tail.length;
  if (halves.length === 1 ? missing !== 0 : missing < 1) return undefined;
  return head.concat(new Array(missing).fill(0), tail);
}

export function parseAddress(text: string): Address | undefined {
  return (text.includes(":") ? parseIpv6 : parseIpv4)(text.toLowerCase());
}

export function isIpv4(address: Address): boolean {
  return address[5] === 0xffff && !(address[0] | address[1] | address[2] | address[3] | address[4]);
}

export function inRange(address: Address, network: Address, bits: number): boolean {
  // From the last group back, since all IPv4 addresses open alike.
  for (let group = (bits - 1) >> 4, ignored = -bits & 15; group >= 0; group--, ignored = 0) {
    if ((address[group] ^ network[group]) >> ignored) return false;
  }
  return true;
}

/** The bits of the group at `index` that lie past a prefix of `bits`. */
export function hostMask(bits: number, index: number): number {
  return 0xffff >> Math.min(16, Math.max(0, bits - index * 16));
}

export function isSameAddress(one: Address, other?: Address): boolean {
  return !!other && inRange(one, other, ADDRESS_BITS);
}

export function formatIpv6(address: Address): string {
  const text = `:${address.map((group) => group.toString(16)).join(":")}:`;
  for (let zeros = 8; zeros > 1; zeros--) {
    const run = `${":0".repeat(zeros)}:`;
    const at = text.indexOf(run);
    if (at >= 0) return `${text.slice(1, at)}::${text.slice(at + run.length, -1)}`;
  }
  return text.slice(1, -1);
}

export function formatAddress(address: Address): string {
  if (!isIpv4(address)) return formatIpv6(address);
  return `${address[6] >> 8}.${address[6] & 0xff}.${address[7] >> 8}.${address[7] & 0xff}`;
}
