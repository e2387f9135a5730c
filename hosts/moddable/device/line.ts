import type { Ports } from "porthole/base/ports";
import { Scan } from "porthole/base/text/scan";
import { encodeUtf8 } from "porthole/base/text/utf8";
import { FrameReader, type SerialInput } from "porthole/device/improv-frames";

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
/** Half a second with no input ends a frame that was cut off. Improv's clients try again after a whole one. */
const PAUSE_POLLS = 50;
/** A poll finds about a hundred bytes of a program's line. Once this many have come singly, a person is typing it. */
const TYPED_AFTER_KEYS = 3;
const BACKSPACE = 0x08;
const DELETE = 0x7f;

/**
 * Moves the console's text and Improv's frames over a wire. Input stays in the wire's own buffer until the budget has
 * room for it.
 */
export class Line {
  private readonly frames = new FrameReader();
  private readonly buffer = new Uint8Array(READ_BYTES);
  /** What has been read and not yet passed on. */
  private input?: Uint8Array;
  private lineBytes = 0;
  /** How many bytes of this line have come singly. */
  private keys = 0;
  private isKey = false;
  /** Nothing has been written since input last had to wait. */
  private quiet = false;
  /** Since a byte last moved. */
  private idlePolls = 0;
  private output?: { bytes: Uint8Array; stalledMs: number; done(): void; fail(error: Error): void };

  constructor(
    private readonly wire: Wire,
    private readonly startTimer: Ports["startTimer"],
    private readonly hasRoom: (lineBytes: number, quiet: boolean) => boolean,
    private readonly device: SerialInput,
  ) {
    this.pollIn(POLL_MS);
  }

  /** One text or frame at a time. Rejects if the wire stops taking it. */
  write(content: string | Uint8Array): Promise<void> {
    this.quiet = false;
    return new Promise((done, fail) => {
      this.output = { bytes: typeof content === "string" ? encodeUtf8(content) : content, stalledMs: 0, done, fail };
      this.send();
    });
  }

  /** Most terminals send DEL for the backspace key. A program may send it inside a JSON string, where it has to stay. */
  private edited(text: Uint8Array): Uint8Array {
    const isTyped = this.isKey || this.keys >= TYPED_AFTER_KEYS;
    return isTyped ? text.map((byte) => (byte === DELETE ? BACKSPACE : byte)) : text;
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

  /** Passes on input up to the end of one line or frame. False if it has to wait for room. */
  private deliver(): boolean {
    if (!this.input) {
      const count = this.wire.read(this.buffer);
      if (count === 0) {
        if (this.idlePolls === PAUSE_POLLS) this.frames.onPause();
        return true;
      }
      this.input = this.buffer.subarray(0, count);
      this.isKey = count === 1;
      if (this.isKey) this.keys++;
    }
    this.idlePolls = 0;
    const { input } = this;
    const { length } = input;
    const end = Scan.lineEnd(input, 0) + 1;
    const stop = end || length;
    if (!this.hasRoom(this.lineBytes + stop, this.quiet)) {
      this.quiet = true;
      return false;
    }
    let count = 0;
    for (let piece; count < stop && !piece?.frame; count += piece.count) {
      piece = this.frames.read(count || end ? input.subarray(count, stop) : input);
      if (piece.text) this.device.receive(this.edited(piece.text));
      if (piece.frame) this.device.receiveFrame(piece.frame, this);
    }
    this.input = count < length ? input.subarray(count) : undefined;
    this.lineBytes += count;
    if (count === end) this.lineBytes = this.keys = 0;
    return true;
  }
}
