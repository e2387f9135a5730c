/** A partition. Offsets count from its start. */
export interface Region {
  /** Zero if the partition table has no such row. */
  size(): number;
  /** Four bytes, as a signed big-endian number. */
  word(offset: number): number;
  /** Can only clear bits. */
  writeWord(offset: number, word: number): void;
  /** littlefs's CRC-32, which is zero for bytes that end in their own CRC. */
  crc(start: number, end: number): number;
  /** Erases one block. */
  erase(offset: number): void;
}

/** What a walk through a file system found. Blocks count from the partition's start. */
export interface Survey {
  /** Zero if every folder and every file's list of blocks could be followed, or else littlefs's error. */
  readonly error: number;
  /** The block that was read last, which is where a walk that failed went wrong. */
  readonly lastBlock: number;
  /** Whether the path that was asked for exists. */
  readonly hasPath: boolean;
}

/** littlefs on the `storage` partition. A file system runs from the offset `start` to the partition's end. */
export interface Littlefs {
  /** Mounts and unmounts without a write. Gives zero, or littlefs's error. */
  tryMount(start: number): number;
  /** Writes nothing either. `uses` has a byte for each block, which becomes nonzero if the file system uses it. */
  survey(start: number, uses: Uint8Array, path: string): Survey;
  /** Says which file system the SDK's binding is to mount. */
  select(start: number): void;
  /** Cuts the SDK's binding off from the flash until the restart. Its open files are dropped unwritten. */
  detach(): void;
  isDetached(): boolean;
  /** Of the file system that the SDK has mounted. This walks all of it. Gives littlefs's error if that fails. */
  freeBlocks(): number;
  /** The size of the file that the SDK's scan gave last, or -1 for a folder. */
  lastListed(): number | undefined;
}

export interface Flash {
  readonly storage: Region;
  /** One sector, which only Porthole's own partition table has. */
  readonly record: Region;
  readonly littlefs: Littlefs;
}
