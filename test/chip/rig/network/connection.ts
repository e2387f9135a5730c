import { Duplex } from "node:stream";
import type { Clock } from "../clock";
import { FLAG, type Segment } from "./packets";

const MAX_SEGMENT_BYTES = 1436;
const WINDOW_BYTES = 65_535;
/** Only a chip that is out of heap drops a packet, so this can be slow and plain: all that is unanswered goes again. */
const RESEND_MS = 3000;
const NO_DATA = Buffer.alloc(0);

/** The server's end of a TCP connection, as a stream that Node's HTTP and TLS servers take for a socket. */
export class Connection extends Duplex {
  /** Our sequence numbers count from 0, which the SYN takes. */
  private acknowledged = 1;
  private sent = 1;
  private expected: number;
  private window = 0;
  /** From `acknowledged` on. */
  private unacknowledged = NO_DATA;
  private isEstablished = false;
  private chipHasEnded = false;
  private finAt?: number;
  private isOver = false;
  private cancelResend?: () => void;

  constructor(
    syn: Segment,
    private readonly clock: Clock,
    private readonly transmit: (segment: Segment) => void,
    private readonly onOver: () => void,
  ) {
    super({ allowHalfOpen: false });
    this.expected = syn.sequence + 1;
    this.emitSegment(FLAG.syn, 0);
  }

  /** Sends a reset, behind what is already on its way. */
  resetAndDestroy() {
    this.emitSegment(FLAG.reset, this.sent);
    this.vanish();
  }

  /** Ends it without a packet. */
  vanish() {
    this.isOver = true;
    this.cancelResend?.();
    this.onOver();
    this.destroy();
  }

  receive({ sequence, acknowledged, flags, window, data }: Segment) {
    if (flags & FLAG.reset) return this.vanish();
    if (flags & FLAG.syn) return this.emitSegment(FLAG.syn, 0);
    this.isEstablished = true;
    this.window = window;
    if (acknowledged > this.acknowledged) {
      this.unacknowledged = this.unacknowledged.subarray(acknowledged - this.acknowledged);
      this.acknowledged = acknowledged;
      this.sent = Math.max(this.sent, acknowledged);
      this.cancelResend = void this.cancelResend?.();
    }
    this.sendMore();
    if (data.length > 0 && this.destroyed) return this.resetAndDestroy();
    if (data.length > 0 || flags & FLAG.fin) {
      if (sequence === this.expected >>> 0) this.accept(data, Boolean(flags & FLAG.fin));
      this.emitSegment(0, this.sent);
    }
    if (this.chipHasEnded && this.acknowledged > (this.finAt ?? Infinity)) this.onOver();
  }

  override _read() {}

  override _write(bytes: Buffer, _encoding, done) {
    this.unacknowledged = Buffer.concat([this.unacknowledged, bytes]);
    this.sendMore();
    done();
  }

  override _final(done) {
    this.finAt ??= this.acknowledged + this.unacknowledged.length;
    this.sendMore();
    done();
  }

  /** As with a real socket, what was written still goes out. */
  override _destroy(error, done) {
    this._final(() => done(error));
  }

  private accept(data: Uint8Array, isLast: boolean) {
    this.expected += data.length + Number(isLast);
    this.chipHasEnded = isLast;
    if (data.length > 0) this.push(data);
    if (isLast) this.push(null);
  }

  private sendMore() {
    if (!this.isEstablished || this.isOver) return;
    while (true) {
      const inFlight = this.sent - this.acknowledged;
      const data = this.unacknowledged.subarray(inFlight, Math.min(inFlight + MAX_SEGMENT_BYTES, this.window));
      if (data.length === 0) break;
      this.emitSegment(FLAG.push, this.sent, data);
      this.sent += data.length;
    }
    if (this.sent === this.finAt) this.emitSegment(FLAG.fin, this.sent++);
    if (this.sent > this.acknowledged || this.unacknowledged.length > 0)
      this.cancelResend ??= this.clock.after(RESEND_MS, () => this.resend());
  }

  private resend() {
    this.cancelResend = undefined;
    this.sent = this.acknowledged;
    // One byte asks a shut window whether it has opened.
    this.window ||= 1;
    this.sendMore();
  }

  private emitSegment(flags: number, sequence: number, data: Uint8Array = NO_DATA) {
    const maxSegmentBytes = flags & FLAG.syn ? MAX_SEGMENT_BYTES : undefined;
    const acknowledged = this.expected;
    this.transmit({ sequence, acknowledged, flags: flags | FLAG.ack, window: WINDOW_BYTES, data, maxSegmentBytes });
  }
}
