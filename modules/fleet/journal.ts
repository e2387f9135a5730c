// What a fleet leaves in NVS: the record of the last bundle, and a journal while the next is being applied.
// NVS writes one key at a time, and a bundle changes several, all or none. So the old values are copied aside first, and
// put back if the change does not finish. That direction does not run out of room: the old values have fitted before.
import type { SettingChange, Settings } from "../base/ports";
import { badPolicy } from "../policy/spec";
import { refusal } from "./jws";
import { BUNDLE_KEYS, isSerial } from "./payload";

/** `SERIAL KEY_ID FINGERPRINT` of the last bundle that was applied. */
export const APPLIED_KEY = "fleet_serial";
/** It is there only while a change is unfinished, and lists the keys that had no value before. */
export const UNDO_KEY = "fleet_undo";

const JOURNALED = Object.freeze([...BUNDLE_KEYS, APPLIED_KEY]);

export interface Applied {
  readonly serial: number;
  /** Serials count for each key by itself, so a device that is given another key starts afresh. */
  readonly keyId: string;
  /** Of the payload. It only tells the owner that a serial was used twice, so it need not resist forgery. */
  readonly fingerprint: number;
}

export function formatApplied({ serial, keyId, fingerprint }: Applied): string {
  return `${serial} ${keyId} ${fingerprint}`;
}

/** Of the last bundle that was applied with this key; 0 if none was. */
export function lastSerial(settings: Settings, namespace: string, keyId: string): number {
  const record = settings.get(namespace, APPLIED_KEY);
  if (!record) return 0;
  const [serial, id] = record.split(" ", 2);
  if (!isSerial(Number(serial)) || !id) throw badPolicy(`${APPLIED_KEY} is damaged.`, "Unset that key.");
  return id === keyId ? Number(serial) : 0;
}

/** False if `offered` is the very bundle that was applied last. Throws if it is any other that is not newer. */
export function isNewer(settings: Settings, namespace: string, offered: Applied): boolean {
  const last = lastSerial(settings, namespace, offered.keyId);
  if (offered.serial > last) return true;
  if (formatApplied(offered) === settings.get(namespace, APPLIED_KEY)) return false;
  throw refusal(
    "StaleSerial",
    `The bundle has serial ${offered.serial}, and another with serial ${last} has been applied.`,
  );
}

/** The record's copy has a number of its own, so that `BUNDLE_KEYS` can grow. */
function copyOf(key: string): string {
  return `fleet_old_${BUNDLE_KEYS.indexOf(key) + 1}`;
}

/** Undoes an unfinished change, and clears what any change has left. It can be cut off and run again. */
export function rollBack(settings: Settings, namespace: string): void {
  const added = settings.get(namespace, UNDO_KEY)?.split(" ");
  const lengthOf = (key: string): number => settings.get(namespace, copyOf(key))?.length ?? -1;
  // A value has to lie in one page of NVS. With the longest first, each fits where the copy of the one before was.
  const copied = JOURNALED.filter((key) => lengthOf(key) >= 0).sort((a, b) => lengthOf(b) - lengthOf(a));
  // The new values go first, to make room for the old.
  for (const key of JOURNALED) {
    if (added && (added.includes(key) || copied.includes(key))) settings.remove(namespace, key);
  }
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
