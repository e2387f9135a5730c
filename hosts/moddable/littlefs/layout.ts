// Where in `storage` the file system starts. The early one fills the partition. The late one is the 0.2.0 firmware's,
// whose partition started further on. A board that has had both can hold parts of both, and a stored file can look like
// the late one. So the first boot weighs the evidence, and records its answer where no file can be.
import { OWN_FOLDER } from "porthole/files/temporary";
import type { Flash } from "./flash-shape";
import { BLOCK_BYTES, superblocksAt } from "./metadata";

/** 0x2d0000 in the flash. */
export const LATE_START = 0x50000;
/** The offset of the word that records the answer. */
export const RECORD = -4096;

/**
 * littlefs counts a block's revisions on from the word that it finds there, which on erased flash means from zero. No
 * block lasts this many.
 */
const MOST_REVISIONS = 1 << 20;

/** What the record holds for a file system at `start`. */
export function recordFor(flash: Flash, start: number): number {
  // For the late one it is a checksum of the early superblocks, so it lapses if an older firmware uses those again. That
  // leaves out the first word, because a whole commit with its CRC would cancel out.
  return start ? flash.crc(4, 2 * BLOCK_BYTES) : 0x46554c4c;
}

/** The start of the file system that was in use last, or undefined if either answer could lose files. Writes nothing. */
export function findStart(flash: Flash): number | undefined {
  const [first, second] = superblocksAt(flash, 0);
  const recorded = flash.word(RECORD);
  // After a return to 0.2.0, the end of its image lies over the early superblocks.
  if (recorded === recordFor(flash, 0) && !(first.isOverwritten() && second.isOverwritten())) return 0;
  if (recorded === recordFor(flash, LATE_START)) return LATE_START;

  const [lateFirst, lateSecond] = superblocksAt(flash, LATE_START);
  if (!lateFirst.hasTrace() && !lateSecond.hasTrace()) return 0;
  if (!first.hasTrace() && !second.hasTrace()) return LATE_START;

  // No release with the early start kept an audit log in flash, so there are no times to compare.
  const earlyUses = new Uint8Array(flash.size() / BLOCK_BYTES);
  const lateUses = earlyUses.slice();
  const early = flash.tryMount(0, earlyUses, OWN_FOLDER);
  const late = flash.tryMount(LATE_START, lateUses, OWN_FOLDER);
  // One is whole, and has written over the block at which the other breaks.
  if (!early.error && late.error && earlyUses[late.block]) return 0;
  if (!late.error && early.error && lateUses[early.block]) return LATE_START;

  // The 0.2.0 image covers the early superblocks, so ones that were made over other data came after it.
  if (first.startsIntact() && first.revision() >>> 0 > MOST_REVISIONS) return early.error ? undefined : 0;
  // A smaller image spares them. The late file system cannot reach them either, so a broken one is damage.
  if (early.error) return !late.error && first.startsIntact() && second.startsIntact() ? LATE_START : undefined;
  if (lateFirst.isOverwritten() || lateSecond.isOverwritten()) return 0;
  if (late.error) return undefined;
  // All that the late one has written is in the early one's blocks, so it is the content of a file.
  if (lateUses.every((uses, block) => !uses || earlyUses[block] || flash.word(block * BLOCK_BYTES) === -1)) return 0;
  // Without Porthole's folder, the early one is from 0.1.0, which came first.
  return early.found ? undefined : LATE_START;
}
