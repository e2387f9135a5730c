import { equal } from "../bytes";
import { untrusted } from "../faults";
import type { Primitives } from "../primitives";
import { later, type Work } from "../work";
import { type Certificate, parseCertificate, showName } from "./certificate";
import { checkConstraints, checkHost, type Name } from "./names";
import { findRoots, type RootSource } from "./roots";
import { keyOf, type PublicKey, schemeOf, verify } from "./signatures";

/** What a server's certificates are judged against. */
export interface Trust {
  readonly host: Name;
  readonly now: number;
  readonly roots: Iterable<RootSource>;
}

/** Links tried, over all paths. It bounds the search's time, its memory and the length of a path. */
const MAX_LINKS = 12;

const DIGITAL_SIGNATURE = 0x80;
const CERTIFICATE_SIGNING = 0x04;

/**
 * Returns the key of the first certificate if a path leads from it to a trusted root, and throws the cause if none does.
 * The others may come in any order, and need not all be of use.
 */
export function* validateChain(
  primitives: Primitives,
  presented: readonly Uint8Array[],
  trust: Trust,
): Generator<Work, PublicKey, unknown> {
  const leaf = yield* later(() => parseCertificate(presented[0]));
  const key = yield* later(() => checkLeaf(primitives, leaf, trust));

  // The first thing wrong with a certificate that might have helped. It matters only if no path is found.
  let fault: unknown;
  const attempt = (work: Work) =>
    later(() => {
      try {
        work();
        return true;
      } catch (error) {
        fault ??= error;
        return false;
      }
    });

  const others: Certificate[] = [];
  for (const bytes of presented.slice(1)) yield* attempt(() => others.push(parseCertificate(bytes)));
  const { roots, unreadable } = yield* later(() => findRoots(primitives, trust.roots, [leaf, ...others]));
  // The owner trusts this very certificate: a server that signed its own.
  if (roots.some((root) => equal(root.signed, leaf.signed))) return key;

  // Breadth first and roots first, so that a cross-signed copy of a trusted root is never looked at.
  const issuers = roots.concat(others);
  const paths = [[leaf]];
  let links = 0;
  let top = leaf;
  for (const path of paths) {
    top = path[path.length - 1];
    for (const issuer of issuers) {
      if (path.includes(issuer) || !equal(issuer.subject, top.issuer)) continue;
      if (++links > MAX_LINKS) throw untrusted("The server's certificate chain is too long or too tangled to check.");
      const isRoot = roots.includes(issuer);
      if (!(yield* attempt(() => checkLink(primitives, issuer, isRoot, path, trust)))) continue;
      if (isRoot) return key;
      paths.push([...path, issuer]);
    }
  }
  const aside = unreadable ? ` The roots in ${unreadable} could not be read.` : "";
  throw fault ?? untrusted(`The server's chain ends at ${showName(top.issuer)}, which is not a trusted root.${aside}`);
}

function checkLeaf(primitives: Primitives, leaf: Certificate, trust: Trust): PublicKey {
  checkHost(leaf, trust.host);
  checkUse(leaf, DIGITAL_SIGNATURE, trust.now);
  return keyOf(primitives, leaf);
}

/** Throws unless `issuer` signed the last certificate of `path`, and had the right to. */
function checkLink(
  primitives: Primitives,
  issuer: Certificate,
  isRoot: boolean,
  path: Certificate[],
  trust: Trust,
): void {
  const last = path[path.length - 1];
  if (!verify(primitives, keyOf(primitives, issuer), schemeOf(last), last.signed, last.signature))
    throw refusal(last, `was not signed by ${showName(issuer.subject)}, which it names as its issuer`);
  if (!issuer.isCa && !(isRoot && issuer.isVersion1)) throw refusal(issuer, "signed another, but is not a CA");
  checkUse(issuer, CERTIFICATE_SIGNING, trust.now);
  // A CA that signs its own next key does not lengthen the path.
  const below = path.slice(1).filter((ca) => !equal(ca.subject, ca.issuer)).length;
  if (below > (issuer.pathLength ?? Infinity))
    throw refusal(issuer, "has more CAs below it than its path length allows");
  checkConstraints(issuer, path, trust.host);
}

function checkUse(certificate: Certificate, usage: number, now: number): void {
  const { notBefore, notAfter, keyUsage = usage, forServers = true, unknownCritical } = certificate;
  if (now > notAfter) throw refusal(certificate, `expired at ${show(notAfter)}; the device's clock says ${show(now)}`);
  if (now < notBefore)
    throw refusal(certificate, `is not valid before ${show(notBefore)}; the device's clock says ${show(now)}`);
  if (!(keyUsage & usage)) throw refusal(certificate, "has a key usage that does not allow this signature");
  if (!forServers) throw refusal(certificate, "is not meant for TLS servers");
  if (unknownCritical !== undefined)
    throw refusal(certificate, `has an unknown critical extension, ${unknownCritical}`);
}

function refusal(certificate: Certificate, reason: string): Error {
  return untrusted(`The certificate ${showName(certificate.subject)} ${reason}.`);
}

function show(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16)}Z`;
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(validateChain.prototype);
