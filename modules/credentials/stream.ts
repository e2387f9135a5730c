import { Failure } from "../capability/failure";
import type { Lease } from "../memory/budget";
import type { Sink } from "../ports";
import { takeBytes } from "./space";
import { cover, type Spelling, suspectsIn } from "./spelling";

declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

const PIECE_BYTES = 1024;
/** The most of the window that is in the script heap, as bytes or as text. */
const HEAP_BYTES = 1536;
/** No anchor is longer. */
const OVERLAP_BYTES = 16;
const LINE_FEED = 0x0a;

/**
 * Passes a stream on, masked. The last `reach` bytes wait for what follows them, so a split read hides no secret.
 * Only `write` and `end` call the next sink, which keeps this to one frame of a chip's small stack.
 */
export class MaskedStream implements Sink {
  hasMasked = false;
  private readonly window: Uint8Array;
  private readonly decoder = new TextDecoder();
  private size = 0;
  /** The bytes at the start of the window that have been passed on. */
  private released = 0;
  /** Where in the window the last secret ends. */
  private covered = 0;

  constructor(
    private readonly spellings: readonly Spelling[],
    private readonly reach: number,
    private readonly next: Sink,
    private readonly verbatim: boolean,
    private readonly lease?: Lease,
  ) {
    this.window = takeBytes(reach + PIECE_BYTES, HEAP_BYTES, lease);
  }

  get mostBytes(): number | undefined {
    return this.next.mostBytes && this.next.mostBytes + this.reach;
  }

  write(bytes: Uint8Array): boolean {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      this.advance(bytes.subarray(at, at + PIECE_BYTES), this.reach);
      if (this.released && !this.next.write(this.window.subarray(0, this.released))) return false;
    }
    return true;
  }

  end(): void {
    this.advance(this.window.subarray(0, 0), 0);
    if (!this.released || this.next.write(this.window.subarray(0, this.released))) this.next.end?.();
    this.lease?.free(this.window);
  }

  close(): void {
    this.lease?.free(this.window);
    this.next.close?.();
  }

  private suspects(bytes: Uint8Array): Spelling[] {
    const found = suspectsIn(this.decoder.decode(bytes.subarray(0, HEAP_BYTES)), this.spellings);
    for (let end = HEAP_BYTES; end < bytes.length; end += PIECE_BYTES) {
      const text = this.decoder.decode(bytes.subarray(end - OVERLAP_BYTES, end + PIECE_BYTES));
      for (const spelling of suspectsIn(text, this.spellings)) if (!found.includes(spelling)) found.push(spelling);
    }
    return found;
  }

  /** Drops what was passed on, adds `piece`, and masks all but the last `held` bytes. */
  private advance(piece: Uint8Array, held: number): void {
    this.window.copyWithin(0, this.released, this.size).set(piece, this.size - this.released);
    this.size += piece.length - this.released;
    this.covered = Math.max(0, this.covered - this.released);
    // No secret holds a line feed, so a whole line, such as a server-sent event, need not wait.
    this.released = Math.max(this.size - held, this.window.subarray(0, this.size).lastIndexOf(LINE_FEED) + 1);
    if (!this.released) return;
    const bytes = this.window.subarray(0, this.size);
    const suspects = this.suspects(bytes);
    if (suspects.length || this.covered) this.covered = cover(bytes, this.released, suspects, this.covered);
    this.hasMasked ||= this.covered > 0;
    if (this.covered && this.verbatim) {
      throw new Failure("DownloadFailed", "The file holds one of the owner's secrets.", "Read it with http_request.");
    }
  }
}
