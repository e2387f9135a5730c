import keyValue, { type Storage } from "embedded:storage/key-value";
import Net from "net";
import { messageOf } from "porthole/base/failure";
import type { Settings } from "porthole/base/ports";
import { flash } from "porthole/moddable/littlefs/partition";
import { LittlefsVolume } from "porthole/moddable/littlefs/volume";
import { raw } from "porthole/moddable/nvs/raw";
import { settingsFailure } from "porthole/moddable/nvs-limits";
import type { Platform } from "porthole/moddable/platform-shape";

/** By number where ESP-IDF is built without its table of error names. */
const NO_SUCH_NAMESPACE = /ESP_ERR_NVS_NOT_FOUND|0x1102\b/;

/** Not `Preference`, which erases a key before it writes it and so can lose it to a power cut. */
class Nvs implements Settings {
  readonly raw = raw;
  /** Stays open, as a call reads some twenty keys. It holds no copy of them, and sees each change. */
  private reading?: { readonly namespace: string; readonly store: Storage };

  get(namespace: string, key: string): string | undefined {
    try {
      if (namespace !== this.reading?.namespace) {
        this.reading?.store.close();
        this.reading = undefined;
        this.reading = { namespace, store: keyValue.open({ path: namespace, mode: "r", format: "string" }) };
      }
      return this.reading.store.read(key) as string | undefined;
    } catch (error) {
      if (!this.reading && NO_SUCH_NAMESPACE.test(messageOf(error))) return undefined;
      throw explain(error);
    }
  }

  set(namespace: string, key: string, value: string): void {
    change(namespace, (store) => store.write(key, value));
  }

  remove(namespace: string, key: string): void {
    change(namespace, (store) => store.delete(key));
  }
}

function change(path: string, action: (store: Storage) => void): void {
  let store: Storage | undefined;
  try {
    action((store = keyValue.open({ path, mode: "r+", format: "string" })));
  } catch (error) {
    throw explain(error);
  } finally {
    store?.close();
  }
}

function explain(error: unknown): Error {
  return settingsFailure(error instanceof TypeError ? "a key holds something other than a string" : messageOf(error));
}

export const platform: Platform = Object.freeze({
  storageRoot: "",
  filesRoot: "porthole-files",
  openVolume: () => new LittlefsVolume(flash),
  createSettings: () => new Nvs(),
  // The first covers a station, an access point or Ethernet alone; the second a station beside an access point.
  isOnline: () => Boolean(Net.get("IP") ?? Net.get("IP", "station")),
});
