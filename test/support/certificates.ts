// X.509 certificates made at test time, faulty ones included, so that no private key is ever committed.
import {
  constants,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  randomBytes,
  sign,
} from "node:crypto";

export interface Issued {
  name: string | Buffer;
  der: Buffer;
  pem: string;
  keys: { publicKey: KeyObject; privateKey: KeyObject };
  keyPem: string;
}

export interface CertificateOptions {
  name: string | Buffer;
  /** Signs itself when left out. */
  issuer?: { name: string | Buffer; keys: Issued["keys"] };
  keys?: Issued["keys"];
  hash?: string;
  /** Signs with RSA-PSS and SHA-256. */
  isPss?: boolean;
  /** Days from now. */
  from?: number;
  until?: number;
  /** None at all makes a version 1 certificate. */
  extensions?: Buffer[];
}

const DAY_MS = 86_400_000;
const ALGORITHMS = {
  "rsa md5": "1.2.840.113549.1.1.4",
  "rsa sha1": "1.2.840.113549.1.1.5",
  "rsa sha256": "1.2.840.113549.1.1.11",
  "rsa sha384": "1.2.840.113549.1.1.12",
  "rsa sha512": "1.2.840.113549.1.1.13",
  "ec sha1": "1.2.840.10045.4.1",
  "ec sha256": "1.2.840.10045.4.3.2",
  "ec sha384": "1.2.840.10045.4.3.3",
  "ec sha512": "1.2.840.10045.4.3.4",
};

