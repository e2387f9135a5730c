import config from "mc/config";
import type { Board } from "porthole/moddable/device/board-shape";
import { LoopbackWire } from "./loopback-wire";

/** The desktop has a network and a clock of its own, so there is no radio and no time source. */
export const board: Board = Object.freeze({
  openWire: () => new LoopbackWire(Number(config.consolePort)),
});
