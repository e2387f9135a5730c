// OpenSSL's findings, as the faults that the device reports, and the few refusals that the device adds to them.
import { createHash, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import type { DetailedPeerCertificate, TLSSocket } from "node:tls";
import { type CertificateCause, type Fault, type ProtocolCause, showTime } from "../../../modules/net/tls/faults";
import type { Context } from "./context";

const MAX_SHOWN_NAMES = 3;
const MAX_SHOWN_CHARS = 64;

// The device's rules, which portholeTlsKeys.c has with their reasons.
const LEAST_RSA_BITS = 2048;
const LEAST_PINNED_RSA_BITS = 1024;
const MOST_RSA_BITS = 4096;
const MOST_EXPONENT = 2n ** 64n - 1n;

// Node does not read this extension for us, so it is found by its DER: the identifier, the critical flag, the value.
const KEY_USAGE = /\x06\x03\x55\x1d\x0f(?:\x01\x01\xff)?\x04[\x04\x05]\x03[\x02\x03].(.)/s;
const CURVES = ["prime256v1", "secp384r1", "secp521r1"];
const DIGITAL_SIGNATURE = 0x80;
const WEAK_SIGNATURES = ["2a864886f70d010104", "2a864886f70d010105", "2a8648ce3d0401"];

const PROTOCOL_CAUSES: [RegExp, ProtocolCause][] = [
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, "notTls"],
  [/UNSUPPORTED_PROTOCOL|CIPHER_RETURNED/, "badHello"],
  [/BAD_SIGNATURE|WRONG_SIGNATURE_TYPE|BAD_ECPOINT/, "unproved"],
  [/UNEXPECTED_(MESSAGE|RECORD)/, "outOfOrder"],
  [/BAD_RECORD_MAC|ENCRYPTED_LENGTH_TOO_LONG/, "damaged"],
];

export function protocolFault(error: NodeJS.ErrnoException & { reason?: string }, isOpen: boolean): Fault {
  const alert = /SSL alert number (\d+)/.exec(error.message);
  if (alert) return { cause: "alert", number: Number(alert[1]) };
  if (isOpen) return { cause: "damaged" };
  const cause = PROTOCOL_CAUSES.find(([codes]) => codes.test(error.code ?? ""))?.[1] ?? "broken";
  return { cause, detail: error.reason ?? error.code };
}

function printable(text: string): string {
  return text.slice(0, MAX_SHOWN_CHARS).replace(/[^ !#-~]/g, "?");
}

/** The common name, or else the last part. */
function shortName(name = ""): string {
  const parts = name.split("\n");
  return printable((parts.find((part) => part.startsWith("CN=")) ?? parts[parts.length - 1]).replace(/^\w+=/, ""));
}

function showAltNames({ subjectAltName = "" }: X509Certificate): string {
  const names = [...subjectAltName.matchAll(/(?:^|, )(DNS|IP Address):("(?:\\.|[^"])*"|[^,]*)/g)].map(
    ([, kind, name]) => (kind === "DNS" ? `"${printable(name.startsWith('"') ? JSON.parse(name) : name)}"` : name),
  );
  return [...names.slice(0, MAX_SHOWN_NAMES), ...(names.length > MAX_SHOWN_NAMES ? ["more"] : [])].join(", ");
}

function isFor(leaf: X509Certificate, host: string): boolean {
  return !!(isIP(host) ? leaf.checkIP(host) : leaf.checkHost(host, { subject: "never", partialWildcards: false }));
}

/** From the leaf up, as far as issuers are known. */
function chainOf(tls: TLSSocket): X509Certificate[] {
  const links = new Set<DetailedPeerCertificate>();
  for (let link = tls.getPeerCertificate(true); link?.raw && !links.has(link); link = link.issuerCertificate)
    links.add(link);
  return [...links].map(({ raw }) => new X509Certificate(raw));
}

function about(certificate: X509Certificate, cause: CertificateCause, detail?: string): Fault {
  return { cause, subject: shortName(certificate.subject), detail };
}

function dateFault(certificate: X509Certificate): Fault | undefined {
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  if (Date.now() > to) return about(certificate, "expired", showTime(to));
  if (Date.now() < from) return about(certificate, "notYetValid", showTime(from));
}

function keyFault(certificate: X509Certificate, leastRsaBits = LEAST_RSA_BITS): Fault | undefined {
  const { asymmetricKeyType: type, asymmetricKeyDetails: key = {} } = certificate.publicKey;
  if (CURVES.includes(key.namedCurve ?? "")) return undefined;
  if (type !== "rsa") return { cause: "badCertificate" };
  const { modulusLength: bits = 0, publicExponent: exponent = 0n } = key;
  if (bits < leastRsaBits || bits > MOST_RSA_BITS || exponent <= 1n || exponent > MOST_EXPONENT)
    return about(certificate, "badKey", String(bits));
}

/** The keys above a trusted one play no part: they belong to roots that have cross-signed it. */
function pathKeyFault(chain: X509Certificate[], context: Context): Fault | undefined {
  const at = chain.findIndex((certificate) => keyFault(certificate));
  return at < 0 || chain.slice(0, at).some(context.trustsKeyOf) ? undefined : keyFault(chain[at]);
}

/** Node gives the code of OpenSSL's last complaint, and not whom it was about. */
function opensslFault(code: string, chain: X509Certificate[], context: Context): Fault {
  const top = chain[chain.length - 1];
  const isWeak = ({ raw }: X509Certificate): boolean => WEAK_SIGNATURES.some((oid) => raw.includes(oid, 0, "hex"));
  const weak = chain.slice(0, -1).find(isWeak);
  if (/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code)) {
    const detail = context.hasUnreadableRoots ? "the owner's CA setting" : undefined;
    return { cause: "unknownRoot", subject: shortName(top.issuer), detail };
  }
  return (
    chain.map(dateFault).find(Boolean) ??
    pathKeyFault(chain, context) ??
    (weak ? about(weak, "weakHash") : { cause: "otherRule", detail: code.toLowerCase().replaceAll("_", " ") })
  );
}

function chainFault(tls: TLSSocket, chain: X509Certificate[], host: string, context: Context): Fault | undefined {
  const [leaf] = chain;
  if (!isFor(leaf, host)) return about(leaf, "wrongName", showAltNames(leaf));
  if (!tls.authorized) return dateFault(leaf) ?? opensslFault(String(tls.authorizationError), chain, context);
  const usage = KEY_USAGE.exec(leaf.raw.toString("latin1"))?.[1].charCodeAt(0) ?? DIGITAL_SIGNATURE;
  if (!(usage & DIGITAL_SIGNATURE)) return about(leaf, "keyUsage");
  return pathKeyFault(chain, context);
}

function pinFault(leaf: X509Certificate, isPinned: boolean): Fault | undefined {
  return isPinned ? keyFault(leaf, LEAST_PINNED_RSA_BITS) : about(leaf, "notPinned");
}

/** Undefined if the server of a full handshake is to be trusted. */
export function judge(tls: TLSSocket, host: string, pin: string | undefined, context: Context): Fault | undefined {
  const chain = chainOf(tls);
  if (chain.length === 0) return { cause: "badCertificate" };
  const sha256 = createHash("sha256").update(chain[0].raw).digest("hex");
  const fault = pin ? pinFault(chain[0], pin === sha256) : chainFault(tls, chain, host, context);
  return fault && { ...fault, sha256 };
}
