import { bigEndian, concat } from "../bytes";
import { incompatible, interrupted } from "../faults";
import type { Aead } from "../primitives";

export const CHANGE_CIPHER = 20;
export const ALERT = 21;
export const HANDSHAKE = 22;
export const APPLICATION_DATA = 23;

export const TLS_1_2 = 0x0303;

const HEADER_BYTES = 5;
const NONCE_BYTES = 8;
const TAG_BYTES = 16;
const MAX_CONTENT_BYTES = 16384;
/** A handshake record in the clear is passed on in pieces, so that a long chain is not in the heap twice. */
const PIECE_BYTES = 512;

/** Protects the records of one direction. */
export class RecordCipher {
  private sequence = 0;

  constructor(
    private readonly aead: Aead,
    private readonly salt: Uint8Array,
  ) {}

  /** Overwrites `content`. */
  seal(type: number, content: Uint8Array): Uint8Array {
    const sequence = bigEndian(this.sequence++, NONCE_BYTES);
    const tag = this.aead.seal(concat(this.salt, sequence), concat(sequence, header(type, content.length)), content);
    return concat(header(type, NONCE_BYTES + content.length + TAG_BYTES), sequence, content, tag);
  }

  /** Returns the content, decrypted where it lies. */
  open(type: number, body: Uint8Array): Uint8Array {
    const content = body.subarray(NONCE_BYTES, -TAG_BYTES);
    const nonce = concat(this.salt, body.subarray(0, NONCE_BYTES));
    const covered = concat(bigEndian(this.sequence++, NONCE_BYTES), header(type, content.length));
    if (this.aead.open(nonce, covered, content, body.subarray(-TAG_BYTES))) return content;
    throw interrupted("A TLS record was damaged or altered on its way.");
  }
}

export function plainRecord(type: number, content: Uint8Array): Uint8Array {
  return concat(header(type, content.length), content);
}

function header(type: number, length: number): number[] {
  return [type, TLS_1_2 >> 8, TLS_1_2 & 0xff, length >> 8, length & 0xff];
}

/** Cuts a stream into records. It holds one at most, and nothing between two. */
export class RecordReader {
  cipher?: RecordCipher;
  private readonly header = new Uint8Array(HEADER_BYTES);
  private body?: Uint8Array;
  private filled = 0;
  /** Bytes of this record that come after `body`. */
  private beyond = 0;

  get type(): number {
    return this.header[0];
  }

  get isBetweenRecords(): boolean {
    return !this.body && this.filled === 0;
  }

  /** Reads up to `count` bytes, and returns how many. Call `take` after each. */
  readFrom(source: { read(into: Uint8Array): void }, count: number): number {
    const target = this.body ?? this.header;
    const taken = Math.min(count, target.length - this.filled);
    source.read(target.subarray(this.filled, this.filled + taken));
    this.filled += taken;
    return taken;
  }

  /** The content that is ready, if any. Encrypted content is ready once all of it has come and its tag is checked. */
  take(): Uint8Array | undefined {
    const { body, cipher } = this;
    if (this.filled < (body ?? this.header).length) return undefined;
    if (!body) this.beyond = this.checkedLength();
    const next = cipher ? this.beyond : Math.min(this.beyond, PIECE_BYTES);
    this.body = next > 0 ? new Uint8Array(next) : undefined;
    this.beyond -= next;
    this.filled = 0;
    return body && cipher ? cipher.open(this.type, body) : body;
  }

  /** Lets go of a record that will not be finished. */
  close(): void {
    this.body = this.cipher = undefined;
  }

  private checkedLength(): number {
    const [type, major, minor, high, low] = this.header;
    const length = high * 256 + low;
    const isKnown = type >= CHANGE_CIPHER && type <= APPLICATION_DATA;
    if (this.cipher) {
      const content = length - NONCE_BYTES - TAG_BYTES;
      if (isKnown && major * 256 + minor === TLS_1_2 && content >= 0 && content <= MAX_CONTENT_BYTES) return length;
      throw interrupted("The header of a TLS record was damaged or altered on its way.");
    }
    if (isKnown && major === TLS_1_2 >> 8 && length > 0 && length <= MAX_CONTENT_BYTES) return length;
    throw incompatible("The server's answer is not TLS. This port may be for plain http.");
  }
}
