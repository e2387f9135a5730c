// Faults for the virtual device. They wrap its ports, so they are the same on every engine.
import type { Ports } from "../../modules/base/ports";
import { faultyLink } from "./link";
import { faultyStorage } from "./storage";

export interface Faults {
  /** Each connection receives this many bytes a second. */
  readonly slow?: number;
  /** Each connection breaks once it has received this many bytes. */
  readonly drop?: number;
  /** The flash takes this many more bytes, and gives no warning of it. */
  readonly full?: number;
  /** The power fails during this change to flash or NVS, counted from 1. */
  readonly power?: number;
}

/** The last thing that a device writes to its console, when its power fails. JSON text never holds it. */
export const POWER_CUT = "\x04";

export function withFaults(ports: Ports, faults: Faults, onPowerCut: () => void): Ports {
  const { slow, drop, full, power } = faults;
  return {
    ...ports,
    ...((slow ?? drop) !== undefined && { connect: faultyLink(ports, slow, drop) }),
    ...((full ?? power) !== undefined && faultyStorage(ports, onPowerCut, full, power)),
  };
}
