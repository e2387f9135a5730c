import type { Flash } from "./flash-shape";

/** The chip's flash, through portholePartition.c. */
export const flash: Flash = Object.freeze({
  size: native("xs_porthole_flash_size"),
  hasRecord: native("xs_porthole_flash_has_record"),
  word: native("xs_porthole_flash_word"),
  write: native("xs_porthole_flash_write"),
  crc: native("xs_porthole_flash_crc"),
  erase: native("xs_porthole_flash_erase"),
  tryMount: native("xs_porthole_flash_try_mount"),
  select: native("xs_porthole_flash_select"),
  close: native("xs_porthole_flash_close"),
  isClosed: native("xs_porthole_flash_is_closed"),
  freeBytes: native("xs_porthole_flash_free_bytes"),
  lastListed: native("xs_porthole_flash_last_listed"),
});
