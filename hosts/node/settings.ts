import type { Settings } from "../../modules/base/ports";
import { createImageIfMissing, NvsFileSettings } from "../../nvs/settings";

/** Settings that last as long as the process. */
export function memorySettings(): Settings {
  const values = new Map<string, string>();
  const name = (namespace: string, key: string): string => JSON.stringify([namespace, key]);
  return {
    get: (namespace, key) => values.get(name(namespace, key)),
    set: (namespace, key, value) => void values.set(name(namespace, key), value),
    remove: (namespace, key) => void values.delete(name(namespace, key)),
  };
}

/** Settings in an NVS image, as `porthole nvs` edits it. The image is made if it is missing. */
export function nvsSettings(imagePath: string): Settings {
  createImageIfMissing(imagePath);
  return new NvsFileSettings(imagePath);
}
