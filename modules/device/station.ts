import { Failure, messageOf } from "../base/failure";
import { KEYS, NAMESPACE } from "./keys";
import type { Closable, Ports } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import { backoffMs } from "./backoff";
import { type Scanner, scanNetworks, type ScanResult } from "./scan";

export interface Radio extends Scanner {
  /** `up` means that the network has given an address. */
  state(): "down" | "joining" | "up";
  join(ssid: string, password: string): void;
  leave(): void;
  describe(): { address?: string; rssi?: number };
}

export type OpenRadio = (onChanged: () => void) => Radio;

export interface StationStatus {
  state: "unconfigured" | "joining" | "waiting" | "up" | "no-radio";
  ssid?: string;
  address?: string;
  rssi?: number;
  /** Why the last attempt failed. */
  problem?: string;
}

/** A network that is being tried, and is not stored yet. */
interface Trial {
  readonly ssid: string;
  readonly password: string;
  resolve(hasJoined: boolean): void;
  reject(error: unknown): void;
}

/** An access point can accept a station and then never give it an address. */
const JOIN_TIMEOUT_MS = 30_000;
/** Improv's clients wait 30 seconds for the outcome. */
const TRIAL_TIMEOUT_MS = 20_000;
const MAX_SSID_BYTES = 32;
const PASSWORD = /^(?:[ -~]{8,63}|[\da-f]{64})?$/i;
const CONTROL = /[\0-\x1f\x7f]/;

/** Keeps the device on the Wi-Fi network that NVS names. Without a radio it only keeps the settings. */
export class Station {
  private readonly radio: Radio | undefined;
  private state: StationStatus["state"] = "waiting";
  private timer: Closable | undefined;
  private failures = 0;
  private problem: string | undefined;
  private trial?: Trial;
  private scanning?: Promise<ScanResult>;
  /** A join would end the scan, so it waits for that. */
  private isJoinDue?: boolean;
  /** Called if the attempt that is under way, or the next, succeeds. */
  onJoined?: () => void;

  constructor(
    private readonly ports: Ports,
    openRadio: OpenRadio | undefined,
    private readonly onUp: () => void,
  ) {
    this.radio = openRadio?.(() => this.onChanged());
    if (this.radio) this.join();
    else this.state = "no-radio";
  }

  /** A computer, which has no radio, is taken to be on a network. */
  get isUp(): boolean {
    return this.state === "up" || this.state === "no-radio";
  }

  get isTrying(): boolean {
    return !!this.trial;
  }

  /** Stores a network and moves to it. An empty password is for an open network. */
  configure(ssid: string, password: string): void {
    const fault = credentialsFault(ssid, password);
    if (fault) throw fault;
    this.store(ssid, password);
    if (this.radio) this.startOver();
  }

  /** Moves to a network, and stores it only once it has given an address. Otherwise it goes back, and gives false. */
  tryNetwork(ssid: string, password: string): Promise<boolean> {
    if (!this.radio) return Promise.resolve(false);
    if (this.trial) throw new Failure("Busy", "Another network is being tried.", "Wait for the outcome.", true);
    return new Promise((resolve, reject) => {
      this.startOver();
      this.trial = { ssid, password, resolve, reject };
    });
  }

  /** All who ask during a scan share it. */
  scan(): Promise<ScanResult> {
    if (!this.radio) return Promise.resolve({ networks: [], truncated: false, problem: "This device has no radio." });
    return (this.scanning ??= scanNetworks(this.radio, this.ports).finally(() => {
      this.scanning = undefined;
      if (this.isJoinDue) this.join();
    }));
  }

  status(): StationStatus {
    const status: StationStatus = { state: this.state, problem: this.problem };
    try {
      status.ssid = this.trial?.ssid ?? this.ports.settings.get(NAMESPACE, KEYS.ssid);
    } catch (error) {
      status.problem = messageOf(error);
    }
    return this.state === "up" ? { ...status, ...this.radio?.describe() } : status;
  }

  /** NVS writes one key at a time, so the first is put back if the second fails. */
  private store(ssid: string, password: string): void {
    const { settings } = this.ports;
    let previous: string | undefined;
    try {
      previous = settings.get(NAMESPACE, KEYS.ssid);
    } catch {
      // A value that cannot be read is what the owner is replacing.
    }
    settings.set(NAMESPACE, KEYS.ssid, ssid);
    try {
      settings.set(NAMESPACE, KEYS.password, password);
    } catch (error) {
      if (previous === undefined) settings.remove(NAMESPACE, KEYS.ssid);
      else settings.set(NAMESPACE, KEYS.ssid, previous);
      throw error;
    }
  }

  private join(): void {
    if (this.scanning) return void (this.isJoinDue = true);
    const { ports, trial } = this;
    try {
      const ssid = trial?.ssid ?? ports.settings.get(NAMESPACE, KEYS.ssid);
      if (!ssid) return this.enter("unconfigured");
      this.enter("joining");
      const timeoutMs = trial ? TRIAL_TIMEOUT_MS : JOIN_TIMEOUT_MS;
      this.timer = ports.startTimer(timeoutMs, () => this.retryLater("The network gave no address."));
      this.radio?.join(ssid, trial?.password ?? ports.settings.get(NAMESPACE, KEYS.password) ?? "");
    } catch (error) {
      this.retryLater(messageOf(error));
    }
  }

  private onChanged(): void {
    // While waiting, the radio is still reporting on the network that it was told to leave.
    if (this.state !== "joining" && this.state !== "up") return;
    const radioState = this.radio?.state();
    if (this.state === "up") {
      if (radioState !== "up") this.retryLater("The connection was lost.");
    } else if (radioState === "down") {
      this.retryLater("The network is out of range or refused the password.");
    } else if (radioState === "up") {
      this.onAddress();
    }
  }

  private onAddress(): void {
    const { trial, onJoined } = this;
    try {
      if (trial) this.store(trial.ssid, trial.password);
    } catch (error) {
      trial?.reject(error);
      return this.retryLater(messageOf(error));
    }
    this.endAttempt(true);
    this.enter("up");
    this.failures = 0;
    this.problem = undefined;
    this.onUp();
    onJoined?.();
  }

  private endAttempt(hasJoined: boolean): void {
    this.trial?.resolve(hasJoined);
    this.trial = this.onJoined = undefined;
  }

  private startOver(): void {
    this.failures = 0;
    this.retryLater(undefined);
  }

  private retryLater(problem: string | undefined): void {
    this.endAttempt(false);
    this.enter("waiting");
    this.problem = problem;
    this.timer = this.ports.startTimer(backoffMs(this.failures++), () => this.join());
    this.radio?.leave();
  }

  private enter(state: StationStatus["state"]): void {
    this.timer?.close();
    this.isJoinDue = false;
    this.state = state;
  }
}

/** Why no network can have this name and password, if that is so. */
export function credentialsFault(ssid: string, password: string): Failure | undefined {
  if (!ssid || CONTROL.test(ssid) || encodeUtf8(ssid).length > MAX_SSID_BYTES) {
    return new Failure("InvalidInput", `"ssid" must be 1 to ${MAX_SSID_BYTES} bytes of text.`, "Check the name.");
  }
  if (!PASSWORD.test(password)) {
    return new Failure(
      "InvalidInput",
      '"password" must be 8 to 63 ASCII characters or 64 hex digits.',
      "Leave it out for an open network.",
    );
  }
  return undefined;
}
