import type { FailureCode } from "./failure";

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

const MAX_ENTRIES = 16;
const MAX_TEXT_CHARS = 64;

/** The latest entries, in fixed space. */
export class Audit {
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

  /** Oldest first. */
  entries(): AuditEntry[] {
    return this.ring.map((entry) => ({ ...entry }));
  }
}
