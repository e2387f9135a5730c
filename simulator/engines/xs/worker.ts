import { type ChildProcess, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Closable } from "../../../modules/base/ports";
import { LOOPBACK } from "../../xsbug/listener";
import { netstring, readNetstrings } from "../bridge/netstring";

export interface WorkerOptions {
  /** The path of xsnap's worker program. */
  readonly program: string;
  readonly xsbugPort: number;
  /** A terminal's Ctrl-C does not reach it, so it can be stopped in order. It still ends when its pipes close. */
  readonly detached?: boolean;
  /** What it writes to standard error, such as a sanitizer's report, goes to this process's. */
  readonly showsErrors?: boolean;
  /** Answers the script's `issueCommand`, which waits meanwhile. */
  answer(request: Buffer): Uint8Array;
  /** The script threw to its host or the process ended unasked. */
  onFault(reason: string): void;
}

const EXIT_REASONS: Record<number, string> = { 11: "memory full", 12: "stack overflow", 16: "not enough keys" };

/**
 * An xsnap process. It takes one command at a time, each a netstring whose first character is its kind, and has run
 * its promise jobs when it replies. The package's own client is not used: it needs the whole process hardened by SES.
 */
export class Worker implements Closable {
  private readonly process: ChildProcess;
  private readonly commands: { kind: string; content: Uint8Array }[] = [];

  constructor(private readonly options: WorkerOptions) {
    this.process = spawn(options.program, [], {
      env: { XSBUG_HOST: `${LOOPBACK}:${options.xsbugPort}` },
      stdio: ["ignore", "ignore", options.showsErrors ? "inherit" : "ignore", "pipe", "pipe"],
      detached: options.detached,
    });
    process.on("exit", this.close);
    this.process.on("error", (error) => options.onFault(`xsnap did not start: ${error.message}`));
    this.process.on("exit", (status, signal) => {
      options.onFault(EXIT_REASONS[status ?? 0] ?? `xsnap exited (${signal ?? status})`);
    });
    // A write to a dead worker fails, and its exit says why.
    this.process.stdio[3]?.on("error", () => {});
    readNetstrings(this.process.stdio[4] as Readable, (bytes) =>
      this.receive(bytes.toString("latin1", 0, 1), bytes.subarray(1)),
    );
  }

  evaluate(script: string): void {
    this.enqueue("e", Buffer.from(script));
  }

  /** Passes `message` to the script's `handleCommand`, after all that was sent before. */
  send(message: Uint8Array): void {
    this.enqueue("?", message);
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    this.process.stdio[4]?.destroy();
    this.process.kill("SIGKILL");
  };

  private enqueue(kind: string, content: Uint8Array): void {
    if (this.commands.push({ kind, content }) === 1) this.write(kind, content);
  }

  private write(kind: string, content: Uint8Array): void {
    (this.process.stdio[3] as Writable).write(netstring(Buffer.from(kind), content));
  }

  private receive(kind: string, content: Buffer): void {
    if (kind === "?") return this.write("/", this.options.answer(content));
    if (kind === "!") return this.options.onFault(`unhandled exception: ${content}`);
    this.commands.shift();
    if (this.commands.length > 0) this.write(this.commands[0].kind, this.commands[0].content);
  }
}
