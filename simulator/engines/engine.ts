import { TOKEN_REQUEST_MS } from "../../modules/credentials/token-request";
import type { AppConfig } from "../app";
import type { VirtualDevice } from "../device";

export const RENEWING = `Waiting up to ${TOKEN_REQUEST_MS / 1000} s for a token renewal, so that the new refresh token is stored.`;

export interface EngineOptions extends EngineListener {
  readonly device: VirtualDevice;
  readonly app: AppConfig;
  /** Stands in for the DNS server, by lower-case name. Unlike `app.resolve`'s, its answers are all judged. */
  readonly addresses: Readonly<Record<string, readonly string[]>>;
  /** PEM certificates to trust beside the usual roots: the device's own and those given for this run. */
  readonly roots?: string;
}

export interface EngineListener {
  /** What the device's console writes, in pieces of any size. */
  onOutput(text: string): void;
  /** The engine stopped by itself, as when XS aborts. */
  onCrash(error: Error): void;
  /** For people: a build that takes a while, for one. */
  onNotice(text: string): void;
}

/** `simulator/app.ts` or a board, running. */
export interface Engine {
  /** Sends text to the device's console. */
  send(text: string): void;
  /** Ends what is running, and leaves the device's files in order. */
  stop(): Promise<void>;
}

/** Rejects with an `InvalidPolicy` failure if the app refuses its config. */
export type StartEngine = (options: EngineOptions) => Promise<Engine>;
