// The SDK's inflate, made safe for a stranger's bytes. It knows nothing of gzip, and checks no sum.
import Inflate from "inflate";
import { badGzip } from "porthole/http/response-head";
import { noMemory } from "porthole/memory/budget";

const WINDOW_BYTES = 32768;
const STEP_BYTES = 512;
/** Two bits stand for 258 bytes at the most. */
const MAX_EXPANSION = 1032;

function openInflate(): Inflate {
  try {
    return new Inflate({ windowBits: -15 });
  } catch {
    // The budget has room for it, but the system has none in one piece.
    throw noMemory("gzip");
  }
}

/** Decodes one raw deflate stream, a step at a time. */
export class DeflateReader {
  isDone = false;
  private readonly output = new Uint8Array(STEP_BYTES);
  private readonly inflate = openInflate();
  private input: Uint8Array = this.output.subarray(0, 0);
  private produced?: Uint8Array;
  private allowance = 0;

  constructor() {
    // Only noted: the SDK goes on using its memory after these return, so nothing in them may close it.
    this.inflate.onData = (bytes: unknown) => void (this.produced = bytes as Uint8Array);
    this.inflate.onEnd = () => void (this.isDone = true);
    this.clearWindow();
  }

  /** `next` must have given undefined since the last time. */
  feed(bytes: Uint8Array): void {
    this.input = bytes;
    this.allowance += bytes.length * MAX_EXPANSION;
  }

  /** The next decoded bytes, valid until the next call. Undefined when the input is used up. */
  next(): Uint8Array | undefined {
    this.produced = undefined;
    if (!this.isDone) this.step();
    else if (this.input.length) throw badGzip("goes on after its end");
    return this.produced ?? (this.input.length ? this.output.subarray(0, 0) : undefined);
  }

  close(): void {
    this.inflate.close();
  }

  private step(): void {
    const { inflate, input } = this;
    try {
      inflate.push(input, false, this.output);
    } catch {
      throw badGzip("is corrupt");
    }
    this.input = input.subarray(input.length - inflate.strm.avail_in);
    // Given an empty code table, the SDK makes zeros without end from no input.
    this.allowance -= this.produced?.length ?? 0;
    if (this.allowance < 0) throw badGzip("is corrupt");
  }

  /**
   * The SDK leaves its window as the system gave it, and lets a stream copy from before its own start: that would
   * return freed memory, secrets included. So the stream is made to begin with a stored block of zeros.
   */
  private clearWindow(): void {
    const blank = new Uint8Array(STEP_BYTES);
    const header = Uint8Array.of(0, 0, WINDOW_BYTES >> 8, 0xff, ~(WINDOW_BYTES >> 8));
    for (let block = 0; block <= WINDOW_BYTES / STEP_BYTES; block++) {
      this.feed(block ? blank : header);
      while (this.next());
    }
    this.allowance = 0;
  }
}
