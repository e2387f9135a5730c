import type { Closable } from "../../../modules/base/ports";
import { TOKEN_REQUEST_MS } from "../../../modules/credentials/token-request";
import { type Launch, type MachineObserver, watchMachine } from "../../xsbug/watch";
import { type EngineOptions, RENEWING } from "../engine";
import { type PackedError, unpackError } from "./message";

/** What an app on XS tells Node about itself. */
export type LifetimeMethods = {
  started(refusal?: PackedError): void;
  /** It was asked to stop, and has to finish a token renewal first. */
  renewing(): void;
  stopped(): void;
};

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 5_000;

/** Follows the simulator's app in an XS process from its start to its stop or abort. */
export class Lifetime {
  private machine?: Closable;
  private state: "starting" | "running" | "over" = "starting";
  private timer?: NodeJS.Timeout;
  private settle: (error?: Error) => void = () => {};

  readonly methods: LifetimeMethods = {
    started: (refusal) => {
      this.state = "running";
      this.settle(refusal === undefined ? undefined : unpackError(refusal));
    },
    renewing: () => {
      this.options.onNotice(RENEWING);
      this.allow(TOKEN_REQUEST_MS + STOP_TIMEOUT_MS);
    },
    stopped: () => this.settle(),
  };

  constructor(private readonly options: Pick<EngineOptions, "onCrash" | "onNotice">) {}

  async start(launch: Launch, onSample?: MachineObserver["onSample"]): Promise<void> {
    const { onNotice } = this.options;
    this.machine = await watchMachine(launch, { onSample, onLine: onNotice, onAbort: (why) => this.abort(why) });
    const error = await this.report(START_TIMEOUT_MS);
    if (!error) return;
    this.close();
    throw error;
  }

  /** `ask` tells the app to put its files in order. One that does not is ended all the same. */
  async stop(ask: () => void): Promise<void> {
    if (this.state === "running") {
      this.state = "over";
      ask();
      await this.report(STOP_TIMEOUT_MS);
    }
    this.close();
  }

  /** Waits for the app's next report, and gives what went wrong, if anything. */
  private report(timeoutMs: number): Promise<Error | undefined> {
    return new Promise((resolve) => {
      this.allow(timeoutMs);
      this.settle = (error) => {
        clearTimeout(this.timer);
        resolve(error);
      };
    });
  }

  private allow(timeoutMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(new Error(`XS did not answer within ${timeoutMs / 1000} s.`)), timeoutMs);
  }

  private abort(reason: string): void {
    const error = new Error(`The XS machine aborted, which on a chip is a reboot: ${reason}.`);
    const wasRunning = this.state === "running";
    this.state = "over";
    this.settle(error);
    if (wasRunning) this.options.onCrash(error);
  }

  private close(): void {
    this.state = "over";
    this.machine?.close();
  }
}
