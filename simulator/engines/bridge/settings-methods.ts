// Node's answers to `remoteSettings`. They stand apart because that runs in every app, and not every app has a fleet.
import type { RawSettings, SettingChange, Settings } from "../../../modules/base/ports";
import { replaceAll } from "../../../modules/fleet/journal";
import type { SettingsMethods } from "./calls";

export function settingsMethods(settings: Settings): SettingsMethods {
  const raw = settings.raw as RawSettings;
  const staged: SettingChange[] = [];
  return {
    "settings.stage": (index, key, value) => void (staged[index] = { key, read: () => value }),
    "settings.replace": (namespace, count) => replaceAll(settings, namespace, staged.slice(0, count)),
    "settings.get": (namespace, key) => settings.get(namespace, key),
    "settings.set": (namespace, key, value) => settings.set(namespace, key, value),
    "settings.remove": (namespace, key) => settings.remove(namespace, key),
    "raw.keyAt": (index) => raw.keyAt(index),
    "raw.read"(key) {
      const bytes = new Uint8Array(key.size);
      raw.read(key, bytes);
      return bytes;
    },
    "raw.write": (key, bytes) => raw.write(key, bytes),
    "raw.erase": () => raw.erase(),
  };
}
