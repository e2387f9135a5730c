// OpenSSL's findings, as the faults that the device reports, and the few refusals that the device adds to them.
import { createHash, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import type { DetailedPeerCertificate, TLSSocket } from "node:tls";
import { type CertificateCause, type Fault, type ProtocolCause, showTime } from "../../../modules/tls/faults";
import type { Context } from "./context";

const MAX_SHOWN_NAMES = 3;
const MAX_SHOWN_CHARS = 64;

// Node reads neither extension for us, so they are found by their DER: the identifier, the critical flag, the value.
const KEY_USAGE = /\x06\x03\x55\x1d\x0f(?:\x01\x01\xff)?\x04[\x04\x05]\x03[\x02\x03].(.)/s;
const CRITICAL_NAME_CONSTRAINTS = "\x06\x03\x55\x1d\x1e\x01\x01\xff";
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

function keyFault(certificate: X509Certificate): Fault | undefined {
  const { asymmetricKeyType: type, asymmetricKeyDetails: key = {} } = certificate.publicKey;
  if (CURVES.includes(key.namedCurve ?? "")) return undefined;
  if (type !== "rsa") return { cause: "badCertificate" };
  const { modulusLength: bits = 0, publicExponent = 0n } = key;
  if (bits < 2048 || bits > 4096 || publicExponent >> 64n) return about(certificate, "badKey", String(bits));
}

/** Node gives the code of OpenSSL's last complaint, and not whom it was about. */
function opensslFault(code: string, chain: X509Certificate[], context: Context): Fault {
  const find = <Found>(test: (certificate: X509Certificate) => Found): Found | undefined =>
    chain.map(test).find(Boolean);
  const top = chain[chain.length - 1];
  const isWeak = ({ raw }: X509Certificate): boolean => WEAK_SIGNATURES.some((oid) => raw.includes(oid, 0, "hex"));
  const weak = chain.slice(0, -1).find(isWeak);
  if (/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code)) {
    const detail = context.hasUnreadableRoots ? "the owner's CA setting" : undefined;
    return { cause: "unknownRoot", subject: shortName(top.issuer), detail };
  }
  return (
    find(dateFault) ??
    find(keyFault) ??
    (weak ? about(weak, "weakHash") : { cause: "otherRule", detail: code.toLowerCase().replaceAll("_", " ") })
  );
}

function chainFault(tls: TLSSocket, chain: X509Certificate[], host: string, context: Context): Fault | undefined {
  const [leaf] = chain;
  if (!isFor(leaf, host)) return about(leaf, "wrongName", showAltNames(leaf));
  if (!tls.authorized) return dateFault(leaf) ?? opensslFault(String(tls.authorizationError), chain, context);
  const usage = KEY_USAGE.exec(leaf.raw.toString("latin1"))?.[1].charCodeAt(0) ?? DIGITAL_SIGNATURE;
  if (!(usage & DIGITAL_SIGNATURE)) return about(leaf, "keyUsage");
  // Mbed TLS cannot read a certificate that the server sends with these. The last is the owner's own copy.
  if (chain.slice(0, -1).some(({ raw }) => raw.includes(CRITICAL_NAME_CONSTRAINTS, 0, "latin1")))
    return { cause: "badCertificate" };
  return chain.map(keyFault).find(Boolean);
}

/** Undefined if the server of a full handshake is to be trusted. */
export function judge(tls: TLSSocket, host: string, pin: string | undefined, context: Context): Fault | undefined {
  const chain = chainOf(tls);
  if (chain.length === 0) return { cause: "badCertificate" };
  const sha256 = createHash("sha256").update(chain[0].raw).digest("hex");
  if (pin === sha256) return undefined;
  const fault = pin ? about(chain[0], "notPinned") : chainFault(tls, chain, host, context);
  return fault && { ...fault, sha256 };
}
