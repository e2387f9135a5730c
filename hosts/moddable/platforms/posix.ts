import type { RawKey, RawSettings, Settings } from "porthole/base/ports";
import { decodeUtf8, encodeUtf8 } from "porthole/base/text/utf8";
import { createFiles } from "porthole/moddable/files";
import { checkNvsLimits, settingsFailure } from "porthole/moddable/nvs-limits";
import type { Platform } from "porthole/moddable/platform-shape";

/** The SDK's files root is the user's home, of which tools get one folder. Settings lie beside it, out of their reach. */
const DEVICE_FOLDER = ".porthole-mcsim";
const FLASH_FOLDER = `${DEVICE_FOLDER}/flash`;
const SETTINGS_FOLDER = `${DEVICE_FOLDER}/nvs`;
/** ESP-IDF's code for the one type that these settings have. */
const STRING_TYPE = 0x21;
const KEY_FILE = /^([\w-]+)\.([\w-]+)$/;

function pathOf(namespace: string, key: string, value?: string): string {
  checkNvsLimits(namespace, key, value);
  return `${namespace}.${key}`;
}

/** A file for each key. Not `Preference`, which on Linux ignores a failed write and shares one file in /tmp. */
class FileSettings implements Settings, RawSettings {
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

  get raw(): RawSettings {
    return this;
  }

  keyAt(index: number): RawKey | undefined {
    for (const name of this.files.list("")) {
      const [, namespace, key] = KEY_FILE.exec(name) ?? [];
      if (key && !index--) return { namespace, key, type: STRING_TYPE, size: (this.files.stat(name)?.size ?? 0) + 1 };
    }
    return undefined;
  }

  read({ namespace, key }: RawKey, into: Uint8Array): void {
    into.set(encodeUtf8(`${this.get(namespace, key)}\0`));
  }

  write({ namespace, key, type }: RawKey, bytes: Uint8Array): void {
    const text = type === STRING_TYPE ? decodeUtf8(bytes.subarray(0, -1)) : undefined;
    if (text === undefined) throw settingsFailure("on a desktop they hold only text");
    this.set(namespace, key, text);
  }

  erase(): void {
    for (const name of Array.from(this.files.list(""))) this.files.remove(name);
  }
}

export const platform: Platform = Object.freeze({
  storageRoot: FLASH_FOLDER,
  filesRoot: FLASH_FOLDER,
  createSettings: () => new FileSettings(),
  isOnline: () => true,
});
