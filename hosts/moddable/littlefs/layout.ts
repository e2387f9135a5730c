// Where in `storage` the file system starts. It fills the partition, except on a board that had the 0.2.0 firmware,
// whose partition started later. A board that has had both can hold parts of both, and a stored file can look like
// either. So the first boot weighs the evidence, and records its answer where no file can be.
import { OWN_FOLDER } from "porthole/files/temporary";
import type { Flash, Survey } from "./flash-shape";
import { BLOCK_BYTES, type MetadataBlock, superblocksAt, WORD_BYTES } from "./metadata";
import { leftAlone, throwIfPassing } from "./problems";

/** 0x2d0000 in the flash. */
export const LATE_START = 0x50000;

/** The record's first word for a file system that fills the partition. For the other, it is `fingerprint`. */
const FILLS_PARTITION = 0x46554c4c;
/** The record's second word, from the start of an erase to its end. */
const ERASING = 0x57495045;

type Walk = Survey & { readonly uses: Uint8Array };

const hasTrace = (block: MetadataBlock): boolean => block.hasTrace();

/** With an app's own partition table there is no record, and the file system fills the partition. */
export class Layout {
  constructor(private readonly flash: Flash) {}

  /** Every offset at which a file system may start. */
  starts(): number[] {
    return this.flash.record.size() ? [0, LATE_START] : [0];
  }

  /** Writes nothing. Throws a `Failure` if either answer could lose files. */
  findStart(): number {
    const { storage, record } = this.flash;
    if (!record.size()) return 0;
    if (record.word(WORD_BYTES) === ERASING) throw leftAlone("was being erased when the device restarted");
    const recorded = record.word(0);
    if (recorded !== FILLS_PARTITION && recorded === this.fingerprint()) return LATE_START;
    const early = superblocksAt(storage, 0);
    // The record outlives a return to 0.2.0, whose image then lies over the early superblocks.
    if (recorded === FILLS_PARTITION && !early.every((block) => block.isOverwritten())) return 0;
    const late = superblocksAt(storage, LATE_START);
    if (!late.some(hasTrace)) return 0;
    return early.some(hasTrace) ? this.chooseBetween(early, late) : LATE_START;
  }

  /** Records `start` and ends an erase. Writes only what is not recorded yet. */
  keep(start: number): void {
    const { record } = this.flash;
    if (!record.size()) return;
    const word = start ? this.fingerprint() : FILLS_PARTITION;
    if (record.word(0) === word && record.word(WORD_BYTES) !== ERASING) return;
    record.erase(0);
    record.writeWord(0, word);
  }

  /** Until `keep`, nothing mounts, so a power cut cannot bring back what is half erased or stale. */
  startErasing(): void {
    const { record } = this.flash;
    if (!record.size()) return;
    // Only another firmware's data can be in the way.
    if (ERASING & ~record.word(WORD_BYTES)) record.erase(0);
    record.writeWord(WORD_BYTES, ERASING);
  }

  /**
   * Changes if an older firmware uses the early file system again. It skips the first word, as a commit with its own CRC
   * would cancel out.
   */
  private fingerprint(): number {
    return this.flash.storage.crc(WORD_BYTES, 2 * BLOCK_BYTES);
  }

  /** Finds the one that was in use last. No release with the early start kept an audit log, so there are no times. */
  private chooseBetween(earlyBlocks: MetadataBlock[], lateBlocks: MetadataBlock[]): number {
    const early = this.walk(0);
    const late = this.walk(LATE_START);
    // One is whole, and has written over the block at which the other breaks.
    if (!early.error && late.error && early.uses[late.lastBlock]) return 0;
    if (!late.error && early.error && late.uses[early.lastBlock]) return LATE_START;

    // The 0.2.0 image covers the early superblocks, so ones that were made over old content came after it.
    if (earlyBlocks.some((block) => block.wasMadeOverData())) {
      if (!early.error) return 0;
    } else if (early.error) {
      // A smaller image spares them. The late file system cannot reach them either, so a broken one is damage.
      if (!late.error && earlyBlocks.every((block) => block.startsIntact())) return LATE_START;
    } else if (lateBlocks.some((block) => block.isOverwritten()) || this.isStoredIn(late, early)) {
      return 0;
    } else if (!late.error && !early.hasPath) {
      // Without Porthole's folder it is from 0.1.0, which came first.
      return LATE_START;
    }
    throw leftAlone("is damaged, or shares the flash with another that may be newer");
  }

  /** Whether all that `inner` has written lies in blocks that `outer` uses, as the content of a file would. */
  private isStoredIn(inner: Walk, outer: Walk): boolean {
    const { storage } = this.flash;
    return (
      !inner.error &&
      inner.uses.every((uses, block) => !uses || outer.uses[block] || storage.word(block * BLOCK_BYTES) === -1)
    );
  }

  private walk(start: number): Walk {
    const uses = new Uint8Array(this.flash.storage.size() / BLOCK_BYTES);
    const survey = this.flash.littlefs.survey(start, uses, OWN_FOLDER);
    throwIfPassing(survey.error);
    return { ...survey, uses };
  }
}
