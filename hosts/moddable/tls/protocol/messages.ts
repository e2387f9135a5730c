import { bigEndian, type Bytes, concat } from "../bytes";
import { type Curve, CURVES } from "../curves";
import { incompatible } from "../faults";
import type { HashName } from "../primitives";
import { DNS_NAME, type Name } from "../x509/names";
import { type Scheme, SCHEMES } from "../x509/signatures";
import { TLS_1_2 } from "./records";

const CLIENT_HELLO = 1;
export const SERVER_HELLO = 2;
export const CERTIFICATE = 11;
export const SERVER_KEY_EXCHANGE = 12;
export const CERTIFICATE_REQUEST = 13;
export const SERVER_HELLO_DONE = 14;
export const CLIENT_KEY_EXCHANGE = 16;
export const FINISHED = 20;

export const RANDOM_BYTES = 32;
const HEADER_BYTES = 4;
/** All the server's handshake messages together, since they are all kept until it ends. */
const MAX_HANDSHAKE_BYTES = 16384;
const MAX_HEAP_MESSAGE_BYTES = 768;
/** Any after these are not looked at. */
const MAX_CERTIFICATES = 10;

const SERVER_NAME = 0;
const GROUPS = 10;
const POINT_FORMATS = 11;
const SIGNATURE_SCHEMES = 13;
const EXTENDED_MASTER_SECRET = 23;
const RENEGOTIATION_INFO = 0xff01;
const NAMED_CURVE = 3;

/** ECDHE with AES-GCM. */
export interface Suite {
  readonly id: number;
  readonly signer: Scheme["kind"];
  readonly keyBytes: number;
  readonly hash: HashName;
}

const SUITES: readonly Suite[] = Object.freeze([
  Object.freeze({ id: 0xc02b, signer: "ecdsa", keyBytes: 16, hash: "SHA256" }),
  Object.freeze({ id: 0xc02f, signer: "rsa", keyBytes: 16, hash: "SHA256" }),
  Object.freeze({ id: 0xc02c, signer: "ecdsa", keyBytes: 32, hash: "SHA384" }),
  Object.freeze({ id: 0xc030, signer: "rsa", keyBytes: 32, hash: "SHA384" }),
]);

export interface ServerHello {
  readonly random: Uint8Array;
  readonly suite: Suite;
  readonly extendedMasterSecret: boolean;
}

export interface KeyExchange {
  readonly curve: Curve;
  readonly point: Uint8Array;
  /** The curve and the point, as the server signed them. */
  readonly parameters: Uint8Array;
  readonly scheme: Scheme;
  readonly signature: Uint8Array;
}

/** The parts, behind their length in `size` bytes. */
export function vector(size: number, ...parts: Bytes[]): Uint8Array {
  const content = concat(...parts);
  return concat(bigEndian(content.length, size), content);
}

export function message(type: number, ...parts: Bytes[]): Uint8Array {
  return concat([type], vector(3, ...parts));
}

export function clientHello(random: Uint8Array, host: Name): Uint8Array {
  const ids = (list: readonly { id: number }[]) => vector(2, ...list.map(({ id }) => bigEndian(id, 2)));
  const extension = (type: number, content: Bytes) => concat(bigEndian(type, 2), vector(2, content));
  const extensions = vector(
    2,
    host.kind === DNS_NAME ? extension(SERVER_NAME, vector(2, [0], vector(2, host.bytes))) : [],
    extension(EXTENDED_MASTER_SECRET, []),
    extension(RENEGOTIATION_INFO, [0]),
    extension(GROUPS, ids(CURVES)),
    extension(POINT_FORMATS, [1, 0]),
    extension(SIGNATURE_SCHEMES, ids(SCHEMES)),
  );
  const noSession = [0];
  const noCompression = [1, 0];
  return message(CLIENT_HELLO, bigEndian(TLS_1_2, 2), random, noSession, ids(SUITES), noCompression, extensions);
}

