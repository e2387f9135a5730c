import { filterFailed } from "./errors";

/** A step is one move of the machine, or about as much of other work. */
const STEPS_AT_START = 250_000;
const STEPS_PER_BYTE = 64;
const STEPS_BETWEEN_CHECKS = 512;

/** Bounds a filter's work by the size of the document, and lets the call's deadline end it. */
export class Meter {
  private allowed = STEPS_AT_START;
  private untilCheck = STEPS_BETWEEN_CHECKS;

  constructor(private readonly checkDeadline: () => void) {}

  /** Work cannot be saved up, so the time between two reads has a bound too. */
  earn(bytesRead: number): void {
    this.allowed = Math.min(STEPS_AT_START, this.allowed + bytesRead * STEPS_PER_BYTE);
  }

  /** For work that ends soon by itself. It is paid for by the next `spend`, which lies less deep in the stack. */
  owe(steps: number): void {
    this.untilCheck -= steps;
  }

  spend(steps: number): void {
    if ((this.untilCheck -= steps) > 0) return;
    this.allowed -= STEPS_BETWEEN_CHECKS - this.untilCheck;
    this.untilCheck = STEPS_BETWEEN_CHECKS;
    if (this.allowed < 0) throw filterFailed("it takes too many steps", "Use a simpler filter or regular expression.");
    this.checkDeadline();
  }
}
