import type { Wire } from "porthole/moddable/device/line";

/** The console's port, in portholeSerial.c. The pins are for a debug build, where xsbug has the usual port. */
export class Serial implements Wire {
  constructor(debugTransmitPin: number, debugReceivePin: number) {
    native("xs_porthole_serial_open").call(this, debugTransmitPin, debugReceivePin);
  }

  read(into: Uint8Array): number {
    return native("xs_porthole_serial_read").call(this, into);
  }

  write(bytes: Uint8Array): number {
    return native("xs_porthole_serial_write").call(this, bytes);
  }
}

/** Blocks until what the port has taken is on the wire. */
export function drainSerial(): void {
  native("xs_porthole_serial_drain").call(undefined);
}
