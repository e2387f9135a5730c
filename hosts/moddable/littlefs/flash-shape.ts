/**
 * The `storage` partition, and littlefs on it. Offsets and blocks count from the partition's start, and a file system
 * runs from the offset `start` to its end. Offsets from -4096 to -1 are in the `layout` partition.
 */
export interface Flash {
  size(): number;
  /** Whether there is a `layout` partition. Only Porthole's own table has one. */
  hasRecord(): boolean;
  /** Four bytes, as a signed big-endian number. */
  word(offset: number): number;
  /** Writes a word, which can only clear bits. */
  write(offset: number, word: number): void;
  /** littlefs's CRC-32, which is zero for bytes that end in their own CRC. */
  crc(start: number, end: number): number;
  /** Erases one block. */
  erase(offset: number): void;

  /**
   * Mounts and unmounts without a write. With `uses`, which has a byte for each block, it also follows every folder and
   * every file's list of blocks, makes the byte of each block that it meets nonzero, and looks for `path`.
   * Throws for a lack of memory or a failed read, which say nothing about what is stored.
   */
  tryMount(start: number, uses?: Uint8Array, path?: string): Trial;
  /** Says which file system the SDK's binding is to mount. */
  select(start: number): void;
  /** Cuts the SDK's binding off from the flash until the restart. Its open files are dropped unwritten. */
  close(): void;
  isClosed(): boolean;
  /** As `Volume.freeBytes`. It walks the whole file system, unless `enough` are known to be free. */
  freeBytes(enough: number): number | undefined;
  /** The size of the file that the SDK's scan gave last, or -1 for a folder. */
  lastListed(): number | undefined;
}

export interface Trial {
  /** Zero, or littlefs's error. */
  readonly error: number;
  /** The block that was read last, which is where a trial that failed went wrong. */
  readonly block: number;
  /** Whether `path` exists. */
  readonly found: boolean;
}
