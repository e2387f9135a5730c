import type { Files, Settings } from "porthole/base/ports";

/** The flash that a file system is on, where the SDK's mount would format it unasked. */
export interface Volume {
  /** Runs before the mount. Throws a `Failure` if the mount could lose files. */
  prepare(): void;
  /** Gives up what is stored, so that the next mount formats. */
  discard(): void;
  /** As `Files.erase`. Waits for `pause` between sectors. */
  erase(pause: () => Promise<void>): Promise<void>;
  /** Throws a `Failure` once `erase` has been called. */
  checkOpen(): void;
  /** As `Files.freeBytes`, once mounted. Undefined if damage keeps the blocks from being counted. */
  freeBytes(enough: number): number | undefined;
  /** As `Files.lastListed`. The SDK's scan gives only names. */
  lastListed(): ReturnType<Files["stat"]>;
}

/** What differs between platforms. The manifest maps one file of this folder to `porthole/moddable/platform`. */
export interface Platform {
  /** The folder that is the device's whole storage, under the SDK's files root. */
  readonly storageRoot: string;
  /** The default folder for tools, under the same root. */
  readonly filesRoot: string;
  openVolume?(): Volume;
  createSettings(): Settings;
  isOnline(): boolean;
}
