import type { Budget } from "../base/memory/budget";
import type { Closable, Ports } from "../base/ports";
import type { Connection } from "./connection";

/** The one idle connection. Its memory is a loan, which the budget recalls as soon as a call needs it. */
export class Pool {
  private idle?: { connection: Connection; timer: Closable; loan: Closable };

  constructor(
    private readonly ports: Ports,
    private readonly budget: Budget,
    private readonly idleMs: number,
  ) {}

  get connection(): Connection | undefined {
    return this.idle?.connection;
  }

  /** Keeps a connection whose exchange ended cleanly, in place of any other, for `idleMs`. */
  keep(connection: Connection): void {
    this.close();
    const drop = (): void => this.close();
    const loan = this.budget.lend(connection.release(), drop);
    this.idle = { connection, timer: this.ports.startTimer(this.idleMs, drop), loan };
    connection.reused = true;
    connection.listen({ onReadable: drop, onWritable() {}, onError: drop });
  }

  take(): Connection | undefined {
    const { idle } = this;
    this.idle = undefined;
    idle?.timer.close();
    idle?.loan.close();
    return idle?.connection;
  }

  close(): void {
    this.take()?.close();
  }
}
