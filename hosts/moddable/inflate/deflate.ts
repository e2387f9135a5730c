// Not the SDK's inflate, which needs 44 KB in one block, reads past a stream's end, and can give out freed memory.
import { badGzip } from "porthole/http/response-head";
import { noMemory } from "porthole/memory/budget";

const STEP_BYTES = 512;
/** The native stages in which nothing more happens. */
const [DONE, CORRUPT, NO_MEMORY] = [100, 101, 102];

/** Decodes one raw deflate stream, a step at a time. */
export class DeflateReader extends Native("xs_porthole_inflate_destructor") {
  /** How many bytes the last step took. */
  read = 0;
  isDone = false;
  /** Of all the decoded bytes: their count modulo 2³², and their sums. */
  size = 0;
  crc = 0;
  adler = 0;
  private readonly output = new Uint8Array(STEP_BYTES);
  private readonly state = new Int32Array(5);

  constructor() {
    super();
    if (!native("xs_porthole_inflate_open").call(this)) throw noMemory("gzip");
  }

  /** The next decoded bytes, valid until the next step. None once `input` is used up, or the stream has ended. */
  step(input: Uint8Array): Uint8Array {
    const { output, state } = this;
    native("xs_porthole_inflate_step").call(this, input, output, state.buffer);
    const written = state[1];
    const stage = state[2];
    // What came before a fault is given first, so that a page before it does not depend on how the reads were split.
    if (stage === CORRUPT && !written) throw badGzip("is corrupt");
    if (stage === NO_MEMORY && !written) throw noMemory("gzip");
    this.read = state[0];
    this.isDone = stage === DONE;
    this.size = (this.size + written) | 0;
    this.crc = state[3];
    this.adler = state[4];
    return written === STEP_BYTES ? output : output.subarray(0, written);
  }

  close(): void {
    native("xs_porthole_inflate_close").call(this);
  }
}
