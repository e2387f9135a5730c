import { quote } from "porthole/capability/failure";
import { equal, toAscii } from "../bytes";
import { BIT_STRING, Der, INTEGER, malformed, OCTET_STRING, SEQUENCE, SET } from "./der";

/** What is needed to judge a certificate. Each byte field is a view of the certificate itself. */
export interface Certificate {
  /** The part that the issuer signed. */
  readonly signed: Uint8Array;
  /** The OID of the signature's algorithm. */
  readonly algorithm: string;
  readonly signature: Uint8Array;
  readonly issuer: Uint8Array;
  readonly subject: Uint8Array;
  readonly notBefore: number;
  readonly notAfter: number;
  readonly keyInfo: Uint8Array;
  /** Version 1 has no extensions, and so no way to say that it is a CA. */
  readonly isVersion1: boolean;
  isCa?: boolean;
  /** The most CAs that may stand between this one and a leaf. */
  pathLength?: number;
  /** The first byte of the key usage bits. */
  keyUsage?: number;
  /** Whether its extended key usage, if it has one, includes TLS servers. */
  forServers?: boolean;
  altNames?: Uint8Array;
  nameConstraints?: Uint8Array;
  /** The OID of a critical extension that is not understood. */
  unknownCritical?: string;
}

const VERSION = 0xa0;
const ISSUER_ID = 0x81;
const SUBJECT_ID = 0x82;
const EXTENSIONS = 0xa3;
const UTC_TIME = 0x17;
const GENERALIZED_TIME = 0x18;

const COMMON_NAME = "2.5.4.3";
const KEY_USAGE = "2.5.29.15";
const ALT_NAMES = "2.5.29.17";
const BASIC_CONSTRAINTS = "2.5.29.19";
const NAME_CONSTRAINTS = "2.5.29.30";
const POLICIES = "2.5.29.32";
const EXTENDED_KEY_USAGE = "2.5.29.37";
const SERVER_AUTH = "1.3.6.1.5.5.7.3.1";

const MAX_EXTENSIONS = 24;
const MAX_SHOWN_BYTES = 64;
const ZERO = 0x30;
const ZULU = 0x5a;

export function parseCertificate(bytes: Uint8Array): Certificate {
  const outer = new Der(bytes).enterLast(SEQUENCE);
  const signed = outer.element(SEQUENCE);
  const algorithm = outer.content(SEQUENCE);
  const signature = outer.bits();
  outer.finish();

  const fields = new Der(signed).enter(SEQUENCE);
  const isVersion1 = fields.next !== VERSION;
  if (!isVersion1) fields.skip();
  fields.skip(INTEGER);
  if (!equal(fields.content(SEQUENCE), algorithm)) throw malformed();
  const issuer = fields.content(SEQUENCE);
  const validity = fields.enter(SEQUENCE);
  const certificate: Certificate = {
    signed,
    algorithm: new Der(algorithm).oid(),
    signature,
    issuer,
    notBefore: readTime(validity),
    notAfter: readTime(validity),
    subject: fields.content(SEQUENCE),
    keyInfo: fields.content(SEQUENCE),
    isVersion1,
  };
  if (fields.next === ISSUER_ID) fields.skip();
  if (fields.next === SUBJECT_ID) fields.skip();
  if (fields.next === EXTENSIONS && !isVersion1) readExtensions(fields.enter(EXTENSIONS), certificate);
  fields.finish();
  return certificate;
}

/** The subject alone, which is much quicker to find. */
export function subjectOf(bytes: Uint8Array): Uint8Array {
  const fields = new Der(bytes).enter(SEQUENCE).enter(SEQUENCE);
  // Before it stand the version, if any, the serial number, the algorithm, the issuer and the dates.
  for (let before = fields.next === VERSION ? 5 : 4; before > 0; before--) fields.skip();
  return fields.content(SEQUENCE);
}

/** An issuer or subject, quoted for a message: its common name, or else its last part. */
export function showName(name: Uint8Array): string {
  let shown = name.subarray(0, 0);
  for (const parts = new Der(name); parts.next !== undefined;) {
    const attribute = parts.enter(SET).enter(SEQUENCE);
    const type = attribute.oid();
    shown = attribute.content();
    if (type === COMMON_NAME) break;
  }
  return quote(toAscii(shown, MAX_SHOWN_BYTES));
}

/** YYMMDDhhmmssZ, or the same with the century before it. */
function readTime(validity: Der): number {
  const isShort = validity.next === UTC_TIME;
  const text = validity.content(isShort ? UTC_TIME : GENERALIZED_TIME);
  const last = isShort ? 12 : 14;
  if (text.length !== last + 1 || text[last] !== ZULU) throw malformed();
  if (text.some((byte, at) => at < last && (byte < ZERO || byte > ZERO + 9))) throw malformed();
  const pair = (fromEnd: number) => (text[last - fromEnd] - ZERO) * 10 + text[last - fromEnd + 1] - ZERO;
  const century = !isShort ? pair(14) : pair(12) < 50 ? 20 : 19;
  return Date.UTC(century * 100 + pair(12), pair(10) - 1, pair(8), pair(6), pair(4), pair(2));
}

function readExtensions(wrapper: Der, certificate: Certificate): void {
  const seen: string[] = [];
  for (const list = wrapper.enterLast(SEQUENCE); list.next !== undefined;) {
    const extension = list.enter(SEQUENCE);
    const oid = extension.oid();
    if (seen.includes(oid) || seen.push(oid) > MAX_EXTENSIONS) throw malformed();
    const isCritical = extension.flag();
    const understood = readExtension(oid, extension.enterLast(OCTET_STRING), certificate);
    if (isCritical && !understood) certificate.unknownCritical = oid;
  }
}

function readExtension(oid: string, value: Der, certificate: Certificate): boolean {
  switch (oid) {
    case BASIC_CONSTRAINTS: {
      const fields = value.enter(SEQUENCE);
      certificate.isCa = fields.flag();
      if (fields.next !== undefined) certificate.pathLength = fields.unsigned().reduce((sum, byte) => sum * 256 + byte);
      fields.finish();
      break;
    }
    case KEY_USAGE:
      certificate.keyUsage = value.content(BIT_STRING)[1] ?? 0;
      break;
    case EXTENDED_KEY_USAGE:
      certificate.forServers = false;
      for (const uses = value.enter(SEQUENCE); uses.next !== undefined;)
        if (uses.oid() === SERVER_AUTH) certificate.forServers = true;
      break;
    case ALT_NAMES:
      certificate.altNames = value.content(SEQUENCE);
      break;
    case NAME_CONSTRAINTS:
      certificate.nameConstraints = value.content(SEQUENCE);
      break;
    default:
      // No particular policy is asked for, so any will do.
      return oid === POLICIES;
  }
  value.finish();
  return true;
}
