// Space that is held back in a file, for Porthole's own writes once other files have filled the flash.
import { Failure } from "../base/failure";
import type { Files } from "../base/ports";
import { OWN_FOLDER } from "./temporary";

const SPARE = `${OWN_FOLDER}/spare`;
const SPARE_BYTES = 16384;
/** A flash that is known to have less free gives up none of it. */
const MIN_FREE_BYTES = 8 * SPARE_BYTES;
const FILL_BYTES = 256;

/** The file stays when it is empty, to say that the space is owed. */
export function releaseSpare(files: Files): boolean {
  if (!files.stat(SPARE)?.size) return false;
  files.create(SPARE).close();
  return true;
}

function fill(files: Files): boolean {
  const zeros = new Uint8Array(FILL_BYTES);
  let file;
  try {
    file = files.create(SPARE);
    for (let size = 0; size < SPARE_BYTES; size += FILL_BYTES) file.write(zeros);
    file.flush();
    file.close();
    return true;
  } catch {
    file?.close();
    releaseSpare(files);
    return false;
  }
}

/** Holds the space back, if that has never been done. Porthole's folder has to exist. */
export function keepSpare(files: Files): void {
  if (!files.stat(SPARE) && (files.freeBytes(MIN_FREE_BYTES) ?? Infinity) >= MIN_FREE_BYTES) fill(files);
}

/** Before any other file is written. Throws `NoSpace` if space that was released cannot be held back again. */
export function restoreSpare(files: Files): void {
  if (files.stat(SPARE)?.size !== 0 || fill(files)) return;
  throw new Failure("NoSpace", "The flash is full.", "Delete a file, or ask the device's owner to free space.");
}
