import { Failure } from "porthole/base/failure";

export const LFS_ERR_CORRUPT = -84;
const LFS_ERR_IO = -5;
const LFS_ERR_NOMEM = -12;

/** A lack of memory or a failed read says nothing about what is stored. */
export function throwIfPassing(error: number): void {
  if (error !== LFS_ERR_IO && error !== LFS_ERR_NOMEM) return;
  throw new Failure("StorageFailed", `The file system did not mount: littlefs error ${error}.`, "Try again.", true);
}

export function leftAlone(problem: string): Failure {
  return new Failure(
    "StorageFailed",
    `The device's file system ${problem}. It has been left as it is.`,
    "Do without files. The device's owner can format the storage, which removes every file.",
  );
}
