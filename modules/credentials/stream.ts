import { Failure } from "../base/failure";
import type { Lease } from "../base/memory/budget";
import type { Sink } from "../base/ports";
import { Scan } from "../base/text/scan";
import { takeBytes } from "./space";
import { cover, type Spelling } from "./spelling";

const PIECE_BYTES = 1024;
/** The most of the window that is in the script heap. */
const HEAP_BYTES = 1536;

/**
 * Passes a stream on, masked. The last `reach` bytes wait for what follows them, so a split read hides no secret.
 * Only `write` and `end` call the next sink, which keeps this to one frame of a chip's small stack.
 */
export class MaskedStream implements Sink {
  hasMasked = false;
  private readonly window: Uint8Array;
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

  /** Drops what was passed on, adds `piece`, and masks all but the last `held` bytes. */
  private advance(piece: Uint8Array, held: number): void {
    this.window.copyWithin(0, this.released, this.size).set(piece, this.size - this.released);
    this.size += piece.length - this.released;
    this.covered = Math.max(0, this.covered - this.released);
    const bytes = this.window.subarray(0, this.size);
    this.released = Math.max(0, this.size - held);
    // No secret holds a line feed, so a whole line, such as a server-sent event, need not wait.
    for (let at; (at = Scan.find(bytes, "\n", this.released)) >= 0;) this.released = at + 1;
    if (!this.released) return;
    const suspects: Spelling[] = [];
    for (const spelling of this.spellings) if (Scan.find(bytes, spelling.anchor, 0) >= 0) suspects.push(spelling);
    if (suspects.length || this.covered) this.covered = cover(bytes, this.released, suspects, this.covered);
    this.hasMasked ||= this.covered > 0;
    if (this.covered && this.verbatim) {
      throw new Failure("DownloadFailed", "The file holds one of the owner's secrets.", "Read it with http_request.");
    }
  }
}
