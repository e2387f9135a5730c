import type { Settings } from "porthole/ports";

/** What differs between platforms. The manifest maps one file of this folder to `porthole/moddable/platform`. */
export interface Platform {
  /** The default folder for tools, under the SDK's files root. */
  readonly filesRoot: string;
  createSettings(): Settings;
  isOnline(): boolean;
}
