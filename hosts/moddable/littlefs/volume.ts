// The SDK's binding formats whatever it cannot mount, so this decides first whether it may try, and where.
import { Failure } from "porthole/base/failure";
import type { Files } from "porthole/base/ports";
import type { Volume } from "porthole/moddable/platform-shape";
import type { Flash } from "./flash-shape";
import { Layout } from "./layout";
import { BLOCK_BYTES, MetadataBlock, superblocksAt } from "./metadata";
import { leftAlone, LFS_ERR_CORRUPT, throwIfPassing } from "./problems";

export class LittlefsVolume implements Volume {
  private readonly layout: Layout;

  constructor(private readonly flash: Flash) {
    this.layout = new Layout(flash);
  }

  prepare(): void {
    const { littlefs } = this.flash;
    const start = this.layout.findStart();
    const error = littlefs.tryMount(start);
    throwIfPassing(error);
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
    this.layout.keep(start);
    littlefs.select(start);
  }

  checkOpen(): void {
    if (!this.flash.littlefs.isDetached()) return;
    throw new Failure("StorageFailed", "The device's owner is erasing its files.", "Wait for the device to restart.");
  }

  freeBytes(): number | undefined {
    const blocks = this.flash.littlefs.freeBlocks();
    return blocks < 0 ? undefined : blocks * BLOCK_BYTES;
  }

  lastListed(): ReturnType<Files["stat"]> {
    const size = this.flash.littlefs.lastListed();
    return size === undefined ? undefined : { size: Math.max(0, size), isFolder: size < 0 };
  }

  discard(): void {
    this.startErasing();
    this.layout.keep(0);
  }

  async erase(pause: () => Promise<void>): Promise<void> {
    const { storage, littlefs } = this.flash;
    littlefs.detach();
    this.startErasing();
    for (let offset = 0; offset < storage.size(); offset += BLOCK_BYTES) {
      await pause();
      storage.erase(offset);
    }
    this.layout.keep(0);
  }

  private startErasing(): void {
    this.layout.startErasing();
    for (const start of this.layout.starts()) this.eraseSuperblocks(start);
  }

  /**
   * With both erased, the SDK's mount formats, and a cut in that cannot be taken for damage. The current one goes last,
   * so that a cut before it does not bring back an earlier state.
   */
  private eraseSuperblocks(start: number): void {
    for (const block of this.currentFirst(start).reverse()) this.flash.storage.erase(block.offset);
  }

  /** littlefs takes a broken commit for a power cut. It mounts the state before it, and soon erases the rest. */
  private wouldLoseCommits(start: number): boolean {
    const [current, other] = this.currentFirst(start);
    // Commits in the other block may be left from an erase that was cut, but a bare block leads to no erase.
    return current.hasStrandedCommit() || (current.isBare() && !other.startsIntact() && other.hasStrandedCommit());
  }

  private mayHoldFiles(): boolean {
    const { storage } = this.flash;
    const [first, second] = superblocksAt(storage, 0);
    const isUnfinishedFormat = first.isBare() && second.isErased();
    if (!isUnfinishedFormat && (first.resemblesSuperblock() || second.resemblesSuperblock())) return true;
    // A folder can outlive both superblocks.
    for (let offset = storage.size() - BLOCK_BYTES; offset >= 0; offset -= BLOCK_BYTES) {
      if (new MetadataBlock(storage, offset).startsIntact()) return true;
    }
    return first.hasStrandedCommit() || second.hasStrandedCommit();
  }

  /** The superblock that littlefs reads, and then the other. */
  private currentFirst(start: number): MetadataBlock[] {
    const [first, second] = superblocksAt(this.flash.storage, start);
    const isSecondCurrent = second.startsIntact() && (!first.startsIntact() || second.isNewerThan(first));
    return isSecondCurrent ? [second, first] : [first, second];
  }
}
