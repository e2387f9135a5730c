import type { Directory, File } from "embedded:storage/files";
import Modules from "modules";
import { Failure, invalidInput, messageOf, quote } from "porthole/base/failure";
import type { FileReader, Files, FileWriter } from "porthole/base/ports";
import { OWN_FOLDER } from "porthole/files/temporary";
import type { Volume } from "./platform-shape";
import { startTimer } from "./time";

// The SDK's errors carry only text: strerror's, littlefs's in a debug build, and a littlefs number in a release build.
const DISK_FULL = /No space left|quota exceeded|File too large|LFS ERR -2[78]$/;
const UNDER_A_FILE = /not a dir|LFS ERR -20$/i;
/** A failed read or a lack of memory, which says nothing about what is stored. */
const PASSING = /LFS ERR -(5|12)$/;

/**
 * The files under `root`: littlefs on the chip, a folder on the desktop. Nothing is mounted before the first use.
 * Porthole's own folder is under `ownRoot`, which is `root` or a folder above it.
 */
export function createFiles(root: string, ownRoot = root, volume?: Volume): Files {
  return volume ? new VolumeFiles(root, ownRoot, volume) : new DiskFiles(root, ownRoot);
}

/** A class, because its methods stay in flash, and closures would not. */
class DiskFiles implements Files {
  private mounted?: Directory;
  private hasRoot = false;

  constructor(
    private readonly root: string,
    private readonly ownRoot: string,
    protected readonly volume?: Volume,
  ) {}

  stat(path: string): ReturnType<Files["stat"]> {
    return this.use(path, stat);
  }

  create(path: string): FileWriter {
    return this.use(path, (disk, place) => new OpenFile(disk.openFile({ path: place, mode: "w" }), this.volume));
  }

  open(path: string): FileReader {
    return this.use(path, (disk, place) => new OpenFile(disk.openFile({ path: place, mode: "r" }), this.volume));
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

  lastListed(): ReturnType<Files["stat"]> {
    return this.volume?.lastListed();
  }

  freeBytes(enough = Infinity): number | undefined {
    const { volume } = this;
    // Porthole's own path mounts without making the root's folder.
    return volume && this.use(OWN_FOLDER, () => volume.freeBytes(enough));
  }

  format(): void {
    const { volume } = this;
    volume?.checkOpen();
    // The SDK's binding cannot mount a second time, so a file system that mounts has to stay.
    if (!volume || this.mounts()) {
      throw invalidInput("Only a chip's storage that does not mount can be formatted.", "Delete files one by one.");
    }
    translating(() => volume.discard());
    this.mounted = mount();
  }

  private mounts(): boolean {
    try {
      this.mounted ??= mount(this.volume);
      return true;
    } catch (error) {
      if ((error as Failure).retryable) throw error;
      return false;
    }
  }

  private rootOf(path: string): string {
    return `${path}/`.startsWith(`${OWN_FOLDER}/`) ? this.ownRoot : this.root;
  }

  private within(path: string): string {
    const root = this.rootOf(path);
    return root && path ? `${root}/${path}` : root || path;
  }

  private use<T>(path: string, action: (disk: Directory, place: string) => T): T {
    this.volume?.checkOpen();
    return translating(() => {
      const disk = (this.mounted ??= mount(this.volume));
      // Only when it is needed, so that a history opens on a flash with no room for another folder.
      if (!this.hasRoot && this.rootOf(path) === this.root) {
        makeFolders(disk, this.root);
        this.hasRoot = true;
      }
      return action(disk, this.within(path));
    });
  }
}

/** The files of a chip, on littlefs. */
class VolumeFiles extends DiskFiles {
  declare protected readonly volume: Volume;

  get undoesFailedWrites(): boolean {
    return true;
  }

  erase(): Promise<void> {
    // A turn for each sector feeds the watchdog, and lets the console answer.
    return this.volume.erase(() => new Promise((resolve) => startTimer(1, resolve)));
  }
}

function mount(volume?: Volume): Directory {
  try {
    volume?.prepare();
    // This module mounts as it loads and throws if it cannot: a static import would abort the machine at boot.
    return Modules.importNow("embedded:storage/files") as Directory;
  } catch (error) {
    if (error instanceof Failure) throw error;
    const message = messageOf(error);
    if (PASSING.test(message)) {
      throw new Failure("StorageFailed", `The file system did not mount: ${message}.`, "Try again.", true);
    }
    throw new Failure(
      "StorageFailed",
      `The device has no file system: ${quote(message)}.`,
      'Do without files. The device\'s owner can add them: an ESP32 needs a partition named "storage".',
    );
  }
}

function makeFolders(disk: Directory, path: string): void {
  let folder = "";
  for (const name of path ? path.split("/") : []) {
    disk.createDirectory(folder + name);
    folder += `${name}/`;
  }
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

  constructor(
    private readonly file: File,
    private readonly volume?: Volume,
  ) {}

  read(into: Uint8Array): number {
    this.volume?.checkOpen();
    const count = translating(() => this.file.read(into, this.position));
    this.position += count;
    return count;
  }

  write(bytes: Uint8Array): void {
    this.volume?.checkOpen();
    try {
      this.file.write(bytes, this.position);
    } catch (error) {
      throw translate(error);
    }
    this.position += bytes.length;
  }

  flush(): void {
    this.volume?.checkOpen();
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
