// Recognises littlefs's metadata in raw flash. A block of it holds a revision count and then commits. A commit is a run
// of tags, each stored XORed with the one before and followed by its data, and its last tag's data is a CRC.
import type { Flash } from "./flash-shape";

export const BLOCK_BYTES = 4096;
/** Formatting writes one commit of this length to each of the first two blocks, the superblocks. */
const FORMAT_BYTES = 64;
/** Commits start at multiples of this. The padding counts as the CRC tag's data. */
const COMMIT_ALIGNMENT = 16;
const WORD_BYTES = 4;
const ERASED = -1;

const LENGTH_MASK = 0x3ff;
/** Without its length, and without the bit that flips the next tag's top bit. */
const CRC_TAG = 0x500ffc00;
const FLIP_BIT = 0x00100000;

/** What follows a superblock's revision count: a tag, "litt", "lefs" and another tag. */
const SIGNATURE = Object.freeze([0xf00ffff7, 0x6c697474, 0x6c656673, 0x2fe00010]);
/** One word of the signature is enough, with this many bits wrong. About one random block in 200,000 has one. */
const MOST_FLIPPED_BITS = 3;

function countBits(word: number): number {
  let count = 0;
  for (; word; word &= word - 1) count++;
  return count;
}

/** The first two blocks of a file system: the one that littlefs reads, and then the other. */
export function superblocksAt(flash: Flash, start: number): MetadataBlock[] {
  const [first, second] = [new MetadataBlock(flash, start), new MetadataBlock(flash, start + BLOCK_BYTES)];
  const isSecondNewer = ((second.revision() - first.revision()) | 0) > 0;
  return second.startsIntact() && (isSecondNewer || !first.startsIntact()) ? [second, first] : [first, second];
}

export class MetadataBlock {
  constructor(
    private readonly flash: Flash,
    readonly offset: number,
  ) {}

  isErased(): boolean {
    return this.word(0) === ERASED && this.word(WORD_BYTES) === ERASED;
  }

  /** Whether no more is written here than formatting writes. */
  isBare(): boolean {
    return this.word(FORMAT_BYTES) === ERASED;
  }

  resemblesSuperblock(): boolean {
    return SIGNATURE.some((word, at) => countBits(word ^ this.word((at + 1) * WORD_BYTES)) <= MOST_FLIPPED_BITS);
  }

  /** Whether this is a superblock, or what damage has left of one. */
  hasTrace(): boolean {
    return this.resemblesSuperblock() || this.hasStrandedCommit();
  }

  /** Whether other data is here. Erased or zeroed flash is no data. */
  isOverwritten(): boolean {
    return this.word(0) !== this.word(WORD_BYTES) && !this.hasTrace();
  }

  startsIntact(): boolean {
    return this.readCommit(0, ERASED) !== undefined;
  }

  /** Whether an intact commit follows a broken one, at which littlefs stops reading. A power cut breaks only the last. */
  hasStrandedCommit(): boolean {
    let start = 0;
    for (let commit, tag = ERASED; (commit = this.readCommit(start, tag));) ({ end: start, tag } = commit);
    for (start += COMMIT_ALIGNMENT - (start % COMMIT_ALIGNMENT); start < BLOCK_BYTES; start += COMMIT_ALIGNMENT) {
      if (this.word(start) === ERASED) continue;
      // The tag before a commit is a CRC tag, of which only the padding is unknown.
      for (let padding = 0; padding < COMMIT_ALIGNMENT; padding++) {
        if (this.readCommit(start, CRC_TAG + WORD_BYTES + padding)) return true;
      }
    }
    return false;
  }

  /** If an intact commit is at `start`: its end, and what the next tag is XORed with. `tag` is that for this one. */
  private readCommit(start: number, tag: number): { end: number; tag: number } | undefined {
    for (let at = start || WORD_BYTES; at + 2 * WORD_BYTES <= BLOCK_BYTES;) {
      tag ^= this.word(at);
      if (tag < 0) break;
      const length = tag & LENGTH_MASK;
      // The greatest length marks a deletion, which has no data.
      const end = at + WORD_BYTES + (length === LENGTH_MASK ? 0 : length);
      if ((tag & ~FLIP_BIT & ~LENGTH_MASK) === CRC_TAG) {
        if (this.flash.crc(this.offset + start, this.offset + at + 2 * WORD_BYTES)) break;
        return { end, tag: tag & FLIP_BIT ? tag ^ (1 << 31) : tag };
      }
      at = end;
    }
    return undefined;
  }

  /** The one little-endian number here. */
  revision(): number {
    const word = this.word(0);
    return (word << 24) | ((word & 0xff00) << 8) | ((word >> 8) & 0xff00) | (word >>> 24);
  }

  private word(at: number): number {
    return this.flash.word(this.offset + at);
  }
}
