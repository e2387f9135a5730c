import { asFailure, Failure, type FailureCode, invalidInput, messageOf } from "../base/failure";
import { SHARES } from "../base/memory/shares";
import type { Closable } from "../base/ports";
import { originOf } from "../base/url/url";
import { type Call, notify } from "../call/call";
import type { Porthole } from "../porthole";
import { APPLIED_KEY, formatApplied, isNewer, lastSerial, replaceAll, rollBack, UNDO_KEY } from "./journal";
import { refusal, REFUSAL_HINT } from "./jws";
import { fetchOffer, type Offer } from "./offer";
import { FLEET_KEY_KEY, FLEET_URL_KEY, parseFleetKey, parseFleetUrl } from "./source";

export interface FleetStatus {
  /** How the last sync ended. It is `waiting` until one has. */
  state: "unconfigured" | "waiting" | "applied" | "unchanged" | "refused" | "failed";
  /** Without its query, which may hold a token. */
  url?: string;
  /** Of the last bundle that was applied. */
  serial?: number | null;
  /** Why the last sync was refused or failed. */
  code?: FailureCode;
  problem?: string;
  /** While syncs fail: why the last bundle that did come was refused, if it was. */
  last_refusal?: string;
  next_sync_ms?: number;
}

/** For the wait to start, and again for the sync itself. */
const SYNC_MS = 30_000;
const MAX_TRIES = 4;
const APP = Object.freeze({ caller: "app" } as const);
const INTERVAL_MS = 6 * 3_600_000;
/** A device asks up to this much before its six hours are over. */
const INTERVAL_SPREAD_MS = 1_800_000;
/** After a power cut, all the boards in a building come up at once. */
const BOOT_SPREAD_MS = 30_000;
const FIRST_RETRY_MS = 60_000;
/** `Retry-After` is not signed, so it cannot keep a device away for much longer than this. */
const MAX_RETRY_AFTER_MS = 24 * 3_600_000;

/** The wait after `failures` in a row. It has a random part, so that devices that start together do not ask together. */
function nextDelayMs(failures: number, retryAfterMs = 0): number {
  const chance = Math.random();
  const backoffMs = failures ? FIRST_RETRY_MS * 2 ** (failures - 1) * (1 + chance) : Infinity;
  const ownMs = Math.min(backoffMs, INTERVAL_MS - chance * INTERVAL_SPREAD_MS);
  return Math.max(ownMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) * (1 + chance / 4));
}

/** Keeps a device's lists, limits, pins and roots as its fleet's signed bundle has them. */
export class Fleet {
  // A device that is in no fleet never sets these, and a field that is only declared takes no slot.
  declare private outcome?: Pick<FleetStatus, "state" | "code" | "problem">;
  declare private lastRefusal?: string;
  declare private failures?: number;
  declare private timer?: Closable;
  declare private dueAt?: number;
  declare private running?: Promise<void>;
  declare private queued?: Promise<void>;
  /** The bundle that NVS did not take. Each try writes flash, so only the owner or a restart causes another. */
  declare private unstored?: { readonly record: string; readonly failure: Failure };
  declare private isStopped?: boolean;

  /** Undoes a change that a power cut left unfinished, so it has to be made before any call. */
  constructor(
    private readonly porthole: Porthole,
    /** A command that does one thing and ends gives none, and syncs only when it is told to. */
    private readonly device?: { online(): Promise<void> },
  ) {
    this.settle();
  }

  /** Plans the first sync, if the device is in a fleet. A board waits a little at boot, and a computer does not. */
  start(isBoard: boolean): void {
    if (!this.device || this.status().state === "unconfigured") return;
    // A chip's random numbers are its radio's noise, so they are drawn once that is on.
    void this.device
      .online()
      .then(() => this.running || this.timer || this.schedule(isBoard ? Math.random() * BOOT_SPREAD_MS : 0));
  }

  /** Plans no more syncs. One that is running ends as other calls do. */
  stop(): void {
    this.isStopped = true;
    this.unschedule();
  }

  status(): FleetStatus {
    const { ports, namespace, policy } = this.porthole;
    const status: FleetStatus = { state: "waiting", ...this.outcome };
    try {
      const text = this.read(FLEET_URL_KEY);
      if (!text && !policy.fault) return { state: "unconfigured" };
      if (this.dueAt !== undefined) status.next_sync_ms = Math.max(0, Math.round(this.dueAt - ports.ticks()));
      if (policy.fault) throw policy.fault;
      const url = parseFleetUrl(text);
      status.url = originOf(url) + url.path;
      status.serial = lastSerial(ports.settings, namespace, parseFleetKey(this.read(FLEET_KEY_KEY)).id) || null;
    } catch (error) {
      return { ...status, state: "failed", code: asFailure(error).code, problem: messageOf(error) };
    }
    return status.state === "failed" ? { ...status, last_refusal: this.lastRefusal } : status;
  }

  /** The owner's console command. */
  command({ sync = false, ...others }: Record<string, unknown>): FleetStatus | Promise<FleetStatus> {
    if (typeof sync !== "boolean" || Object.keys(others).length > 0) {
      throw invalidInput('This command takes only "sync", as true or false.', "Send help.");
    }
    if (!sync) return this.status();
    if (this.status().state === "unconfigured") {
      throw invalidInput(
        `The device is in no fleet: ${FLEET_URL_KEY} is not set.`,
        "Give it --fleet-url and --fleet-key.",
      );
    }
    this.unstored = undefined;
    return this.sync().then(() => this.status());
  }

