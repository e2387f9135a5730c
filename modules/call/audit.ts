import type { FailureCode } from "../base/failure";
import type { Call } from "./call";

/** One target that a call reached for; a redirect adds another. It never holds a query, header or body. */
export interface AuditEntry {
  /** Milliseconds since 1970. */
  readonly time: number;
  readonly tool: string;
  readonly method?: string;
  readonly host: string;
  readonly port?: number;
  readonly path?: string;
  decision: "allowed" | "refused";
  status?: number;
  /** Body bytes received. */
  bytes: number;
  code?: FailureCode;
}

/** Takes each entry once it is complete. It never throws. */
export interface AuditSink {
  add(entry: AuditEntry, caller: "app" | "model"): void;
}

const MAX_ENTRIES = 16;
const MAX_TEXT_CHARS = 64;

/** The latest entries, in fixed space. */
export class Audit {
  /** @internal */
  sink?: AuditSink;
  private readonly ring: AuditEntry[] = [];

  /** Returns the stored entry, for the call to complete. */
  add(entry: AuditEntry): AuditEntry {
    const { host, path } = entry;
    const stored = {
      ...entry,
      // The end of a name says whose it is.
      host: host.length > MAX_TEXT_CHARS ? `...${host.slice(-MAX_TEXT_CHARS)}` : host,
      path: path && path.length > MAX_TEXT_CHARS ? `${path.slice(0, MAX_TEXT_CHARS)}...` : path,
    };
    if (this.ring.push(stored) > MAX_ENTRIES) this.ring.shift();
    return stored;
  }

  /** @internal The call has ended or goes on to another target, so its entry is complete. */
  complete({ context, audit }: Call, entry = audit): void {
    if (entry) this.sink?.add(entry, context.caller ?? "model");
  }

  /** Oldest first. */
  entries(): AuditEntry[] {
    return this.ring.map((entry) => ({ ...entry }));
  }
}
