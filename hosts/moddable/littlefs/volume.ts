// The SDK's binding formats whatever it cannot mount, so this decides first whether it may try.
import { Failure } from "porthole/base/failure";
import type { Files } from "porthole/base/ports";
import type { Volume } from "porthole/moddable/platform-shape";
import { BLOCK_BYTES, MetadataBlock, type Region } from "./metadata";

const LFS_ERR_CORRUPT = -84;
const LFS_ERR_INVAL = -22;

export class LittlefsVolume implements Volume {
  constructor(private readonly region: Region) {}

  prepare(): void {
    const error = this.region.tryMount();
    if (!error) {
      if (this.wouldLoseCommits()) throw leftAlone("is damaged: its superblock has a broken record");
    } else if (error !== LFS_ERR_CORRUPT && error !== LFS_ERR_INVAL) {
      // A lack of memory or a failed read says nothing about what is stored.
      throw new Failure("StorageFailed", `The file system did not mount: littlefs error ${error}.`, "Try again.", true);
    } else if (this.mayHoldFiles()) {
      throw leftAlone(
        error === LFS_ERR_CORRUPT
          ? "is damaged: a superblock or folder is corrupt"
          : "was made for a partition of another size, or by another version of littlefs",
      );
    } else {
      this.discard();
    }
  }

  lastListed(): ReturnType<Files["stat"]> {
    const size = this.region.lastListed();
    return size === undefined ? undefined : { size: Math.max(0, size), isFolder: size < 0 };
  }

  /** With both superblocks erased, the SDK's mount formats, and a cut in that cannot be taken for damage. */
  discard(): void {
    this.region.erase(BLOCK_BYTES);
    this.region.erase(0);
  }

  /** littlefs takes a broken commit for a power cut. It mounts the state before it, and soon erases the rest. */
  private wouldLoseCommits(): boolean {
    let [current, other] = this.superblocks();
    if (!current.startsIntact() || (other.startsIntact() && other.isNewerThan(current))) {
      [current, other] = [other, current];
    }
    // Commits in the other block may be left from an erase that was cut, but a bare block leads to no erase.
    return current.hasStrandedCommit() || (current.isBare() && !other.startsIntact() && other.hasStrandedCommit());
  }

  private mayHoldFiles(): boolean {
    const [first, second] = this.superblocks();
    const isUnfinishedFormat = first.isBare() && second.isErased();
    if (!isUnfinishedFormat && (first.resemblesSuperblock() || second.resemblesSuperblock())) return true;
    // A folder can outlive both superblocks.
    for (let offset = this.region.size() - BLOCK_BYTES; offset >= 0; offset -= BLOCK_BYTES) {
      if (new MetadataBlock(this.region, offset).startsIntact()) return true;
    }
    return first.hasStrandedCommit() || second.hasStrandedCommit();
  }

  private superblocks(): MetadataBlock[] {
    return [new MetadataBlock(this.region, 0), new MetadataBlock(this.region, BLOCK_BYTES)];
  }
}

function leftAlone(problem: string): Failure {
  return new Failure(
    "StorageFailed",
    `The device's file system ${problem}. It has been left as it is.`,
    "Do without files. The device's owner can format the storage, which removes every file.",
  );
}
