import { Failure, messageOf } from "../base/failure";
import { KEYS, NAMESPACE } from "./keys";
import type { Closable, Ports } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import { backoffMs } from "./backoff";

export interface Radio {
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

/** An access point can accept a station and then never give it an address. */
const JOIN_TIMEOUT_MS = 30_000;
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

  constructor(
    private readonly ports: Pick<Ports, "settings" | "startTimer">,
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

  /** Stores a network and moves to it. An empty password is for an open network. */
  configure(ssid: string, password: string): void {
    checkCredentials(ssid, password);
    this.store(ssid, password);
    this.failures = 0;
    if (this.radio) this.retryLater(undefined);
  }

  status(): StationStatus {
    const status: StationStatus = { state: this.state, problem: this.problem };
    try {
      status.ssid = this.ports.settings.get(NAMESPACE, KEYS.ssid);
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
    try {
      const ssid = this.ports.settings.get(NAMESPACE, KEYS.ssid);
      if (!ssid) return this.enter("unconfigured");
      this.enter("joining");
      this.timer = this.ports.startTimer(JOIN_TIMEOUT_MS, () => this.retryLater("The network gave no address."));
      this.radio?.join(ssid, this.ports.settings.get(NAMESPACE, KEYS.password) ?? "");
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
      this.enter("up");
      this.failures = 0;
      this.problem = undefined;
      this.onUp();
    }
  }

  private retryLater(problem: string | undefined): void {
    this.enter("waiting");
    this.problem = problem;
    this.timer = this.ports.startTimer(backoffMs(this.failures++), () => this.join());
    this.radio?.leave();
  }

  private enter(state: StationStatus["state"]): void {
    this.timer?.close();
    this.state = state;
  }
}

function checkCredentials(ssid: string, password: string): void {
  if (!ssid || CONTROL.test(ssid) || encodeUtf8(ssid).length > MAX_SSID_BYTES) {
    throw new Failure("InvalidInput", `"ssid" must be 1 to ${MAX_SSID_BYTES} bytes of text.`, "Check the name.");
  }
  if (!PASSWORD.test(password)) {
    throw new Failure(
      "InvalidInput",
      '"password" must be 8 to 63 ASCII characters or 64 hex digits.',
      "Leave it out for an open network.",
    );
  }
}
