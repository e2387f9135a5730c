import config from "mc/config";
import type { Board } from "porthole/moddable/device/board-shape";
import { optionalPort } from "porthole/moddable/host";
import { LoopbackWire } from "./loopback-wire";

/** The desktop has a network and a clock of its own, so there is no radio and no time source. */
export const board: Board = Object.freeze({
  // Under `porthole run`, the console is that command's stdin and stdout.
  openWire: (porthole) =>
    optionalPort<Board>("moddable/virtual")?.openWire(porthole) ?? new LoopbackWire(Number(config.consolePort)),
} satisfies Board);
