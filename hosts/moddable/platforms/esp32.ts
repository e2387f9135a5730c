import keyValue, { type Storage } from "embedded:storage/key-value";
import Net from "net";
import { messageOf } from "porthole/capability/failure";
import { settingsFailure } from "porthole/moddable/nvs-limits";
import type { Platform } from "porthole/moddable/platform-shape";
import type { Settings } from "porthole/ports";

/** By number where ESP-IDF is built without its table of error names. */
const NO_SUCH_NAMESPACE = /ESP_ERR_NVS_NOT_FOUND|0x1102\b/;

/** Not `Preference`, which erases a key before it writes it and so can lose it to a power cut. */
const nvs: Settings = Object.freeze({
  get: (namespace, key) => withNamespace(namespace, "r", (store) => store.read(key) as string | undefined),
  set: (namespace, key, value) => withNamespace(namespace, "r+", (store) => store.write(key, value)),
  remove: (namespace, key) => withNamespace(namespace, "r+", (store) => store.delete(key)),
} satisfies Settings);

function withNamespace<T>(path: string, mode: "r" | "r+", action: (store: Storage) => T): T | undefined {
  let store: Storage | undefined;
  try {
    store = keyValue.open({ path, mode, format: "string" });
    return action(store);
  } catch (error) {
    const message = messageOf(error);
    if (mode === "r" && !store && NO_SUCH_NAMESPACE.test(message)) return undefined;
    throw settingsFailure(error instanceof TypeError ? "a key holds something other than a string" : message);
  } finally {
    store?.close();
  }
}

export const platform: Platform = Object.freeze({
  filesRoot: "",
  createSettings: () => nvs,
  // The first covers a station, an access point or Ethernet alone; the second a station beside an access point.
  isOnline: () => Boolean(Net.get("IP") ?? Net.get("IP", "station")),
});
