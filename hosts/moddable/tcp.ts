import TCP from "embedded:io/socket/tcp";
import type { Closable, Socket, SocketOptions } from "porthole/ports";
import { requireNetwork } from "./network";
import { contain, startTimer } from "./time";

/** After a failed write, the time left for a reply that has already arrived to be delivered. */
const WRITE_FAULT_GRACE_MS = 50;

export function connectTcp(options: SocketOptions): Socket {
  return new TcpSocket(options);
}

/** The SDK's socket, held to the port's contract. The SDK never says why a connection ended. */
class TcpSocket implements Socket {
  private owner: SocketOptions | undefined;
  private tcp: TCP | undefined;
  private pendingEnd: Closable | undefined;

  constructor(owner: SocketOptions) {
    this.owner = owner;
    try {
      requireNetwork();
      this.tcp = new TCP({
        address: owner.address,
        port: owner.port,
        onReadable: (count) => this.deliver("onReadable", count),
        onWritable: (count) => this.deliver("onWritable", count),
        onError: () => {
          // At once: lwIP no longer tells the SDK when it frees a connection that the peer has closed.
          this.release();
          this.end();
        },
      });
    } catch (error) {
      this.endLater(0, error);
    }
  }

  read(into: Uint8Array): void {
    if (into.length > 0) this.tcp?.read(into);
  }

  write(bytes: Uint8Array): void {
    if (!this.tcp || this.pendingEnd || bytes.length === 0) return;
    // A write to a broken connection throws or returns nothing, and on Linux no callback ever follows it.
    try {
      const room: unknown = this.tcp.write(bytes);
      if (room !== undefined) return;
      // The desktop socket has traced "write failed" and left the line open.
      trace("\n");
      this.endLater(WRITE_FAULT_GRACE_MS);
    } catch (error) {
      this.endLater(WRITE_FAULT_GRACE_MS, error);
    }
  }

  close(): void {
    this.owner = undefined;
    this.pendingEnd?.close();
    // Not from inside a callback: Linux would still make the next one, after its function may have been collected.
    if (this.tcp) startTimer(0, () => this.release());
  }

  private deliver(event: "onReadable" | "onWritable", count: number): void {
    try {
      if (count > 0) this.owner?.[event](count);
    } catch (error) {
      this.end(error);
    }
  }

  private endLater(delayMs: number, error?: unknown): void {
    this.pendingEnd = startTimer(delayMs, () => this.end(error));
  }

  private end(error?: unknown): void {
    const owner = this.owner;
    contain(() => this.close());
    contain(() => owner?.onError(error));
  }

  private release(): void {
    this.tcp?.close();
    this.tcp = undefined;
  }
}
