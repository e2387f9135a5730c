import type { Region } from "./metadata";

/** The `storage` partition, through portholePartition.c. */
export const partition: Region = Object.freeze({
  size: () => native("xs_porthole_partition_size").call(undefined),
  word: (offset) => native("xs_porthole_partition_word").call(undefined, offset),
  crc: (start, end) => native("xs_porthole_partition_crc").call(undefined, start, end),
  tryMount: () => native("xs_porthole_partition_try_mount").call(undefined),
  lastListed: () => native("xs_porthole_partition_last_listed").call(undefined),
  erase: (offset) => native("xs_porthole_partition_erase").call(undefined, offset),
} satisfies Region);
