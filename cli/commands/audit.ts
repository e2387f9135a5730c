import { type Command, InvalidArgumentError, Option } from "commander";
import { stringify } from "csv-stringify/sync";
import { FIELDS } from "../../modules/audit/line";
import type { AuditPage, LoggedEntry } from "../../modules/audit/log";
import { isClockSet } from "../../modules/base/clock";
import type { Session } from "../../simulator/session";
import { type Io, printable, printJson, warn } from "../io";
import { addDeviceOptions, ask, type DeviceOptions, withDevice } from "./device-options";

interface AuditOptions extends DeviceOptions {
  readonly format: "table" | "json" | "csv";
  readonly last?: number;
  readonly caller?: LoggedEntry["caller"];
}

function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1.");
}

async function readLog(session: Session, { last, caller }: AuditOptions, io: Io): Promise<LoggedEntry[]> {
  const pageAt = (from: number): Promise<AuditPage> => ask(session, { command: "audit", from });
  const { end, problem, lost } = await pageAt(Number.MAX_SAFE_INTEGER).catch((error) => {
    throw error.code === "InvalidInput" ? new Error("This device keeps no audit log in flash.") : error;
  });
  if (problem) warn(io, `The latest entries are not stored: ${problem}`);
  if (lost) warn(io, `${lost} entries could not be stored, and are lost.`);
  const entries: LoggedEntry[] = [];
  for (let from = last && !caller ? Math.max(0, end - last) : 0; from < end;) {
    const page = (await pageAt(from)).entries;
    entries.push(...page);
    from = (page.at(-1)?.serial ?? end) + 1;
  }
  return entries.filter((it) => it.serial < end && (!caller || it.caller === caller)).slice(-(last ?? Infinity));
}

/** Until its clock is set, a chip counts from its boot. */
function timeOf({ time }: LoggedEntry): string {
  return isClockSet(time) ? (new Date(time).toJSON() ?? "") : `boot+${Math.round(time / 1000)}s`;
}

function table(entries: LoggedEntry[]): string {
  if (!entries.length) return "No entries.\n";
  const rows = entries.map((entry) => {
    const { caller, tool, method = "", host, port, path = "", decision, status, code, count, bytes } = entry;
    const outcome = [decision === "refused" && decision, status, code, count && `x${count}`].filter(Boolean).join(" ");
    const target = `${host}${port ? `:${port}` : ""}${path}`;
    return [timeOf(entry), caller, tool, outcome || "done", String(bytes), method, target].map(printable);
  });
  rows.unshift(["TIME", "CALLER", "TOOL", "OUTCOME", "BYTES", "METHOD", "TARGET"]);
  const widths = rows[0].map((_, at) => rows.reduce((most, row) => Math.max(most, row[at].length), 0));
  const line = (row: string[]): string => row.map((cell, at) => cell.padEnd(widths[at])).join("  ");
  return rows.map((row) => `${line(row).trimEnd()}\n`).join("");
}

function csv(entries: LoggedEntry[]): string {
  const records = entries.map((entry) => ({ ...entry, time: timeOf(entry) }));
  return printable(stringify(records, { header: true, columns: ["serial", ...FIELDS], escape_formulas: true }));
}

export function addAuditCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("audit"))
    .description("print what the model and the app have done, oldest first")
    .addOption(new Option("--format <name>", "how to print it").choices(["table", "json", "csv"]).default("table"))
    .addOption(new Option("--caller <who>", "only this one's calls").choices(["model", "app"]))
    .option("--last <count>", "only the latest entries", parseCount)
    .action(async (options: AuditOptions) => {
      const entries = await withDevice(options, io, (session) => readLog(session, options, io));
      if (options.format === "json") printJson(io, entries);
      else io.stdout.write(options.format === "csv" ? csv(entries) : table(entries));
    });
}