export function der(tag: number, ...parts: (Uint8Array | number[])[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const sequence = (...parts) => der(0x30, ...parts);

function oid(text: string) {
  const [first, second, ...rest] = text.split(".").map(Number);
  const base128 = (arc, more = 0) => [...(arc > 0x7f ? base128(arc >> 7, 0x80) : []), (arc & 0x7f) | more];
  return der(0x06, ...[first * 40 + second, ...rest].map((arc) => base128(arc)));
}

const ATTRIBUTES = { CN: 3, C: 6, L: 7, ST: 8, O: 10, OU: 11 };
const STRING_TYPES = {
  UTF8String: (text) => der(0x0c, Buffer.from(text)),
  PrintableString: (text) => der(0x13, Buffer.from(text)),
  T61String: (text) => der(0x14, Buffer.from(text, "latin1")),
  IA5String: (text) => der(0x16, Buffer.from(text)),
  UniversalString: (text) =>
    der(0x1c, ...[...text].map((it) => [0, 0, it.charCodeAt(0) >> 8, it.charCodeAt(0) & 0xff])),
  BMPString: (text) => der(0x1e, Buffer.from(text, "utf16le").swap16()),
};

/** The content of a name, such as `{ O: "Unit", CN: "Name" }`. */
export function nameOf(parts: Record<string, string>, type: keyof typeof STRING_TYPES = "UTF8String") {
  const part = ([key, text]) => der(0x31, sequence(oid(`2.5.4.${ATTRIBUTES[key]}`), STRING_TYPES[type](text)));
  return Buffer.concat(Object.entries(parts).map(part));
}

/** "Unit/Name" has an organisation before its common name. A buffer is the content of a name. */
function distinguishedName(name: string | Buffer) {
  if (typeof name !== "string") return sequence(name);
  const [CN, O] = name.split("/").reverse();
  return sequence(nameOf(O ? { O, CN } : { CN }));
}

function time(days: number) {
  const text = new Date(Date.now() + days * DAY_MS).toISOString().replace(/[-:T]|\.\d+/g, "");
  return text < "2050" ? der(0x17, Buffer.from(text.slice(2))) : der(0x18, Buffer.from(text));
}

/** A host name, "10.0.0.1", "10.0.0.0/255.0.0.0" or "directory:Name". */
function generalName(name: string) {
  if (name.startsWith("directory:")) return der(0xa4, sequence(nameOf({ O: name.slice(10) })));
  return /^[\d./]+$/.test(name) ? der(0x87, name.split(/[./]/).map(Number)) : der(0x82, Buffer.from(name));
}

export function extension(id: string, value: Buffer, critical = false) {
  return sequence(oid(id), critical ? der(0x01, [0xff]) : [], der(0x04, value));
}

export const caFlag = (pathLength?: number) =>
  extension("2.5.29.19", sequence(der(0x01, [0xff]), pathLength === undefined ? [] : der(0x02, [pathLength])), true);
export const notCa = () => extension("2.5.29.19", sequence(), true);
export const altNames = (...names: string[]) => extension("2.5.29.17", sequence(...names.map(generalName)));
/** `bits` is the first byte: 0x80 signs, 0x20 enciphers keys, 0x04 signs certificates. */
export const keyUsage = (bits: number) => extension("2.5.29.15", der(0x03, [0, bits]), true);
export const purposes = (...ids: ("server" | "client")[]) =>
  extension("2.5.29.37", sequence(...ids.map((id) => oid(`1.3.6.1.5.5.7.3.${id === "server" ? 1 : 2}`))));

export function nameConstraints(permitted: string[], excluded: string[] = [], critical = true) {
  const list = (tag, names) => (names.length ? der(tag, ...names.map((name) => sequence(generalName(name)))) : []);
  return extension("2.5.29.30", sequence(list(0xa0, permitted), list(0xa1, excluded)), critical);
}

export const ecKeys = (namedCurve = "P-256") => generateKeyPairSync("ec", { namedCurve });

const rsaCache = new Map<string, Issued["keys"]>();

/** RSA keys are slow to make, so there is one for each size and `label`. */
export function rsaKeys(modulusLength = 2048, label = "", publicExponent = 65537) {
  const id = `${modulusLength} ${label} ${publicExponent}`;
  if (!rsaCache.has(id)) rsaCache.set(id, generateKeyPairSync("rsa", { modulusLength, publicExponent }));
  return rsaCache.get(id)!;
}

/** RSA keys with any exponent that has an inverse; OpenSSL makes only the usual ones. */
export function rsaKeysWithExponent(exponent: bigint) {
  const jwk = rsaKeys().privateKey.export({ format: "jwk" });
  const [p, q] = [jwk.p, jwk.q].map((text) => BigInt(`0x${Buffer.from(text, "base64url").toString("hex")}`));
  const inverse = (value, modulus) =>
    value === 1n ? 1n : (1n + modulus * (value - inverse(modulus % value, value))) / value;
  const d = inverse(exponent, (p - 1n) * (q - 1n));
  const encode = (value) => Buffer.from(value.toString(16).replace(/^.(..)*$/, "0$&"), "hex").toString("base64url");
  const key = { ...jwk, e: encode(exponent), d: encode(d), dp: encode(d % (p - 1n)), dq: encode(d % (q - 1n)) };
  const privateKey = createPrivateKey({ key, format: "jwk" });
  return { privateKey, publicKey: createPublicKey(privateKey) };
}

function toPem(certificate: Buffer) {
  const lines = certificate.toString("base64").replace(/.{1,64}/g, "$&\n");
  return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
}

function pssAlgorithm() {
  const sha256 = sequence(oid("2.16.840.1.101.3.4.2.1"), der(0x05));
  const mask = sequence(oid("1.2.840.113549.1.1.8"), sha256);
  return sequence(
    oid("1.2.840.113549.1.1.10"),
    sequence(der(0xa0, sha256), der(0xa1, mask), der(0xa2, der(0x02, [32]))),
  );
}

export function issue(options: CertificateOptions): Issued {
  const { name, keys = ecKeys(), issuer = { name, keys }, hash = "sha256", from = -1, until = 30 } = options;
  const type = issuer.keys.privateKey.asymmetricKeyType;
  const algorithm = options.isPss
    ? pssAlgorithm()
    : sequence(oid(ALGORITHMS[`${type} ${hash}`]), type === "rsa" ? der(0x05) : []);
  const padding = options.isPss ? { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 } : {};
  const signed = sequence(
    options.extensions ? der(0xa0, der(0x02, [2])) : [],
    der(0x02, [1], randomBytes(8)),
    algorithm,
    distinguishedName(issuer.name),
    sequence(time(from), time(until)),
    distinguishedName(name),
    keys.publicKey.export({ type: "spki", format: "der" }),
    options.extensions ? der(0xa3, sequence(...options.extensions)) : [],
  );
  const certificate = sequence(
    signed,
    algorithm,
    der(0x03, [0], sign(hash, signed, { key: issuer.keys.privateKey, ...padding })),
  );
  const keyPem = keys.privateKey.export({ type: "pkcs8", format: "pem" }) as string;
  return { name, der: certificate, pem: toPem(certificate), keys, keyPem };
}

export function issueCa(name: string | Buffer, options: Partial<CertificateOptions> = {}) {
  return issue({ name, extensions: [caFlag(), keyUsage(0x06)], ...options });
}

export function issueLeaf(issuer: Issued | undefined, hosts: string[], options: Partial<CertificateOptions> = {}) {
  const extensions = [notCa(), keyUsage(0xa0), purposes("server", "client"), altNames(...hosts)];
  return issue({ name: "Leaf", issuer, extensions, ...options });
}
