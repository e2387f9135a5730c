// Not the SDK's inflate, which needs 44 KB in one block, reads past a stream's end, and can give out freed memory.
import { noMemory } from "porthole/base/memory/budget";
import { badGzip } from "porthole/net/http/response-head";

const STEP_BYTES = 512;
/** The native stages in which nothing more happens. */
const [DONE, CORRUPT, NO_MEMORY] = [100, 101, 102];

/** Decodes one raw deflate stream, a step at a time. */
export class DeflateReader extends Native("xs_porthole_inflate_destructor") {
  /** What the last step gave. It is valid until the next. */
  decoded: Uint8Array | undefined = undefined;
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

  /** Goes on until it has STEP_BYTES, or `input` or the stream ends. Gives the count of bytes that it read. */
  decode(input: Uint8Array): number {
    const { state, output } = this;
    native("xs_porthole_inflate_decode").call(this, input, STEP_BYTES, state.buffer);
    const count: number = native("xs_porthole_inflate_take").call(this, output);
    const stage = state[2];
    // What came before a fault is given first, so that a page before it does not depend on how the reads were split.
    if (stage === CORRUPT && !count) throw badGzip("is corrupt");
    if (stage === NO_MEMORY && !count) throw noMemory("gzip");
    this.decoded = count === STEP_BYTES ? output : count ? output.subarray(0, count) : undefined;
    this.isDone = stage === DONE;
    this.size += count;
    this.crc = state[3];
    this.adler = state[4];
    return state[0];
  }

  close(): void {
    native("xs_porthole_inflate_close").call(this);
  }
}
