// An entry as one line of fields with tabs between them.
import { replaceEach } from "../base/text/replace";
import type { AuditEntry } from "../call/audit";

export interface LoggedEntry extends AuditEntry {
  /** Counts up from 0 for as long as the log exists. */
  readonly serial: number;
  readonly caller: "app" | "model";
  /** How many like entries it stands for, if more than one: failures, redirects, or the app's requests. */
  readonly count?: number;
}

/** The stored order: add only at the end. */
export const FIELDS = Object.freeze([
  "time",
  "caller",
  "tool",
  "method",
  "host",
  "port",
  "path",
  "decision",
  "status",
  "bytes",
  "code",
  "count",
] as const);
const NUMBER_FIELD = /^(time|port|status|bytes|count)$/;
const CONTROL = /[\0-\x1f\x7f]/;
/** An audit entry's host and path are shorter. With this, a line is well under a batch. */
const MAX_FIELD_CHARS = 72;

export function formatLine(entry: Omit<LoggedEntry, "serial">): string {
  const texts = FIELDS.map((name) => `${entry[name] ?? ""}`.slice(0, MAX_FIELD_CHARS));
  const fields = CONTROL.test(texts.join("")) ? texts.map((text) => replaceEach(text, CONTROL, () => "?")) : texts;
  return `${fields.join("\t")}\n`;
}

export function parseLine(line: string, serial: number): LoggedEntry {
  const entry: Record<string, unknown> = { serial };
  const texts = line.split("\t");
  FIELDS.forEach((name, at) => {
    if (texts[at] || name === "host") entry[name] = NUMBER_FIELD.test(name) ? Number(texts[at]) : (texts[at] ?? "");
  });
  return entry as unknown as LoggedEntry;
}