export function readServerHello(bytes: Uint8Array): ServerHello {
  const fields = new Fields(bytes, HEADER_BYTES);
  if (fields.number(2) !== TLS_1_2)
    throw incompatible("The server does not speak TLS 1.2, the only version the device does.");
  const random = fields.take(RANDOM_BYTES);
  fields.vector(1); // The session, which is never resumed.
  const suite = offered(SUITES, fields.number(2), "cipher suite");
  if (fields.number(1) !== 0) throw notOffered("compression method");

  let extendedMasterSecret = false;
  for (const list = new Fields(fields.done ? new Uint8Array(0) : fields.lastVector(2)); !list.done;) {
    const type = list.number(2);
    const content = list.vector(2);
    if (type === EXTENDED_MASTER_SECRET) extendedMasterSecret = true;
    else if (type === RENEGOTIATION_INFO) {
      if (new Fields(content).lastVector(1).length > 0)
        throw incompatible("The server takes this for a renegotiation.");
    } else if (type !== SERVER_NAME && type !== GROUPS && type !== POINT_FORMATS) throw notOffered("TLS extension");
  }
  return { random, suite, extendedMasterSecret };
}

export function readCertificates(bytes: Uint8Array): Uint8Array[] {
  const list = new Fields(new Fields(bytes, HEADER_BYTES).lastVector(3));
  if (list.done) throw incompatible("The server sent no certificate.");
  const certificates: Uint8Array[] = [];
  while (!list.done && certificates.length < MAX_CERTIFICATES) certificates.push(list.vector(3));
  return certificates;
}

export function readKeyExchange(bytes: Uint8Array): KeyExchange {
  const fields = new Fields(bytes, HEADER_BYTES);
  if (fields.number(1) !== NAMED_CURVE) throw notOffered("curve");
  const curve = offered(CURVES, fields.number(2), "curve");
  const point = fields.vector(1);
  const parameters = bytes.subarray(HEADER_BYTES, fields.at);
  const scheme = offered(SCHEMES, fields.number(2), "signature algorithm");
  return { curve, point, parameters, scheme, signature: fields.lastVector(2) };
}

function offered<Choice extends { id: number }>(choices: readonly Choice[], chosen: number, what: string): Choice {
  const choice = choices.find(({ id }) => id === chosen);
  if (!choice) throw notOffered(what);
  return choice;
}

function notOffered(what: string): Error {
  return incompatible(`The server chose a ${what} that the device did not offer.`);
}

function malformed(): Error {
  return incompatible("The server sent a malformed TLS handshake message.");
}

class Fields {
  constructor(
    private readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  get done(): boolean {
    return this.at === this.bytes.length;
  }

  take(count: number): Uint8Array {
    if (this.at + count > this.bytes.length) throw malformed();
    return this.bytes.subarray(this.at, (this.at += count));
  }

  number(size: number): number {
    return this.take(size).reduce((sum, byte) => sum * 256 + byte);
  }

  vector(size: number): Uint8Array {
    return this.take(this.number(size));
  }

  lastVector(size: number): Uint8Array {
    const content = this.vector(size);
    if (!this.done) throw malformed();
    return content;
  }
}

/** Finds the handshake messages in records, which may split one or hold several. */
export class MessageReader {
  private readonly header = new Uint8Array(HEADER_BYTES);
  private message?: Uint8Array;
  private filled = 0;
  private total = 0;

  get isBetweenMessages(): boolean {
    return this.filled === 0;
  }

  read(bytes: Uint8Array, onMessage: (message: Uint8Array) => void): void {
    for (let at = 0; at < bytes.length;) {
      const target = this.message ?? this.header;
      const piece = bytes.subarray(at, at + target.length - this.filled);
      target.set(piece, this.filled);
      this.filled += piece.length;
      at += piece.length;
      if (this.filled < target.length) return;
      const message = (this.message ??= this.allocate());
      if (this.filled < message.length) continue;
      this.message = undefined;
      this.filled = 0;
      onMessage(message);
    }
  }

  private allocate(): Uint8Array {
    const length = HEADER_BYTES + new Fields(this.header, 1).number(3);
    if ((this.total += length) > MAX_HANDSHAKE_BYTES)
      throw incompatible(`The server's certificates and TLS handshake take more than ${MAX_HANDSHAKE_BYTES} bytes.`);
    // A chain goes outside the script heap, where a lack of memory is an exception and not an abort.
    const message =
      length > MAX_HEAP_MESSAGE_BYTES ? new Uint8Array(new SharedArrayBuffer(length)) : new Uint8Array(length);
    message.set(this.header);
    return message;
  }
}
