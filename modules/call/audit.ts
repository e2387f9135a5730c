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

/** They differ at most in their time and size. */
export function isAlike(a: AuditEntry, b: AuditEntry): boolean {
  if (a.tool !== b.tool || a.code !== b.code || a.decision !== b.decision || a.status !== b.status) return false;
  // Nothing was sent, so the target does not matter.
  if (a.code === "RateLimited" && a.decision === "refused" && !a.status) return true;
  return a.host === b.host && a.path === b.path && a.port === b.port && a.method === b.method;
}

/** What calls have done. The latest entries are in RAM, and all go to the store if there is one. */
export class Audit {
  /** @internal */
  store?: AuditStore;
  private readonly latest: AuditEntry[] = [];
  /** Each call's entry for its present target. */
  private readonly open = new WeakMap<Call, AuditEntry>();
  declare private omitted?: Call;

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

  /** @internal The request of the call's open entry is sent again, and that entry takes this one's place. */
  withdraw(call: Call): void {
    this.unlist(this.open.get(call));
    this.open.delete(call);
  }

  /** @internal The call is about to end, and is to leave no entry. */
  omit(call: Call): void {
    this.withdraw(call);
    this.omitted = call;
  }

  /** @internal Adds a complete entry, and leaves the call's own open. */
  add(call: Call, fields: AuditTarget & Outcome): AuditEntry {
    const entry = this.list(this.entryOf(call, fields));
    this.complete(call, entry);
    return entry;
  }

  /** @internal Gives the call's last entry. One that never had a target goes to the store alone. */
  end(call: Call, code?: FailureCode): AuditEntry | undefined {
    if (call === this.omitted) return (this.omitted = undefined);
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

  private unlist(entry?: AuditEntry): void {
    const at = this.latest.indexOf(entry as AuditEntry);
    if (at >= 0) this.latest.splice(at, 1);
  }

  private complete({ context, isBackground }: Call, entry?: AuditEntry): void {
    if (!entry) return;
    // A poll would soon be all that the list has.
    if (isBackground) this.unlist(this.latest.find((it) => it !== entry && isAlike(it, entry)));
    this.store?.add(entry, context.caller ?? "model");
  }
}
