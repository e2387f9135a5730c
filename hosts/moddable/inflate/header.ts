const MAGIC = Object.freeze([0x1f, 0x8b, 8]);
const FIXED_BYTES = 10;
const RESERVED_FLAGS = 0xe0;
const MAX_HEADER_BYTES = 4096;

/** The parts that may follow the fixed one, in order, with the flags that announce them (RFC 1952). */
const OPTIONAL_PARTS = Object.freeze(["extra-length", "extra", "name", "comment", "check"] as const);
const FLAGS = Object.freeze({ "extra-length": 4, extra: 4, name: 8, comment: 16, check: 2 });

type Part = "fixed" | (typeof OPTIONAL_PARTS)[number] | "done";

/** Steps over a gzip header, split anywhere. */
export class GzipHeader {
  private part: Part = "fixed";
  /** The bytes taken of that part, and of the header. */
  private taken = 0;
  private total = 0;
  private flags = 0;
  private extraBytes = 0;

  get isDone(): boolean {
    return this.part === "done";
  }

  /** Takes the next byte. False if this is no gzip header. */
  take(byte: number): boolean {
    const { part } = this;
    const at = this.taken++;
    if (part === "fixed" && at < MAGIC.length && byte !== MAGIC[at]) return false;
    if (part === "fixed" && at === MAGIC.length) this.flags = byte;
    if (part === "extra-length") this.extraBytes |= byte << (8 * at);
    const length = part === "fixed" ? FIXED_BYTES : part === "extra" ? this.extraBytes : 2;
    if (part === "name" || part === "comment" ? byte === 0 : this.taken === length) this.nextPart();
    return !(this.flags & RESERVED_FLAGS) && ++this.total <= MAX_HEADER_BYTES;
  }

  private nextPart(): void {
    const later = OPTIONAL_PARTS.slice(OPTIONAL_PARTS.indexOf(this.part as never) + 1);
    this.part = later.find((part) => this.flags & FLAGS[part] && (part !== "extra" || this.extraBytes)) ?? "done";
    this.taken = 0;
  }
}
