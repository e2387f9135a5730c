// NVS writes one key at a time, and a bundle changes several, all or none. So the old values are copied aside first, and
// put back if the change does not finish. That direction cannot run out of room: the old values have fitted before.
import type { SettingChange, Settings } from "../base/ports";
import { BUNDLE_KEYS } from "./payload";

/** `SERIAL KEY_ID FINGERPRINT` of the last bundle that was applied. */
export const APPLIED_KEY = "fleet_serial";
/** It is there only while a change is unfinished, and lists the keys that had no value before. */
export const UNDO_KEY = "fleet_undo";

/** A key's place here is the number of its copy in NVS, so add only at the end. */
const JOURNALED = Object.freeze([...BUNDLE_KEYS, APPLIED_KEY]);

function copyOf(key: string): string {
  return `fleet_old_${JOURNALED.indexOf(key)}`;
}

export function isUnfinished(settings: Settings, namespace: string): boolean {
  return settings.get(namespace, UNDO_KEY) !== undefined;
}

/** Undoes an unfinished change, and clears what any change has left. It can be cut off and run again. */
export function rollBack(settings: Settings, namespace: string): void {
  const added = settings.get(namespace, UNDO_KEY)?.split(" ");
  const copied = JOURNALED.filter((key) => settings.get(namespace, copyOf(key)) !== undefined);
  // The new values go first, to make room for the old.
  for (const key of JOURNALED)
    if (added && (added.includes(key) || copied.includes(key))) settings.remove(namespace, key);
  for (const key of copied) {
    if (added) settings.set(namespace, key, settings.get(namespace, copyOf(key)) as string);
    settings.remove(namespace, copyOf(key));
  }
  if (added) settings.remove(namespace, UNDO_KEY);
}

/** Makes all of `changes`, or throws. Whichever it does, `rollBack` has to follow before the settings are read. */
export function replaceAll(settings: Settings, namespace: string, changes: readonly SettingChange[]): void {
  if (settings.replace) return settings.replace(namespace, changes);
  rollBack(settings, namespace);
  const added: string[] = [];
  const needed = changes.filter(({ key, read }) => {
    const old = settings.get(namespace, key);
    if ((old ?? "") === read()) return false;
    if (old === undefined) added.push(key);
    else settings.set(namespace, copyOf(key), old);
    return true;
  });
  settings.set(namespace, UNDO_KEY, added.join(" "));
  for (const { key } of needed) settings.remove(namespace, key);
  for (const { key, read } of needed) {
    const value = read();
    if (value) settings.set(namespace, key, value);
  }
  settings.remove(namespace, UNDO_KEY);
}
