// The chip's flash, through portholePartition.c.
import type { Flash, Littlefs, Region } from "./flash-shape";

class Partition implements Region {
  /** `index` is into portholePartition.c's `gLabels`. */
  constructor(private readonly index: number) {}

  size(): number {
    return native("xs_porthole_partition_size").call(undefined, this.index);
  }

  word(offset: number): number {
    return native("xs_porthole_partition_word").call(undefined, this.index, offset);
  }

  writeWord(offset: number, word: number): void {
    native("xs_porthole_partition_write_word").call(undefined, this.index, offset, word);
  }

  crc(start: number, end: number): number {
    return native("xs_porthole_partition_crc").call(undefined, this.index, start, end);
  }

  erase(offset: number): void {
    native("xs_porthole_partition_erase").call(undefined, this.index, offset);
  }
}

export const flash: Flash = Object.freeze({
  storage: Object.freeze(new Partition(0)),
  record: Object.freeze(new Partition(1)),
  littlefs: Object.freeze({
    tryMount: (start) => native("xs_porthole_littlefs_try_mount").call(undefined, start),
    survey: (start, uses, path) => native("xs_porthole_littlefs_survey").call(undefined, start, uses, path),
    select: (start) => native("xs_porthole_littlefs_select").call(undefined, start),
    detach: () => native("xs_porthole_littlefs_detach").call(undefined),
    isDetached: () => native("xs_porthole_littlefs_is_detached").call(undefined),
    freeBlocks: () => native("xs_porthole_littlefs_free_blocks").call(undefined),
    lastListed: () => native("xs_porthole_littlefs_last_listed").call(undefined),
  } satisfies Littlefs),
});
