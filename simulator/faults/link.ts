import type { Closable, Ports, Socket, SocketOptions } from "../../modules/base/ports";

const TICK_MS = 20;
/** The socket port cannot hold a sender back, so what is sent too fast waits here. */
const MAX_BACKLOG_BYTES = 64 << 20;

export function faultyLink(ports: Ports, bytesPerSecond = Infinity, dropAfter = Infinity): Ports["connect"] {
  return (options) => new FaultySocket(ports, options, bytesPerSecond, dropAfter);
}

class FaultySocket implements Socket {
  private readonly socket: Socket;
  /** Outside the script heap, so that a slow link does not change what a call has room for. */
  private backlog = new Uint8Array(new SharedArrayBuffer(0));
  private start = 0;
  private end = 0;
  /** What the owner is told when the backlog is empty. */
  private ending?: { error?: unknown };
  private timer?: Closable;
  private paidUntil = 0;
  private closed = false;

  constructor(
    private readonly ports: Ports,
    private readonly owner: SocketOptions,
    private readonly bytesPerSecond: number,
    private bytesLeft: number,
  ) {
    this.socket = ports.connect({
      ...owner,
      onReadable: (count) => this.receive(count),
      onError: (error) => this.finish(error),
    });
  }

  read(into: Uint8Array): void {
    into.set(this.backlog.subarray(this.start, (this.start += into.length)));
  }

  write(bytes: Uint8Array): void {
    if (!this.ending) this.socket.write(bytes);
  }

  close(): void {
    this.closed = true;
    this.timer?.close();
    this.socket.close();
  }

  private receive(count: number): void {
    const held = this.end - this.start;
    const taken = Math.min(count, this.bytesLeft, MAX_BACKLOG_BYTES - held);
    if (this.end + taken > this.backlog.length) {
      const larger = new Uint8Array(new SharedArrayBuffer(2 * (held + taken)));
      larger.set(this.backlog.subarray(this.start, this.end));
      [this.backlog, this.start, this.end] = [larger, 0, held];
    }
    this.socket.read(this.backlog.subarray(this.end, (this.end += taken)));
    this.bytesLeft -= taken;
    if (taken < count) this.finish(new Error("the simulated link dropped"));
    else this.wake();
  }

  private finish(error?: unknown): void {
    this.ending = { error };
    this.socket.close();
    this.wake();
  }

  private wake(): void {
    if (this.timer) return;
    // An idle link saves nothing up.
    this.paidUntil = this.ports.ticks();
    this.deliverSoon();
  }

  private deliverSoon(): void {
    this.timer = this.ports.startTimer(TICK_MS, () => this.deliver());
  }

  private deliver(): void {
    const elapsedMs = Math.max(1, this.ports.ticks() - this.paidUntil);
    const count = Math.min(this.end - this.start, Math.floor((elapsedMs * this.bytesPerSecond) / 1000));
    this.paidUntil += (count * 1000) / this.bytesPerSecond;
    this.timer = undefined;
    if (count > 0) this.owner.onReadable(count);
    if (this.closed) return;
    if (this.start < this.end) this.deliverSoon();
    else if (this.ending) this.owner.onError(this.ending.error);
  }
}
