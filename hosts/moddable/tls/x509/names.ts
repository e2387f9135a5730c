import { quote } from "porthole/capability/failure";
import { equal, fromAscii, toAscii } from "../bytes";
import { untrusted } from "../faults";
import { type Certificate, showName } from "./certificate";
import { Der, SEQUENCE } from "./der";

/** A name as certificates hold it. */
export interface Name {
  readonly kind: number;
  readonly bytes: Uint8Array;
}

export const DNS_NAME = 0x82;
const ADDRESS = 0x87;
const DIRECTORY_NAME = 0xa4;
const PERMITTED = 0xa0;
const EXCLUDED = 0xa1;

const DOT = 0x2e;
const STAR = 0x2a;

const MAX_SHOWN_NAMES = 3;
const MAX_SHOWN_BYTES = 64;
/** Names times constraints, for one CA: both lists are the server's to make long. */
const MAX_COMPARISONS = 1024;

/** `host` is as the URL parser leaves it. The SDK's sockets are IPv4 only, so an IPv6 address never gets here. */
export function hostName(host: string): Name {
  const address = new Uint8Array(host.split(".", 4).map(Number));
  if (address.length === 4 && address.join(".") === host) return { kind: ADDRESS, bytes: address };
  return { kind: DNS_NAME, bytes: fromAscii(host.endsWith(".") ? host.slice(0, -1) : host) };
}

/** Throws unless one of the leaf's alternative names is the host. The common name does not count. */
export function checkHost(leaf: Certificate, host: Name): void {
  const shown: string[] = [];
  for (const name of altNames(leaf)) {
    if (name.kind === host.kind && (name.kind === ADDRESS ? equal : matches)(name.bytes, host.bytes)) return;
    if (shown.length <= MAX_SHOWN_NAMES) shown.push(shown.length < MAX_SHOWN_NAMES ? show(name) : "more");
  }
  throw untrusted(`The server's certificate is for ${shown.join(", ") || "no host name"}, not for ${show(host)}.`);
}

/** Throws unless the CA's name constraints allow the host and the names in `path`, which starts at the leaf. */
export function checkConstraints(ca: Certificate, path: readonly Certificate[], host: Name): void {
  const constraints = ca.nameConstraints;
  if (!constraints) return;
  let comparisons = 0;
  const isWithin = (name: Name, base: Name): boolean => {
    if (++comparisons > MAX_COMPARISONS) throw untrusted(`${showName(ca.subject)} has too many name constraints.`);
    return name.kind === base.kind && covers(base, name.bytes);
  };
  const check = (name: Name): void => {
    const lists = new Der(constraints);
    let isLimited = false;
    let isPermitted = false;
    let isExcluded = false;
    for (const base of subtrees(lists, PERMITTED)) {
      isLimited ||= base.kind === name.kind;
      if (isWithin(name, base)) isPermitted = true;
    }
    for (const base of subtrees(lists, EXCLUDED)) if (isWithin(name, base)) isExcluded = true;
    lists.finish();
    if (isExcluded || (isLimited && !isPermitted))
      throw untrusted(`${showName(ca.subject)} may not issue certificates for ${show(name)}.`);
  };

  // The host too: a wildcard can stand for a name that is excluded.
  check(host);
  for (const name of altNames(path[0])) check(name);
  for (const { subject } of path) if (subject.length > 0) check({ kind: DIRECTORY_NAME, bytes: subject });
}

function* altNames(certificate: Certificate): Generator<Name> {
  if (!certificate.altNames) return;
  for (const list = new Der(certificate.altNames); list.next !== undefined;) {
    const name = { kind: list.next, bytes: list.content() };
    if (name.kind === DNS_NAME || name.kind === ADDRESS) yield name;
  }
}

function* subtrees(lists: Der, tag: number): Generator<Name> {
  if (lists.next !== tag) return;
  for (const list = lists.enter(tag); list.next !== undefined;) {
    const subtree = list.enter(SEQUENCE);
    const kind = subtree.next ?? 0;
    const bytes = kind === DIRECTORY_NAME ? subtree.enter(kind).content(SEQUENCE) : subtree.content();
    subtree.finish();
    yield { kind, bytes };
  }
}

/** A wildcard stands for the whole first label, and needs two labels after it. */
function matches(pattern: Uint8Array, host: Uint8Array): boolean {
  if (pattern[0] !== STAR) return pattern.length === host.length && endsWith(host, pattern);
  const suffix = pattern.subarray(1);
  const firstDot = host.indexOf(DOT);
  return firstDot > 0 && host.length - firstDot === suffix.length && suffix.includes(DOT, 1) && endsWith(host, suffix);
}

function covers({ kind, bytes: base }: Name, name: Uint8Array): boolean {
  if (kind === DIRECTORY_NAME) return equal(name.subarray(0, base.length), base);
  const size = name.length;
  // An address and then its mask.
  if (kind === ADDRESS)
    return base.length === 2 * size && name.every((byte, at) => !((byte ^ base[at]) & base[size + at]));
  const isOnLabel =
    base.length === 0 || base[0] === DOT || size === base.length || name[size - base.length - 1] === DOT;
  return isOnLabel && endsWith(name, base);
}

function endsWith(name: Uint8Array, suffix: Uint8Array): boolean {
  const start = name.length - suffix.length;
  return start >= 0 && suffix.every((byte, at) => lowerCase(byte) === lowerCase(name[start + at]));
}

function lowerCase(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
}

function show({ kind, bytes }: Name): string {
  if (kind === DIRECTORY_NAME) return showName(bytes);
  if (kind === ADDRESS) return bytes.length === 4 ? bytes.join(".") : "an IPv6 address";
  return quote(toAscii(bytes, MAX_SHOWN_BYTES));
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(altNames.prototype);
Object.freeze(subtrees.prototype);
