import { Failure, invalidInput, messageOf } from "../base/failure";
import type { Closable, Ports } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import type { AuditEntry, AuditStore } from "../call/audit";
import { keepSpare, releaseSpare } from "../files/spare";
import { AUDIT_FOLDER, VIRTUAL_AUDIT_FOLDER } from "../files/temporary";
import type { Porthole } from "../porthole";
import { formatLine, type LoggedEntry, parseLine } from "./line";
import { type Entry, Repeats } from "./repeats";
import { Segments } from "./segments";

export type { LoggedEntry };

export interface AuditLogOptions {
  /** At least so many of the latest are kept: 1,000 unless given. */
  readonly entries?: number;
  /** The longest that an entry waits for flash, and so what a power cut can lose: 30 seconds unless given. */
  readonly delayMs?: number;
}

export interface AuditPage {
  /** Oldest first. */
  readonly entries: LoggedEntry[];
  /** The serial number that the next entry will get. */
  readonly end: number;
  /** Why entries could not be stored, and how many have been lost for that since boot. */
  readonly problem?: string;
  readonly lost?: number;
}

const BATCH_BYTES = 1536;
/** A batch with less room than this is written in a turn of its own, before the next line can find it full. */
const USUAL_LINE_BYTES = 200;
const PAGE_ENTRIES = 12;
const DELAY_MS = 30_000;
/** A virtual device's folder does not wear out, and `porthole audit` may be run beside a device that is running. */
const VIRTUAL_DELAY_MS = 1000;
/** How long the count of an entry that is in the log already may wait. A loop then costs four writes a day. */
const REPEAT_DELAY_MS = 6 * 3_600_000;

/** The audit in flash. Entries wait in a batch, because each write costs an erase. */
export class AuditLog implements AuditStore {
  private readonly segments: Segments;
  private readonly batch = new Uint8Array(BATCH_BYTES);
  private size = 0;
  private readonly repeats = new Repeats((entry) => this.queue(entry));
  private timer?: Closable;
  private dueAt = 0;
  private problem?: string;
  private lost = 0;

  /** @internal */
  constructor(
    private readonly ports: Ports,
    private readonly options: AuditLogOptions,
  ) {
    const { files, auditFiles, instance } = ports;
    const folder = auditFiles ? VIRTUAL_AUDIT_FOLDER : AUDIT_FOLDER;
    this.segments = new Segments({ files: auditFiles ?? files, instance }, folder);
  }

  /** @internal */
  add(given: AuditEntry, caller: "app" | "model"): void {
    // A disk does not wear out, but there too a line for each of the app's polls would push the others out.
    const mayBePoll = caller === "app" && given.method === "GET";
    const mayWait = this.repeats.add({ ...given, caller }) && (mayBePoll || !this.ports.hasDisk);
    const isFull = !this.problem && this.size > BATCH_BYTES - USUAL_LINE_BYTES;
    const usualMs = this.options.delayMs ?? (this.ports.auditFiles ? VIRTUAL_DELAY_MS : DELAY_MS);
    const delayMs = isFull ? 0 : Math.max(usualMs, mayWait ? REPEAT_DELAY_MS : 0);
    const dueAt = this.ports.ticks() + delayMs;
    if (this.timer && this.dueAt <= dueAt) return;
    this.timer?.close();
    this.dueAt = dueAt;
    this.timer = this.ports.startTimer(delayMs, () => this.close());
  }

  /** A page of entries from the serial number `from` on, or from the oldest that is kept. */
  read(from = 0): AuditPage {
    this.close();
    const entries: LoggedEntry[] = [];
    this.segments.read(from, (line, serial) => entries.push(parseLine(line, serial)) < PAGE_ENTRIES);
    const { problem, lost } = this;
    return { entries, end: this.segments.end(), ...(problem && { problem }), ...(lost > 0 && { lost }) };
  }

  /** Writes what is waiting, as before a deep sleep. The log stays in use. `porthole.close()` does it too. */
  close(): void {
    this.timer?.close();
    this.timer = undefined;
    this.repeats.flush();
    this.store();
  }

  private queue(entry: Entry): void {
    const line = encodeUtf8(formatLine(entry));
    // After a failure only the timer tries again, so that a broken flash does not slow every call.
    if (this.size + line.length > BATCH_BYTES && !this.problem) this.store();
    if (this.size + line.length > BATCH_BYTES) return void this.lost++;
    this.batch.set(line, this.size);
    this.size += line.length;
  }

  private store(): void {
    const { auditFiles } = this.ports;
    const files = auditFiles ?? this.ports.files;
    try {
      while (this.size) {
        try {
          this.segments.append(this.batch.subarray(0, this.size), this.options.entries ?? 1000);
          this.size = 0;
          this.problem = undefined;
          if (!auditFiles) keepSpare(files);
        } catch (error) {
          const isFull = error instanceof Failure && error.code === "NoSpace";
          if (!isFull || !(releaseSpare(files) || this.segments.dropOldest())) throw error;
        }
      }
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}

/** From now on, the audit is kept in flash as well. Calling it again gives the same log. */
export function useAuditLog(porthole: Porthole, options: AuditLogOptions = {}): AuditLog {
  const log = (porthole.audit.store ??= porthole.closeWith(new AuditLog(porthole.ports, options))) as AuditLog;
  porthole.commands.audit = auditCommand(porthole, log);
  return log;
}

/** The owner's console command: with `from`, a page of the log, and without it the latest entries in RAM. */
export function auditCommand(porthole: Porthole, log: AuditLog): (request: Record<string, unknown>) => object {
  return ({ from, ...others }) => {
    if (Object.keys(others).length || !(from === undefined || (Number.isSafeInteger(from) && Number(from) >= 0))) {
      throw invalidInput('This command takes only "from", as a whole number.', "Send help.");
    }
    return from === undefined ? { entries: porthole.audit.entries() } : log.read(Number(from));
  };
}
