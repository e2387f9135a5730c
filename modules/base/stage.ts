// A body passes through a list of stages. None calls the next, so any can stop in the middle, and the stack stays flat.

/** Fuel for one byte. The unit is a byte that is only copied. */
export const COST = Object.freeze({ copy: 1, scan: 4, read: 32 });

/** The bytes between two stages. They are a view of the giver's memory, valid until its next step. */
export class Pipe {
  /** Never empty. A stage gives by setting it, and is stepped only when all that it gave has been taken. */
  bytes: Uint8Array | undefined = undefined;
  /** Nothing follows `bytes`. */
  isEnded = false;

  /** Takes the first `most` bytes, or all if there are fewer. */
  take(most = Infinity): Uint8Array | undefined {
    const { bytes } = this;
    if (!bytes || bytes.length <= most) {
      this.bytes = undefined;
      return bytes;
    }
    this.bytes = bytes.subarray(most);
    return bytes.subarray(0, most);
  }
}

export interface Fuel {
  /** The work that is left of this turn: above zero when a step begins. A stage subtracts its own, and may overdraw. */
  left: number;
  /** For a stage that said `wait`: steps it again. */
  wake(): void;
}

/**
 * What a stage needs before it can go on, whether or not it gave something.
 * - `input`: it has taken all of its input. Once that has ended, this means `done`.
 * - `room`: another step, when what it gave has been taken.
 * - `fuel`: another step, in a later turn.
 * - `wait`: something else, after which it calls `wake`. It may be stepped sooner.
 * - `done`: nothing. What it gave is the end, and the stages before it are not stepped again.
 */
export type Need = "input" | "room" | "fuel" | "wait" | "done";

export interface Stage {
  /** Takes some of `input` and gives some `output`. What it throws ends the stream. */
  step(input: Pipe, output: Pipe, fuel: Fuel): Need;
  /** Releases what it holds, however the stream ended. */
  close?(): void;
}

/** Chooses a stage by the first bytes that come. Without one, the stream passes as it is. */
export class Branch implements Stage {
  private chosen: Stage | undefined = undefined;

  constructor(private choose: ((opening: Uint8Array) => Stage | undefined) | undefined) {}

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (this.choose && input.bytes) {
      this.chosen = this.choose(input.bytes);
      this.choose = undefined;
    }
    if (this.chosen) return this.chosen.step(input, output, fuel);
    output.bytes = input.take();
    return "input";
  }

  close(): void {
    this.chosen?.close?.();
  }
}

/** What consumes bytes and cannot pause, such as a document reader. A `SinkStage` gives it slices. */
export interface Sink {
  /** `bytes` are valid during the call only. Returns false when no more are wanted. */
  write(bytes: Uint8Array): boolean;
  /** The stream is complete. Not called once `write` has returned false. */
  end?(): void;
  close?(): void;
}

/** A last stage, which gives a sink as many bytes as the fuel pays for. */
export class SinkStage implements Stage {
  constructor(
    private readonly sink: Sink,
    private readonly cost: number = COST.read,
  ) {}

  step(input: Pipe, _: Pipe, fuel: Fuel): Need {
    if (input.bytes) {
      const bytes = input.take(wholeCharacters(input.bytes, Math.ceil(fuel.left / this.cost))) as Uint8Array;
      fuel.left -= bytes.length * this.cost;
      if (!this.sink.write(bytes)) return "done";
      if (input.bytes) return "fuel";
    }
    if (!input.isEnded) return "input";
    this.sink.end?.();
    return "done";
  }

  close(): void {
    this.sink.close?.();
  }
}

/** `count`, or a little more where that would stop inside a character of UTF-8. A reader takes whole characters. */
export function wholeCharacters(bytes: Uint8Array, count: number): number {
  for (const most = count + 3; count < most && bytes[count] >> 6 === 0b10;) count++;
  return count;
}
