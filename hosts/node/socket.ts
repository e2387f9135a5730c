import { connect, type Socket as NetSocket } from "node:net";
import type { Socket, SocketOptions } from "../../modules/base/ports";

const READ_BYTES = 256 * 1024;
const WRITE_BYTES = 64 * 1024;

const NOTHING = new Uint8Array(0);

/** A Node stream in the pull shape of the port. Whoever makes the stream reports its events here. */
export class StreamSocket implements Socket {
  private stream?: NetSocket;
  private ready: Uint8Array = NOTHING;
  private unsent = 0;
  private isPaused = false;
  private ending?: { error: unknown };

  constructor(
    private owner: SocketOptions | undefined,
    private readonly destroy: () => void,
  ) {}

  /** The connection is up, and may be written to. */
  open(stream: NetSocket): void {
    this.stream = stream;
    this.owner?.onWritable(WRITE_BYTES);
  }

  /** Pauses the stream for as long as the owner leaves any of `bytes` unread. */
  offer(bytes: Uint8Array): void {
    this.ready = bytes;
    this.owner?.onReadable(bytes.length);
    this.isPaused = this.ready.length > 0;
    if (this.isPaused) this.stream?.pause();
  }

  /** The owner hears of it once it has read what it was offered. */
  end(error?: unknown): void {
    const { owner } = this;
    this.ending ??= { error };
    if (this.isPaused) return;
    this.close();
    owner?.onError(this.ending.error);
  }

  read(into: Uint8Array): void {
    into.set(this.ready.subarray(0, into.length));
    this.ready = this.ready.subarray(into.length);
    if (!this.isPaused || this.ready.length > 0 || into.length === 0) return;
    setImmediate(() => {
      this.isPaused = false;
      if (this.ending) this.end();
      else this.stream?.resume();
    });
  }

  write(bytes: Uint8Array): void {
    this.unsent++;
    this.stream?.write(Buffer.from(bytes), (error) => {
      if (--this.unsent === 0 && !error) this.owner?.onWritable(WRITE_BYTES);
    });
  }

  close(): void {
    this.owner = undefined;
    this.destroy();
  }
}

export function networkError(error: NodeJS.ErrnoException): Error {
  return new Error(error.code ?? error.message);
}

export function connectTcp(options: SocketOptions): Socket {
  const socket = new StreamSocket(options, () => tcp.destroy());
  // One buffer for every read keeps a long transfer from making garbage.
  const onread = {
    buffer: Buffer.allocUnsafeSlow(READ_BYTES),
    callback(count: number, buffer: Uint8Array): boolean {
      socket.offer(buffer.subarray(0, count));
      return true;
    },
  };
  const tcp: NetSocket = connect({ host: options.address, port: options.port, noDelay: true, onread })
    .on("connect", () => socket.open(tcp))
    .on("end", () => socket.end())
    .on("error", (error) => socket.end(networkError(error)));
  return socket;
}
