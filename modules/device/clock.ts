import { isClockSet } from "../base/clock";
import { messageOf, quote } from "../base/failure";
import { KEYS, NAMESPACE } from "./keys";
import type { Closable, Ports } from "../base/ports";
import { backoffMs } from "./backoff";
import { createRequest, NTP_PORT, readReply } from "./sntp";

/** What a board needs to set its own clock. */
export interface TimeSource {
  /** Sends one datagram, and passes on those that come back from the same address and port. */
  ask(address: string, port: number, request: Uint8Array, onReply: (reply: Uint8Array) => void): Closable;
  setTime(seconds: number): void;
}

export interface ClockStatus {
  set: boolean;
  time?: string;
  problem?: string;
}

const DEFAULT_SERVER = "pool.ntp.org";
/** For the look-up and the reply together. */
const ATTEMPT_MS = 10_000;
/** Added to the back-off: public servers ask for 15 s or more between requests. */
const MIN_RETRY_MS = 15_000;
const RESYNC_MS = 12 * 60 * 60 * 1000;

/** Sets the clock, without which no certificate can be checked, and keeps it set. Without a source it only reports. */
export class Clock {
  private timer: Closable | undefined;
  private query: Closable | undefined;
  private failures = 0;
  private problem: string | undefined;

  constructor(
    private readonly ports: Pick<Ports, "settings" | "startTimer" | "resolve" | "now">,
    private readonly source: TimeSource | undefined,
    private readonly onAttemptEnded?: () => void,
  ) {}

  /** Whether there is no first attempt to wait for: the clock is set, has no source, or an attempt has failed. */
  get hasTried(): boolean {
    return !this.source || this.problem !== undefined || isClockSet(this.ports.now());
  }

  /** Asks now, in place of any attempt that is under way or planned. */
  async sync(): Promise<void> {
    const { source } = this;
    if (!source) return;
    this.schedule(ATTEMPT_MS, () => this.fail("The time server did not answer."));
    const attempt = this.timer;
    try {
      const server = this.ports.settings.get(NAMESPACE, KEYS.ntpServer) || DEFAULT_SERVER;
      const [address] = await this.ports.resolve(server);
      if (this.timer !== attempt) return;
      if (!address) return this.fail(`The time server ${quote(server)} has no address.`);
      const request = createRequest();
      this.query = source.ask(address, NTP_PORT, request, (reply) => {
        const seconds = readReply(request, reply);
        if (seconds === undefined) return;
        source.setTime(seconds);
        this.failures = 0;
        this.problem = undefined;
        this.schedule(RESYNC_MS, () => this.sync());
        this.onAttemptEnded?.();
      });
    } catch (error) {
      if (this.timer === attempt) this.fail(messageOf(error));
    }
  }

  status(): ClockStatus {
    const now = this.ports.now();
    const set = isClockSet(now);
    return { set, time: set ? new Date(now).toISOString() : undefined, problem: this.problem };
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.schedule(MIN_RETRY_MS + backoffMs(this.failures++), () => this.sync());
    this.onAttemptEnded?.();
  }

  private schedule(delayMs: number, action: () => void): void {
    this.query?.close();
    this.query = undefined;
    this.timer?.close();
    this.timer = this.ports.startTimer(delayMs, action);
  }
}
