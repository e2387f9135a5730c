import type { Ports } from "porthole/base/ports";
import { Scan } from "porthole/base/text/scan";
import { encodeUtf8 } from "porthole/base/text/utf8";

/** A serial port, or what stands in for one. Neither call waits; each returns the count of bytes that it moved. */
export interface Wire {
  read(into: Uint8Array): number;
  write(bytes: Uint8Array): number;
}

/** At 115,200 baud a UART empties its 128-byte FIFO in 11 ms. */
const POLL_MS = 10;
/** Long enough for a result that is on its way to show, which is what frees memory. */
const CROWDED_POLL_MS = 200;
/** A line that nobody uses is polled seldom. What arrives meanwhile is a third of the UART's buffer at most. */
const IDLE_AFTER_POLLS = 500;
const IDLE_POLL_MS = 200;
const READ_BYTES = 256;
/** A USB port takes nothing while no program on the other side reads. */
const STALL_MS = 5000;

/** Moves the console's text over a wire. Input stays in the wire's own buffer until the budget has room for it. */
export class Line {
  private readonly buffer = new Uint8Array(READ_BYTES);
  private input = this.buffer.subarray(0, 0);
  private lineBytes = 0;
  /** Nothing has been written since input last had to wait. */
  private quiet = false;
  /** Since a byte last moved. */
  private idlePolls = 0;
  private output?: { bytes: Uint8Array; stalledMs: number; done(): void; fail(error: Error): void };

  constructor(
    private readonly wire: Wire,
    private readonly startTimer: Ports["startTimer"],
    private readonly hasRoom: (lineBytes: number, quiet: boolean) => boolean,
    private readonly receive: (bytes: Uint8Array) => void,
  ) {
    this.pollIn(POLL_MS);
  }

  /** One text at a time. Rejects if the wire stops taking it. */
  write(text: string): Promise<void> {
    this.quiet = false;
    return new Promise((done, fail) => {
      this.output = { bytes: encodeUtf8(text), stalledMs: 0, done, fail };
      this.send();
    });
  }

  private pollIn(delayMs: number): void {
    this.startTimer(delayMs, () => {
      let next = POLL_MS;
      try {
        if (this.output) this.send();
        else if (!this.deliver()) next = CROWDED_POLL_MS;
        else if (this.idlePolls < IDLE_AFTER_POLLS) this.idlePolls++;
        else next = IDLE_POLL_MS;
      } finally {
        this.pollIn(next);
      }
    });
  }

  private send(): void {
    const { output } = this;
    if (!output) return;
    this.idlePolls = 0;
    const count = this.wire.write(output.bytes);
    output.bytes = output.bytes.subarray(count);
    output.stalledMs = count > 0 ? 0 : output.stalledMs + POLL_MS;
    if (output.bytes.length > 0 && output.stalledMs < STALL_MS) return;
    this.output = undefined;
    if (output.bytes.length > 0) output.fail(new Error("Nothing reads the console."));
    else output.done();
  }

  /** Passes on input up to the end of one line. False if it has to wait for room. */
  private deliver(): boolean {
    if (this.input.length === 0) {
      const count = this.wire.read(this.buffer);
      if (count === 0) return true;
      this.input = this.buffer.subarray(0, count);
    }
    this.idlePolls = 0;
    const end = Scan.lineEnd(this.input, 0) + 1;
    const piece = this.input.subarray(0, end || this.input.length);
    const lineBytes = this.lineBytes + piece.length;
    if (!this.hasRoom(lineBytes, this.quiet)) {
      this.quiet = true;
      return false;
    }
    this.lineBytes = end ? 0 : lineBytes;
    this.input = this.input.subarray(piece.length);
    this.receive(piece);
    return true;
  }
}
