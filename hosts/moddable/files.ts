import type { Directory, File } from "embedded:storage/files";
import Modules from "modules";
import { Failure, messageOf, quote } from "porthole/capability/failure";
import type { FileReader, Files, FileWriter } from "porthole/ports";

// The SDK's errors carry only text: strerror's, littlefs's in a debug build, and a littlefs number in a release build.
const DISK_FULL = /No space left|quota exceeded|File too large|LFS ERR -2[78]$/;
const UNDER_A_FILE = /not a dir|LFS ERR -20$/i;

/** The files under `root`: littlefs on the chip, a folder on the desktop. Nothing is mounted before the first use. */
export function createFiles(root: string): Files {
  let mounted: Directory | undefined;
  const within = (path: string): string => (root && path ? `${root}/${path}` : root || path);
  const use = <T>(action: (disk: Directory) => T): T => translating(() => action((mounted ??= mount(root))));

  return {
    stat: (path) => use((disk) => stat(disk, within(path))),
    create: (path) => use((disk) => new OpenFile(disk.openFile({ path: within(path), mode: "w" }))),
    open: (path) => use((disk) => new OpenFile(disk.openFile({ path: within(path), mode: "r" }))),
    makeFolder: (path) => use((disk) => void disk.createDirectory(within(path))),
    rename: (from, to) => use((disk) => disk.move(within(from), within(to))),
    remove: (path) => use((disk) => void (stat(disk, within(path)) && disk.delete(within(path)))),
    // Always with a path: without one, POSIX scans share a position and only the first sees anything.
    list: (path) => use((disk) => disk.scan(within(path))),
    freeBytes: () => undefined,
  };
}

function mount(root: string): Directory {
  let disk: Directory;
  try {
    // This module mounts as it loads and throws if it cannot: a static import would abort the machine at boot.
    disk = Modules.importNow("embedded:storage/files") as Directory;
  } catch (error) {
    throw new Failure(
      "StorageFailed",
      `The device has no file system: ${quote(messageOf(error))}.`,
      'Do without files. The device\'s owner can add them: an ESP32 needs a partition named "storage".',
    );
  }
  let folder = "";
  for (const name of root ? root.split("/") : []) {
    disk.createDirectory(folder + name);
    folder += `${name}/`;
  }
  return disk;
}

function stat(disk: Directory, path: string): ReturnType<Files["stat"]> {
  try {
    const status = disk.status(path);
    return status.mode === 0 ? undefined : { size: status.size, isFolder: status.isDirectory() };
  } catch (error) {
    if (UNDER_A_FILE.test(messageOf(error))) return undefined;
    throw error;
  }
}

class OpenFile implements FileReader, FileWriter {
  private position = 0;

  constructor(private readonly file: File) {}

  read(into: Uint8Array): number {
    const count = translating(() => this.file.read(into, this.position));
    this.position += count;
    return count;
  }

  write(bytes: Uint8Array): void {
    translating(() => this.file.write(bytes, this.position));
    this.position += bytes.length;
  }

  flush(): void {
    translating(() => {
      this.file.flush();
      // The POSIX module takes a write that a full disk cut short for a success.
      if (this.file.status().size < this.position) throw noSpace();
    });
  }

  close(): void {
    this.file.close();
  }
}

function translating<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Failure) throw error;
    const message = messageOf(error);
    if (DISK_FULL.test(message)) throw noSpace();
    throw new Failure("StorageFailed", `The file system failed: ${quote(message)}.`, "Try another path.");
  }
}

function noSpace(): Failure {
  return new Failure("NoSpace", "The device's flash is full.", "Save less, or ask the device's owner to free space.");
}
