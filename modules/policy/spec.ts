// Checks shared by layers and phases, which come from apps and files and so may hold anything.
import { Failure, quote } from "../base/failure";

const MAX_ENTRIES = 64;

export function badPolicy(message: string, hint: string): Failure {
  return new Failure("InvalidPolicy", message, hint);
}

export function readObject(value: unknown, what: string, keys: readonly string[]): Record<string, unknown> {
  const hint = `Its keys are ${keys.join(", ")}.`;
  if (typeof value !== "object" || !value || Array.isArray(value)) throw badPolicy(`${what} is not an object.`, hint);
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw badPolicy(`${what} has the unknown key ${quote(unknown)}.`, hint);
  return value as Record<string, unknown>;
}

export function readEntries(value: unknown, what: string): unknown[] {
  if (Array.isArray(value) && value.length <= MAX_ENTRIES) return Array.from(value);
  throw badPolicy(`${what} is not a list of at most ${MAX_ENTRIES} entries.`, 'Write ["example.com"].');
}

export function readEntry(value: unknown, what: string): string {
  if (typeof value === "string") return value.trim();
  throw badPolicy(`${what} has an entry that is not text.`, 'Write "example.com".');
}
