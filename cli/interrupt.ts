import type { Io } from "./io";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** The time that a command has to end by itself, as `call` does with a result of `Cancelled`. */
const GRACE_MS = 3000;

/** The command was told to end. It has nothing to say, and its exit status is 1. */
export class Interrupted extends Error {}

/**
 * Until it is closed, a signal or the loss of stdout does not end the process, however often it comes: the device may
 * have something to store first. npm passes on a Ctrl-C that the terminal has sent too, so a second one is no surer sign.
 */
export class Interrupt {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly abort = (): void => this.controller.abort(new Interrupted());

  constructor(private readonly io: Io) {
    for (const name of SIGNALS) process.on(name, this.abort);
    io.stdout.on("error", this.abort);
  }

  /** The outcome of `work`, or `Interrupted` if it goes on for long after the signal. */
  limit<T>(work: Promise<T>): Promise<T> {
    const overdue = new Promise<never>((_, reject) => {
      this.signal.addEventListener("abort", () => setTimeout(reject, GRACE_MS, this.signal.reason).unref());
    });
    return Promise.race([work, overdue]);
  }

  close(): void {
    for (const name of SIGNALS) process.off(name, this.abort);
    this.io.stdout.off("error", this.abort);
  }
}
