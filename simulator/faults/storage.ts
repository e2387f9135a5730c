import { Failure } from "../../modules/base/failure";
import type { FileWriter, Ports } from "../../modules/base/ports";

/** Flash and NVS with `room` for so many more bytes of files, whose power fails during change number `cutAt`. */
export function faultyStorage(
  { files, settings }: Ports,
  onPowerCut: () => void,
  room = Infinity,
  cutAt = Infinity,
): Pick<Ports, "files" | "settings"> {
  const { raw } = settings;
  let changes = 0;

  /** Code cannot be stopped from here, but nothing that it does after the cut reaches storage. */
  function change<T>(whole: () => T, torn?: () => void): T {
    if (++changes < cutAt) return whole();
    if (changes === cutAt) {
      torn?.();
      onPowerCut();
    }
    throw new Failure("StorageFailed", "The power is off.", "Start the device again.");
  }

  function create(path: string): FileWriter {
    const file = files.create(path);
    function write(bytes: Uint8Array): void {
      const fitting = bytes.subarray(0, room);
      room -= fitting.length;
      if (fitting.length > 0) file.write(fitting);
      if (fitting.length < bytes.length) throw new Failure("NoSpace", "The flash is full.", "Fetch something smaller.");
    }
    return {
      write(bytes) {
        const tear = (): void => write(bytes.subarray(0, Math.min(room, bytes.length >> 1)));
        change(() => write(bytes), tear);
      },
      flush: () => change(() => file.flush()),
      close: () => file.close(),
    };
  }

  return {
    files: {
      stat: (path) => files.stat(path),
      create: (path) => change(() => create(path)),
      open: (path) => files.open(path),
      makeFolder: (path) => change(() => files.makeFolder(path)),
      rename: (from, to) => change(() => files.rename(from, to)),
      remove: (path) => change(() => files.remove(path)),
      list: (path) => files.list(path),
      freeBytes: () => files.freeBytes(),
    },
    settings: {
      get: (namespace, key) => settings.get(namespace, key),
      set: (namespace, key, value) => change(() => settings.set(namespace, key, value)),
      remove: (namespace, key) => change(() => settings.remove(namespace, key)),
      raw: raw && {
        ...raw,
        write: (key, bytes) => change(() => raw.write(key, bytes)),
        erase: () => change(() => raw.erase()),
      },
    },
  };
}
