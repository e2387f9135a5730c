import type { TimeSource } from "porthole/device/clock";
import type { OpenRadio } from "porthole/device/station";
import type { Porthole } from "porthole/porthole";
import type { Wire } from "./line";

/** What differs between a chip and the simulator. The manifest maps one file of boards/ to `porthole/moddable/device/board`. */
export interface Board {
  openWire(porthole: Porthole): Wire;
  readonly openRadio?: OpenRadio;
  readonly timeSource?: TimeSource;
  lastReset?(): string;
  chipId?(): string;
  chipFamily?(): string;
  /** Restarts the chip once the wire has sent what it has taken. */
  restart?(): void;
}
