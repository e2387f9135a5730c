const MAGIC = Object.freeze([0x1f, 0x8b, 8]);
const FLAGS_AT = 3;
const FIXED_BYTES = 10;
/** The optional fields in the order in which they come, by their flags (RFC 1952). */
const [EXTRA, NAME, COMMENT, CHECK] = [4, 8, 16, 2];
const RESERVED = 0xe0;
const MAX_HEADER_BYTES = 4096;

/** Steps over a gzip header, split anywhere. */
export class GzipHeader {
  private count = 0;
  /** The flags of the fields that have yet to begin or end. */
  private fields = 0;
  private toSkip = FIXED_BYTES;

  get isDone(): boolean {
    return !this.toSkip && !this.fields;
  }

  /** Takes the next byte. False if this is no gzip header. */
  take(byte: number): boolean {
    const at = this.count++;
    if (at < FLAGS_AT && byte !== MAGIC[at]) return false;
    if (at === FLAGS_AT) this.fields = byte & (EXTRA | NAME | COMMENT | CHECK | RESERVED);

    if (this.fields & EXTRA && at >= FIXED_BYTES) {
      // Two bytes give its length.
      this.toSkip += at === FIXED_BYTES ? byte : byte << 8;
      if (at > FIXED_BYTES) this.fields ^= EXTRA;
    } else if (this.toSkip) this.toSkip--;
    else if (this.fields & (NAME | COMMENT)) this.fields ^= byte ? 0 : this.fields & NAME || COMMENT;
    else {
      this.fields ^= CHECK;
      this.toSkip = 1;
    }
    return !(this.fields & RESERVED) && at < MAX_HEADER_BYTES;
  }
}
