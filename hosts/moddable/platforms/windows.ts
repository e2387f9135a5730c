import type { Settings } from "porthole/base/ports";
import { checkNvsLimits, settingsFailure } from "porthole/moddable/nvs-limits";
import type { Platform } from "porthole/moddable/platform-shape";
import Preference from "preference";

const registry: Settings = Object.freeze({
  get(namespace, key) {
    checkNvsLimits(namespace, key);
    const value = Preference.get(namespace, key);
    if (value === undefined || typeof value === "string") return value;
    throw settingsFailure("a key holds something other than a string");
  },
  set(namespace, key, value) {
    checkNvsLimits(namespace, key, value);
    Preference.set(namespace, key, value);
  },
  remove: (namespace, key) => Preference.delete(namespace, key),
} satisfies Settings);

/** The SDK has no `embedded:storage/files` for Windows, so there a call that needs a file fails. */
export const platform: Platform = Object.freeze({
  storageRoot: "",
  filesRoot: "",
  createSettings: () => registry,
  isOnline: () => true,
});
