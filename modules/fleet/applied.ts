// The record of the last bundle that a device applied, which keeps an older one from being replayed.
import { Failure } from "../base/failure";
import type { Settings } from "../base/ports";
import { badPolicy } from "../policy/spec";
import { APPLIED_KEY } from "./journal";

const RECORD = /^(\d{1,15}) (\S{16}) (\d{1,10})$/;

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

/** Undefined if no bundle has been applied with this key. */
export function readApplied(settings: Settings, namespace: string, keyId: string): Applied | undefined {
  const text = settings.get(namespace, APPLIED_KEY);
  if (!text) return undefined;
  const match = RECORD.exec(text);
  if (!match) throw badPolicy(`${APPLIED_KEY} is damaged, so any bundle might be an old one.`, "Unset that key.");
  return match[2] === keyId ? { serial: Number(match[1]), keyId, fingerprint: Number(match[3]) } : undefined;
}

/** False if `offered` is the very bundle that was applied last. Throws if it is any other that is not newer. */
export function isNewer(offered: Applied, last?: Applied): boolean {
  if (!last || offered.serial > last.serial) return true;
  const isSame = offered.serial === last.serial;
  if (isSame && offered.fingerprint === last.fingerprint) return false;
  const cause = isSame ? "which was applied with other settings" : `and ${last.serial} has been applied`;
  throw new Failure("StaleSerial", `The bundle has serial ${offered.serial}, ${cause}.`, "Sign with a higher serial.");
}
