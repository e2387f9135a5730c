// `porthole/device`. Its specifier is outside this folder's, so it imports its neighbours by theirs.
import type { Ports } from "porthole/base/ports";
import { Device, type DeviceHost, type DeviceOptions } from "porthole/device/device";
import { board } from "porthole/moddable/device/board";
import { Line } from "porthole/moddable/device/line";
import { hasRoomForLine } from "porthole/moddable/device/room";
import { Heap } from "porthole/moddable/heap";
import { createPorts } from "porthole/moddable/host";

export type { AppSettings, Command, Device, DeviceOptions, StartDevice } from "porthole/device/device";

/** Joins Wi-Fi, sets the clock and opens the owner's console. Call it once, at run time, not in a preloaded module's body. */
export function startDevice<Key extends string = never>(options: DeviceOptions<Key> = {}): Device<Key> {
  const ports = createPorts({ filesRoot: "/", namespace: options.namespace });
  return new Device({ ...board, ports, openConsole, staysOn: true, status }, options);
}

const openConsole: DeviceHost["openConsole"] = (porthole, input) => {
  const hasRoom = (lineBytes: number, quiet: boolean): boolean => hasRoomForLine(porthole, lineBytes, quiet);
  const line = new Line(board.openWire(porthole), porthole.ports.startTimer, hasRoom, input);
  return (text) => line.write(text);
};

function status(ports: Ports): object {
  return {
    last_reset: board.lastReset?.(),
    heap: {
      free_bytes: Heap.freeBytes(),
      free_slots: Heap.freeSlots(),
      system_free_bytes: Heap.freeSystemBytes(),
      body_ceiling: ports.bodyCeiling(),
    },
  };
}
