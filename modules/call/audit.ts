import type { FailureCode } from "../base/failure";
import type { Ports } from "../base/ports";
import type { Call } from "./call";

/** One target of a call; a redirect adds another. It never holds a query, header or body. */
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

export type AuditTarget = Pick<AuditEntry, "method" | "host" | "port" | "path">;
type Outcome = Partial<Pick<AuditEntry, "decision" | "status" | "bytes" | "code">>;

/** Keeps each entry for good, once it is complete. It never throws. */
export interface AuditStore {
  add(entry: AuditEntry, caller: "app" | "model"): void;
}

const MAX_ENTRIES = 16;
const MAX_TEXT_CHARS = 64;

/** What calls have done. The latest entries are in RAM, and all go to the store if there is one. */
export class Audit {
  /** @internal */
  store?: AuditStore;
  private readonly latest: AuditEntry[] = [];
  /** Each call's entry for its present target. */
  private readonly open = new WeakMap<Call, AuditEntry>();

  /** @internal */
  constructor(private readonly ports: Ports) {}

  /** Oldest first. */
  entries(): AuditEntry[] {
    return this.latest.map((entry) => ({ ...entry }));
  }

  /** @internal The call goes on to `target`, which completes its entry for the one before. */
  begin(call: Call, target: AuditTarget): void {
    this.complete(call, this.open.get(call));
    this.open.set(call, this.list(this.entryOf(call, target)));
  }

  /** @internal Gives the call's open entry, if it has one. */
  update(call: Call, outcome: Outcome): AuditEntry | undefined {
    const entry = this.open.get(call);
    return entry && Object.assign(entry, outcome);
  }

  /** @internal Adds a complete entry, and leaves the call's own open. */
  add(call: Call, fields: AuditTarget & Outcome): AuditEntry {
    const entry = this.list(this.entryOf(call, fields));
    this.complete(call, entry);
    return entry;
  }

  /** @internal Gives the call's last entry. One that never had a target goes to the store alone. */
  end(call: Call, code?: FailureCode): AuditEntry | undefined {
    const entry = this.update(call, code ? { code } : {});
    this.open.delete(call);
    this.complete(call, entry ?? this.entryOf(call, { host: "", ...(code && { decision: "refused", code }) }));
    return entry;
  }

  private entryOf({ tool }: Call, fields: AuditTarget & Outcome): AuditEntry {
    const { host, path } = fields;
    return {
      time: this.ports.now(),
      tool,
      ...fields,
      // The end of a name says whose it is.
      host: host.length > MAX_TEXT_CHARS ? `...${host.slice(-MAX_TEXT_CHARS)}` : host,
      path: path && path.length > MAX_TEXT_CHARS ? `${path.slice(0, MAX_TEXT_CHARS)}...` : path,
      decision: fields.decision ?? "allowed",
      bytes: 0,
    };
  }

  private list(entry: AuditEntry): AuditEntry {
    if (this.latest.push(entry) > MAX_ENTRIES) this.latest.shift();
    return entry;
  }

  private complete({ context }: Call, entry?: AuditEntry): void {
    if (entry) this.store?.add(entry, context.caller ?? "model");
  }
}
