// Runs in mcsim.
import { Failure } from "../../../modules/base/failure";
import type { Files } from "../../../modules/base/ports";
import type { Call } from "../bridge/calls";

export type FlashMethods = {
  /** Throws for a path that a link leads out of the flash. */
  "flash.check"(path: string): void;
  "flash.freeBytes"(): number;
};

/** Holds the SDK's files to what a desktop folder lacks and flash has: a size, and no way out. Node knows both. */
export function virtualFlash(disk: Files, call: Call<FlashMethods>): Files {
  function checked(path: string): string {
    call("flash.check", path);
    return path;
  }

  return {
    stat: (path) => disk.stat(checked(path)),
    create(path) {
      const file = disk.create(checked(path));
      return {
        write(bytes) {
          if (bytes.length <= call("flash.freeBytes")) return file.write(bytes);
          throw new Failure("NoSpace", "The flash is full.", "Save less, or ask the device's owner to free space.");
        },
        flush: () => file.flush(),
        close: () => file.close(),
      };
    },
    open: (path) => disk.open(checked(path)),
    makeFolder: (path) => disk.makeFolder(checked(path)),
    rename: (from, to) => disk.rename(checked(from), checked(to)),
    remove: (path) => disk.remove(checked(path)),
    list: (path) => disk.list(checked(path)),
    freeBytes: () => call("flash.freeBytes"),
  };
}
