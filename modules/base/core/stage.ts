// The script's side of core/base/step.h.
import type { Fuel, Need, Pipe, Stage } from "../stage";

/** The members of `Step`, as indices of `cells`. */
const FUEL = 0;
const TAKEN = 1;
const GIVEN_AT = 2;
const GIVEN_LENGTH = 3;
/** The index of the first cell after `Step`. */
export const STEP_CELLS = 4;

/** What the statuses before STEP_OWN mean. */
const NEEDS: readonly Need[] = Object.freeze(["input", "room", "fuel", "done"]);
/** The first of a reader's own statuses. */
export const STEP_OWN = 4;

/** The core counts a chip's instructions, and this many are a unit of a turn's fuel. */
const INSTRUCTIONS_PER_FUEL = 64;
const MAX_INSTRUCTIONS = 1 << 30;
/** What it costs to leave the core and enter it again, so that a reader that often needs script still ends its turn. */
const ENTRY_FUEL = 256;

export type StepFunction = (block: Uint8Array, input: Uint8Array | undefined, isEnded: boolean, fuel: number) => number;

/** Drives a reader of the core, whose whole state is in `block`. */
export class CoreStage implements Stage {
  /** The block as 32-bit numbers. */
  protected readonly cells: Int32Array;

  constructor(
    protected readonly block: Uint8Array,
    private readonly run: StepFunction,
  ) {
    this.cells = new Int32Array(block.buffer, block.byteOffset, block.length >> 2);
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    const { block, cells, run } = this;
    do {
      const instructions = Math.min(fuel.left * INSTRUCTIONS_PER_FUEL, MAX_INSTRUCTIONS);
      const status = run(block, input.bytes, input.isEnded, instructions);
      fuel.left -= ENTRY_FUEL + Math.ceil((instructions - cells[FUEL]) / INSTRUCTIONS_PER_FUEL);
      if (cells[TAKEN]) input.take(cells[TAKEN]);
      if (status < STEP_OWN && cells[GIVEN_LENGTH]) output.bytes = this.given();
      const need = status < STEP_OWN ? NEEDS[status] : this.serve?.(status, output, fuel);
      if (need === "input" ? input.isEnded : need === "done") this.finish?.();
      if (need) return need;
    } while (fuel.left > 0);
    return "fuel";
  }

  /** The stretch that the last step gave, valid until the next. */
  protected given(): Uint8Array {
    const { cells } = this;
    return this.block.subarray(cells[GIVEN_AT], cells[GIVEN_AT] + cells[GIVEN_LENGTH]);
  }

  /** Does what one of the reader's own statuses asks. The reader is stepped again, unless this gives a need. */
  protected serve?(status: number, output: Pipe, fuel: Fuel): Need | undefined;

  /** Called once, when the reader is done. */
  protected finish?(): void;
}
