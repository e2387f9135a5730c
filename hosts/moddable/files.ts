import type { Directory, File } from "embedded:storage/files";
import Modules from "modules";
import { Failure, messageOf, quote } from "porthole/capability/failure";
import type { FileReader, Files, FileWriter } from "porthole/ports";

// The SDK's errors carry only text: strerror's, littlefs's in a debug build, and a littlefs number in a release build.
const DISK_FULL = /No space left|quota exceeded|File too large|LFS ERR -2[78]$/;
const UNDER_A_FILE = /not a dir|LFS ERR -20$/i;

/** The files under `root`: littlefs on the chip, a folder on the desktop. Nothing is mounted before the first use. */
export function createFiles(root: string): Files {
  return new DiskFiles(root);
}

/** A class, because its methods stay in flash, and closures would not. */
class DiskFiles implements Files {
  private mounted?: Directory;

  constructor(private readonly root: string) {}

  stat(path: string): ReturnType<Files["stat"]> {
    return this.use(path, stat);
  }

  create(path: string): FileWriter {
    return this.use(path, (disk, place) => new OpenFile(disk.openFile({ path: place, mode: "w" })));
  }

  open(path: string): FileReader {
    return this.use(path, (disk, place) => new OpenFile(disk.openFile({ path: place, mode: "r" })));
  }

  makeFolder(path: string): void {
    this.use(path, (disk, place) => disk.createDirectory(place));
  }

  rename(from: string, to: string): void {
    this.use(from, (disk, place) => disk.move(place, this.within(to)));
  }

  remove(path: string): void {
    this.use(path, (disk, place) => stat(disk, place) && disk.delete(place));
  }

  list(path: string): Iterable<string> {
    // Always with a path: without one, POSIX scans share a position and only the first sees anything.
    return this.use(path, (disk, place) => disk.scan(place));
  }

  freeBytes(): undefined {
    return undefined;
  }

  private within(path: string): string {
    return this.root && path ? `${this.root}/${path}` : this.root || path;
  }

  private use<T>(path: string, action: (disk: Directory, place: string) => T): T {
    return translating(() => action((this.mounted ??= mount(this.root)), this.within(path)));
  }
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
    try {
      this.file.write(bytes, this.position);
    } catch (error) {
      throw translate(error);
    }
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
    throw translate(error);
  }
}

function translate(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = messageOf(error);
  if (DISK_FULL.test(message)) return noSpace();
  return new Failure("StorageFailed", `The file system failed: ${quote(message)}.`, "Try another path.");
}

function noSpace(): Failure {
  return new Failure("NoSpace", "The device's flash is full.", "Save less, or ask the device's owner to free space.");
}
