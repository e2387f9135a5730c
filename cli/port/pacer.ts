import { setTimeout as sleep } from "node:timers/promises";
import type { Wire } from "./wire";

/** The firmware reads this much at a time. A USB port would take a line faster, and lose what does not fit. */
const PIECE_BYTES = 256;

/** Writes lines in order, no faster than the wire's rate. */
export class Pacer {
  private readonly pieces: Buffer[] = [];
  private writing?: Promise<void>;

  constructor(
    private readonly wire: Wire,
    private readonly onError: () => void,
  ) {}

  get isWriting(): boolean {
    return !!this.writing;
  }

  write(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) this.pieces.push(bytes.subarray(at, at + PIECE_BYTES));
    this.writing ??= this.drain();
  }

  /** Forgets what has not been written. */
  clear(): void {
    this.pieces.length = 0;
  }

  async written(): Promise<void> {
    await this.writing;
  }

  private async drain(): Promise<void> {
    for (let piece; (piece = this.pieces.shift());) {
      await this.wire.write(piece).catch(this.onError);
      const pauseMs = (1000 * piece.length) / this.wire.bytesPerSecond;
      if (pauseMs) await sleep(Math.ceil(pauseMs));
    }
    this.writing = undefined;
  }
}
