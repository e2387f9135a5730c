import { untrusted } from "../faults";

const BOOLEAN = 0x01;
export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OCTET_STRING = 0x04;
export const OID = 0x06;
export const SEQUENCE = 0x30;
export const SET = 0x31;

const MAX_OID_BYTES = 64;

export function malformed(): Error {
  return untrusted("The server sent a malformed certificate or signature.");
}

/** Reads DER elements in order. It copies nothing, never recurses, and throws rather than read past its end. */
export class Der {
  constructor(
    private readonly bytes: Uint8Array,
    private at = 0,
    private readonly end = bytes.length,
  ) {}

  /** The tag of the next element; undefined at the end. */
  get next(): number | undefined {
    return this.at < this.end ? this.bytes[this.at] : undefined;
  }

  /** Steps over the next element, and returns where its content starts. */
  skip(tag = this.next): number {
    if (tag === undefined || this.next !== tag || (tag & 0x1f) === 0x1f) throw malformed();
    const bytes = this.bytes;
    let start = this.at + 2;
    let length = bytes[start - 1];
    if (length === 0x81 && bytes[start] >= 0x80) length = bytes[start++];
    else if (length === 0x82 && bytes[start] > 0) length = bytes[start++] * 256 + bytes[start++];
    else if (length >= 0x80) throw malformed();
    // Written so that a length read beyond the buffer, which is not a number, fails too.
    if (!(start + length <= this.end)) throw malformed();
    this.at = start + length;
    return start;
  }

  enter(tag: number): Der {
    return new Der(this.bytes, this.skip(tag), this.at);
  }

  /** As `enter`, for an element that nothing may follow. */
  enterLast(tag: number): Der {
    const inner = this.enter(tag);
    this.finish();
    return inner;
  }

  content(tag = this.next): Uint8Array {
    return this.bytes.subarray(this.skip(tag), this.at);
  }

  /** The next element with its tag and length. */
  element(tag: number): Uint8Array {
    const start = this.at;
    this.skip(tag);
    return this.bytes.subarray(start, this.at);
  }

  /** A BOOLEAN that is left out when false. */
  flag(): boolean {
    if (this.next !== BOOLEAN) return false;
    const content = this.content();
    if (content.length !== 1) throw malformed();
    return content[0] !== 0;
  }

  /** The bytes of an INTEGER that is not negative, without the zero that keeps it so. */
  unsigned(): Uint8Array {
    const content = this.content(INTEGER);
    const padded = content.length > 1 && content[0] === 0;
    if (content.length === 0 || content[0] >= 0x80 || (padded && content[1] < 0x80)) throw malformed();
    return padded ? content.subarray(1) : content;
  }

  /** A BIT STRING of whole bytes. */
  bits(): Uint8Array {
    const content = this.content(BIT_STRING);
    if (content[0] !== 0) throw malformed();
    return content.subarray(1);
  }

  oid(): string {
    const start = this.skip(OID);
    if (this.at - start > MAX_OID_BYTES || this.bytes[this.at - 1] >= 0x80) throw malformed();
    let text = "";
    for (let at = start, arc = 0; at < this.at; at++) {
      arc = arc * 128 + (this.bytes[at] & 0x7f);
      if (this.bytes[at] >= 0x80) continue;
      text += text ? `.${arc}` : arc < 80 ? `${Math.floor(arc / 40)}.${arc % 40}` : `2.${arc - 80}`;
      arc = 0;
    }
    return text;
  }

  finish(): void {
    if (this.at !== this.end) throw malformed();
  }
}
