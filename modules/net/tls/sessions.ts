/** Resuming skips the server's certificate, so it is looked at again at least this often. */
const MAX_AGE_MS = 3_600_000;

export interface Session<Ticket> {
  /** Names the host, the port and all that is trusted for them, so that no session outlasts a change of trust. */
  readonly key: string;
  readonly startedAt: number;
  /** When the certificate behind `ticket` was accepted. */
  readonly verifiedAt: number;
  readonly ticket?: Ticket;
}

/** The TLS sessions of the hosts last spoken to. */
export class Sessions<Ticket> {
  private readonly kept: Session<Ticket>[] = [];

  constructor(private readonly limit: number) {}

  /** A connection's session. A ticket is given out once, so one that fails is not tried again. */
  take(key: string, now: number): Session<Ticket> {
    const { ticket, verifiedAt = now } = this.remove(key) ?? {};
    const isFresh = now >= verifiedAt && now - verifiedAt < MAX_AGE_MS;
    return { key, startedAt: now, verifiedAt, ticket: isFresh ? ticket : undefined };
  }

  /** A server that has resumed a session need not send a new ticket: the old one still holds. */
  keep(session: Session<Ticket>, wasResumed: boolean, newTicket?: Ticket): void {
    const { key, startedAt, verifiedAt } = session;
    const ticket = newTicket ?? (wasResumed ? session.ticket : undefined);
    if (!ticket) return;
    this.remove(key);
    this.kept.push({ key, startedAt, verifiedAt: wasResumed ? verifiedAt : startedAt, ticket });
    if (this.kept.length > this.limit) this.kept.shift();
  }

  private remove(key: string): Session<Ticket> | undefined {
    const index = this.kept.findIndex((session) => session.key === key);
    return index < 0 ? undefined : this.kept.splice(index, 1)[0];
  }
}
