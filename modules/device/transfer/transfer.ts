// The console commands that `porthole backup` and `porthole restore` send. Each does a bounded step, and the computer
// decides the rest. docs/architecture.md has the protocol.
import { invalidInput } from "../../base/failure";
import type { Lease } from "../../base/memory/budget";
import type { Closable, Ports, RawKey } from "../../base/ports";
import { PendingFile } from "../../files/pending-file";
import type { Porthole } from "../../porthole";
import { placeOf, rawSettings } from "./place";
import { listFolder, readerOf, Reading } from "./reading";
import { pendingKey, Writing } from "./writing";

/** A computer that has been silent for this long is taken to have gone. */
const ABANDONED_MS = 60_000;

type Request = Record<string, unknown>;

/** What a restore needs of its device. */
export interface Restorable {
  readonly porthole: Porthole;
  halt(): Promise<void>;
  restartSoon(): object;
}

function misused(): Error {
  return invalidInput("This command is a step of `porthole backup` or `porthole restore`.", "Run one on a computer.");
}

function countOf(value: unknown): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw misused();
}

/** Keys and files on their way between a device and a computer, one at a time. */
export class Transfer implements Closable {
  private lease?: Lease;
  private item?: Reading | Writing;
  private timer?: Closable;
  private isRestoring = false;

  constructor(private readonly device: Restorable) {
    device.porthole.closeWith(this);
  }

  backup(request: Request): object {
    return this.step(() => this.read(request));
  }

  restore(request: Request): object {
    if (request.begin !== true) return this.step(() => this.write(request));
    this.isRestoring = true;
    // What the app has in memory would no longer match what is stored, so it stays stopped until it restarts.
    return this.device.halt().then(() => this.step(() => ({})));
  }

  close(): void {
    this.timer?.close();
    this.closeItem();
  }

  private get ports(): Ports {
    return this.device.porthole.ports;
  }

  private get sha256(): NonNullable<Ports["sha256"]> {
    if (this.ports.sha256) return this.ports.sha256;
    throw invalidInput("This device has no SHA-256.");
  }

  private step(action: () => object): object {
    this.timer?.close();
    this.timer = this.ports.startTimer(ABANDONED_MS, () => {
      this.closeItem();
      if (this.isRestoring) this.device.restartSoon();
    });
    try {
      return action();
    } catch (error) {
      this.closeItem();
      throw error;
    }
  }

  private read({ folder, offset = 0, file, key, data, more }: Request): object {
    const { ports } = this;
    if (folder !== undefined) return listFolder(placeOf(ports, folder), countOf(offset));
    let found: RawKey | undefined;
    if (file !== undefined) {
      const { files, path } = placeOf(ports, file);
      const buffer = Reading.bufferOn(this.newLease());
      if (files.stat(path)?.isFolder !== false) return this.missing();
      this.item = new Reading(this.sha256, buffer, files.open(path), data === true);
    } else if (key !== undefined) {
      const lease = this.newLease();
      const raw = rawSettings(ports);
      if (!(found = raw.keyAt(countOf(key)))) return this.missing();
      const value = lease.allocate(found.size + 1).subarray(0, found.size);
      raw.read(found, value);
      this.item = new Reading(this.sha256, Reading.bufferOn(lease), readerOf(value), data === true);
    } else if (more !== true) throw misused();
    if (!(this.item instanceof Reading)) throw misused();
    const piece = this.item.next();
    if (piece.sha256) this.closeItem();
    return { ...found, ...piece };
  }

  private write({ folder, remove, file, namespace, key, type, size, data, sha256 }: Request): object {
    const { ports } = this;
    if (!this.isRestoring) throw misused();
    if (folder !== undefined) {
      const { files, path } = placeOf(ports, folder);
      if (!files.stat(path)) files.makeFolder(path);
    } else if (file !== undefined) {
      const place = placeOf(ports, file);
      if (!place.path) throw misused();
      this.closeItem();
      if (remove === true) place.files.remove(place.path);
      else this.item = new Writing(this.sha256(), new PendingFile(place, place.path), countOf(size));
    } else if (typeof namespace === "string" && typeof key === "string") {
      const lease = this.newLease();
      if (remove === true) ports.settings.remove(namespace, key);
      else {
        const named = { namespace, key, type: countOf(type), size: countOf(size) };
        const value = lease.allocate(named.size + 1).subarray(0, named.size);
        this.item = new Writing(this.sha256(), pendingKey(rawSettings(ports), named, value), named.size);
      }
    }
    if (folder !== undefined || remove === true) return {};
    if (!(this.item instanceof Writing) || typeof data !== "string") throw misused();
    this.item.add(data);
    if (sha256 === undefined) return {};
    this.item.commit(sha256);
    this.closeItem();
    return {};
  }

  private missing(): object {
    this.closeItem();
    return { missing: true };
  }

  private newLease(): Lease {
    this.closeItem();
    return (this.lease = this.device.porthole.budget.lease());
  }

  private closeItem(): void {
    this.item?.close();
    this.lease?.close();
    this.item = this.lease = undefined;
  }
}
