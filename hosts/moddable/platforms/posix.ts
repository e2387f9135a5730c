import type { Settings } from "porthole/base/ports";
import { createFiles } from "porthole/moddable/files";
import { checkNvsLimits } from "porthole/moddable/nvs-limits";
import type { Platform } from "porthole/moddable/platform-shape";

/** The SDK's files root is the user's home, of which tools get one folder. Settings lie beside it, out of their reach. */
const DEVICE_FOLDER = ".porthole-mcsim";
const FLASH_FOLDER = `${DEVICE_FOLDER}/flash`;
const SETTINGS_FOLDER = `${DEVICE_FOLDER}/nvs`;

function pathOf(namespace: string, key: string, value?: string): string {
  checkNvsLimits(namespace, key, value);
  return `${namespace}.${key}`;
}

/** A file for each key. Not `Preference`, which on Linux ignores a failed write and shares one file in /tmp. */
class FileSettings implements Settings {
  private readonly files = createFiles(SETTINGS_FOLDER);

  get(namespace: string, key: string): string | undefined {
    const path = pathOf(namespace, key);
    const status = this.files.stat(path);
    if (!status) return undefined;
    const bytes = new Uint8Array(status.size);
    const file = this.files.open(path);
    try {
      file.read(bytes);
    } finally {
      file.close();
    }
    return String.fromArrayBuffer(bytes.buffer);
  }

  set(namespace: string, key: string, value: string): void {
    const path = pathOf(namespace, key, value);
    const file = this.files.create(`${path}.new`);
    try {
      file.write(new Uint8Array(ArrayBuffer.fromString(value)));
      file.flush();
    } finally {
      file.close();
    }
    this.files.rename(`${path}.new`, path);
  }

  remove(namespace: string, key: string): void {
    this.files.remove(pathOf(namespace, key));
  }
}

export const platform: Platform = Object.freeze({
  storageRoot: FLASH_FOLDER,
  filesRoot: FLASH_FOLDER,
  createSettings: () => new FileSettings(),
  isOnline: () => true,
});