  private read(key: string): string {
    return this.porthole.ports.settings.get(this.porthole.namespace, key) ?? "";
  }

  /** Never rejects. A sync that is running may have asked before the owner published, so another follows it. */
  private sync(): Promise<void> {
    if (this.isStopped) return Promise.resolve();
    if (this.running) return (this.queued ??= this.running.then(() => ((this.queued = undefined), this.sync())));
    this.unschedule();
    return (this.running = this.attempt(MAX_TRIES).then(() => (this.running = undefined)));
  }

  /** One call. If other calls have crowded it out, another follows, which waits for them. */
  private attempt(triesLeft: number): Promise<void> {
    const { registry, audit, policy } = this.porthole;
    let call: Call | undefined;
    let isApplied = false;
    const run = (): Promise<void> => this.update(call as Call).then((applied) => void (isApplied = applied));
    // A command's share has room for a request, and then for the steps that check its bundle.
    const job = { name: "fleet", context: APP, isAnnounced: false, share: SHARES.command, waitMs: SYNC_MS, run };
    return new Promise<boolean>((resolve) => {
      const end = (failure?: Failure): void => {
        const triesAgain = failure?.code === "Busy" && triesLeft > 1;
        if (!triesAgain) this.conclude(call, isApplied, failure);
        else if (call) audit.omit(call);
        resolve(triesAgain);
      };
      try {
        call = registry.request(job, end);
      } catch (error) {
        end(asFailure(error));
      }
    }).then((triesAgain) => {
      // Still in the turn that changed the settings, but with the call's share of the heap free for reading the lists.
      if (isApplied || policy.fault) policy.changed();
      if (triesAgain) return this.attempt(triesLeft - 1);
    });
  }

  /** True if it applied a bundle. */
  private update(call: Call): Promise<boolean> {
    const { ports, namespace, policy } = this.porthole;
    call.setDeadline(SYNC_MS, call.elapsedMs);
    if (policy.fault) this.settle();
    if (policy.fault) throw policy.fault;
    const pem = this.read(FLEET_KEY_KEY);
    return fetchOffer(this.porthole, call, parseFleetUrl(this.read(FLEET_URL_KEY)), parseFleetKey(pem)).then(
      (offer) => {
        call.check();
        // The owner, or another program on the same virtual device, may have changed these during the fetch.
        if (pem !== this.read(FLEET_KEY_KEY))
          throw new Failure("Busy", "The fleet's key has changed.", "Try again.", true);
        if (!offer || !isNewer(ports.settings, namespace, offer)) return false;
        this.apply(offer);
        this.porthole.audit.begin(call, { method: "APPLY", host: "", path: `serial ${offer.serial}` });
        return true;
      },
    );
  }

  /** All in one turn, so that no call sees a part of it. */
  private apply(offer: Offer): void {
    const { ports, namespace, client } = this.porthole;
    const record = formatApplied(offer);
    if (record === this.unstored?.record) throw this.unstored.failure;
    try {
      replaceAll(ports.settings, namespace, [...offer.changes, { key: APPLIED_KEY, read: () => record }]);
    } catch (error) {
      const message = `NVS did not take serial ${offer.serial}, and needs room for old and new values: ${messageOf(error)}`;
      this.unstored = { record, failure: refusal("StorageFailed", message) };
      throw this.unstored.failure;
    } finally {
      this.settle();
      // The idle connection was trusted under the old pins and roots.
      client.gate.pool.close();
    }
  }

  /** Leaves the settings all old or all new. If NVS fails even for that, no call runs until a later try succeeds. */
  private settle(): void {
    const { ports, namespace, policy } = this.porthole;
    try {
      rollBack(ports.settings, namespace);
      policy.fault &&= undefined;
    } catch (error) {
      const message = `A change of the settings is half done, and could not be undone: ${messageOf(error)}`;
      const fault = new Failure("StorageFailed", message, "Only the device's owner can fix this.");
      // A failure to clear old copies does no harm, and an NVS that cannot be read allows nothing by itself.
      notify(() => ports.settings.get(namespace, UNDO_KEY) !== undefined && (policy.fault = fault));
    }
  }

  /** Runs before the call's audit entry is stored. A sync that brings no news leaves none, and so writes no flash. */
  private conclude(call: Call | undefined, isApplied: boolean, failure?: Failure): void {
    const { audit, oversight } = this.porthole;
    const { code, message: problem } = failure ?? {};
    const isRefused = failure?.hint === REFUSAL_HINT;
    const isNews = isRefused ? problem !== this.lastRefusal : isApplied || (!!code && code !== this.outcome?.code);
    if (call && !isNews) audit.omit(call);
    else if (call && isRefused) oversight.refuse(call, failure as Failure);
    if (isRefused || !failure) this.lastRefusal = problem;
    const state = isRefused ? "refused" : failure ? "failed" : isApplied ? "applied" : "unchanged";
    this.outcome = { state, code, problem };
    this.failures = failure ? (this.failures ?? 0) + 1 : 0;
    if (this.status().state !== "unconfigured") this.schedule(nextDelayMs(this.failures, failure?.retry_after_ms));
  }

  private schedule(delayMs: number): void {
    const { device, porthole } = this;
    if (!device || this.isStopped) return;
    this.dueAt = porthole.ports.ticks() + delayMs;
    const timer = (this.timer = porthole.ports.startTimer(Math.floor(delayMs), () => {
      void device.online().then(() => void (this.timer === timer && this.sync()));
    }));
  }

  private unschedule(): void {
    this.timer?.close();
    this.timer = this.dueAt = undefined;
  }
}
