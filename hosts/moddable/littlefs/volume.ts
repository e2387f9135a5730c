// The SDK's binding formats whatever it cannot mount, so this decides first whether it may try, and where.
import { Failure } from "porthole/base/failure";
import type { Files } from "porthole/base/ports";
import type { Volume } from "porthole/moddable/platform-shape";
import type { Flash } from "./flash-shape";
import { findStart, LATE_START, RECORD, recordFor } from "./layout";
import { BLOCK_BYTES, MetadataBlock, superblocksAt } from "./metadata";

const LFS_ERR_CORRUPT = -84;
/** The word after the record holds this from the start of an erase to its end. */
const ERASING = 0x57495045;

/** With an app's own partition table there is no record, and the file system fills the partition. */
export class LittlefsVolume implements Volume {
  constructor(private readonly flash: Flash) {}

  prepare(): void {
    const { flash } = this;
    const hasRecord = flash.hasRecord();
    if (hasRecord && flash.word(RECORD + 4) === ERASING) throw leftAlone("was being erased when the device restarted");
    const start = hasRecord ? findStart(flash) : 0;
    if (start === undefined) throw leftAlone("is damaged, or shares the flash with another that may be newer");
    const { error } = flash.tryMount(start);
    if (!error) {
      if (this.wouldLoseCommits(start)) throw leftAlone("is damaged: its superblock has a broken record");
    } else if (start || this.mayHoldFiles()) {
      throw leftAlone(
        error === LFS_ERR_CORRUPT
          ? "is damaged: a superblock or folder is corrupt"
          : "was made for a partition of another size, or by another version of littlefs",
      );
    } else {
      this.eraseSuperblocks(0);
    }
    if (hasRecord && flash.word(RECORD) !== recordFor(flash, start)) this.record(start);
    flash.select(start);
  }

  checkOpen(): void {
    if (!this.flash.isClosed()) return;
    throw new Failure("StorageFailed", "The device's owner is erasing its files.", "Wait for the device to restart.");
  }

  freeBytes(enough: number): number | undefined {
    return this.flash.freeBytes(enough);
  }

  lastListed(): ReturnType<Files["stat"]> {
    const size = this.flash.lastListed();
    return size === undefined ? undefined : { size: Math.max(0, size), isFolder: size < 0 };
  }

  discard(): void {
    this.startErasing();
    this.record(0);
    this.flash.select(0);
  }

  async erase(pause: () => Promise<void>): Promise<void> {
    const { flash } = this;
    flash.close();
    this.startErasing();
    for (let offset = 0; offset < flash.size(); offset += BLOCK_BYTES) {
      await pause();
      flash.erase(offset);
    }
    this.record(0);
  }

  /** From here until `record`, nothing mounts, so a power cut cannot bring back what is half erased or stale. */
  private startErasing(): void {
    const { flash } = this;
    if (flash.hasRecord()) {
      // Only another firmware's data can be in the way.
      if (ERASING & ~flash.word(RECORD + 4)) flash.erase(RECORD);
      flash.write(RECORD + 4, ERASING);
      this.eraseSuperblocks(LATE_START);
    }
    this.eraseSuperblocks(0);
  }

  private record(start: number): void {
    const { flash } = this;
    if (!flash.hasRecord()) return;
    flash.erase(RECORD);
    flash.write(RECORD, recordFor(flash, start));
  }

  /**
   * With both erased, the SDK's mount formats, and a cut in that cannot be taken for damage. The current one goes last,
   * so that a cut before it does not bring back an earlier state.
   */
  private eraseSuperblocks(start: number): void {
    const [current, other] = superblocksAt(this.flash, start);
    this.flash.erase(other.offset);
    this.flash.erase(current.offset);
  }

  /** littlefs takes a broken commit for a power cut. It mounts the state before it, and soon erases the rest. */
  private wouldLoseCommits(start: number): boolean {
    const [current, other] = superblocksAt(this.flash, start);
    // Commits in the other block may be left from an erase that was cut, but a bare block leads to no erase.
    return current.hasStrandedCommit() || (current.isBare() && !other.startsIntact() && other.hasStrandedCommit());
  }

  private mayHoldFiles(): boolean {
    const { flash } = this;
    const [first, second] = [new MetadataBlock(flash, 0), new MetadataBlock(flash, BLOCK_BYTES)];
    const isUnfinishedFormat = first.isBare() && second.isErased();
    if (!isUnfinishedFormat && (first.resemblesSuperblock() || second.resemblesSuperblock())) return true;
    // A folder can outlive both superblocks.
    for (let offset = flash.size() - BLOCK_BYTES; offset >= 0; offset -= BLOCK_BYTES) {
      if (new MetadataBlock(flash, offset).startsIntact()) return true;
    }
    return first.hasStrandedCommit() || second.hasStrandedCommit();
  }
}

function leftAlone(problem: string): Failure {
  return new Failure(
    "StorageFailed",
    `The device's file system ${problem}. It has been left as it is.`,
    "Do without files. The device's owner can format the storage, which removes every file.",
  );
}
