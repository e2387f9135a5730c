// Not the SDK's inflate, which needs 44 KB in one block, reads past a stream's end, and can give out freed memory.
import { noMemory } from "porthole/base/memory/budget";
import { badGzip } from "porthole/net/http/response-head";

export const WINDOW_BYTES = 32768;
export const STEP_BYTES = 512;
/** The native stages in which nothing more happens. */
const [DONE, CORRUPT, NO_MEMORY] = [100, 101, 102];

/** Decodes one raw deflate stream into its window, where the bytes are pending until they are taken. */
export class DeflateReader extends Native("xs_porthole_inflate_destructor") {
  pending = 0;
  isDone = false;
  /** Of all the decoded bytes: their count, and their sums. */
  size = 0;
  crc = 0;
  adler = 0;
  private readonly output = new Uint8Array(STEP_BYTES);
  private readonly state = new Int32Array(5);

  constructor() {
    super();
    if (!native("xs_porthole_inflate_open").call(this)) throw noMemory("gzip");
  }

  /** Goes on until `mostPending` bytes are, or `input` or the stream ends. Gives the count of bytes that it read. */
  decode(input: Uint8Array, mostPending: number): number {
    const { state, pending } = this;
    native("xs_porthole_inflate_decode").call(this, input, mostPending, state.buffer);
    this.pending = state[1];
    const stage = state[2];
    // What came before a fault is given first, so that a page before it does not depend on how the reads were split.
    if (stage === CORRUPT && this.pending === pending) throw badGzip("is corrupt");
    if (stage === NO_MEMORY && this.pending === pending) throw noMemory("gzip");
    this.isDone = stage === DONE;
    this.size += this.pending - pending;
    this.crc = state[3];
    this.adler = state[4];
    return state[0];
  }

  /** The oldest pending bytes, valid until the next call. */
  take(): Uint8Array {
    const count: number = native("xs_porthole_inflate_take").call(this, this.output);
    this.pending -= count;
    return count === STEP_BYTES ? this.output : this.output.subarray(0, count);
  }

  /** Frees what holds no pending bytes, and gives how much of the window is left. Nothing can be decoded afterwards. */
  shrink(): number {
    return native("xs_porthole_inflate_shrink").call(this);
  }

  close(): void {
    native("xs_porthole_inflate_close").call(this);
  }
}
