import type { TimeSource } from "./clock";
import type { Wire } from "./line";
import type { OpenRadio } from "./station";

/** What differs between a chip and the simulator. The manifest maps one file of boards/ to `porthole/firmware/board`. */
export interface Board {
  openWire(): Wire;
  readonly openRadio?: OpenRadio;
  readonly timeSource?: TimeSource;
  lastReset?(): string;
}
