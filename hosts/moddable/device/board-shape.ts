import type { TimeSource } from "porthole/device/clock";
import type { Wire } from "./line";
import type { OpenRadio } from "porthole/device/station";

/** What differs between a chip and the simulator. The manifest maps one file of boards/ to `porthole/moddable/device/board`. */
export interface Board {
  openWire(): Wire;
  readonly openRadio?: OpenRadio;
  readonly timeSource?: TimeSource;
  lastReset?(): string;
}
