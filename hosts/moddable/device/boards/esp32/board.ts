import config from "mc/config";
import type { Board } from "porthole/moddable/device/board-shape";
import { chipFamily, chipId } from "./chip";
import { openRadio } from "./radio";
import { lastReset, restartChip } from "./reset";
import { drainSerial, Serial } from "./serial";
import { timeSource } from "./time-source";

export const board: Board = Object.freeze({
  openWire: () => new Serial(Number(config.consoleTransmit), Number(config.consoleReceive)),
  openRadio,
  timeSource,
  lastReset,
  chipId,
  chipFamily,
  restart() {
    drainSerial();
    restartChip();
  },
});
