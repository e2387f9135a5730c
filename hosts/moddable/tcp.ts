import type { Closable, Socket, SocketOptions } from "porthole/base/ports";
import { requireNetwork } from "./network";
import { BLOCK_BYTES, NativeSocket } from "./socket";
import { contain, startTimer } from "./time";

/** A chip's TCP window. After this many, other work gets its turn. */
const MAX_BLOCKS_A_TURN = 4;

export function connectTcp(options: SocketOptions): Socket {
  return new TcpSocket(options);
}

/** The native socket, held to the port's contract. */
class TcpSocket implements Socket {
  private socket: NativeSocket | undefined;
  private failedStart: Closable | undefined;
  private isConnected = false;
  private unread = 0;
  /** `onReady` is at work, and will set the watch when it ends. */
  private isReporting = false;
  /** The owner is due an `onWritable`. */
  private owesRoom = true;
  /** Kept until all that arrived has been read: a server may answer, and close, before the request is whole. */
  private sendError: unknown;

  constructor(private readonly owner: SocketOptions) {
    try {
      requireNetwork();
      this.socket = new NativeSocket(owner.address, owner.port, () => this.onReady());
      this.watch();
    } catch (error) {
      this.failedStart = startTimer(0, () => owner.onError(error));
    }
  }

  read(into: Uint8Array): void {
    this.socket?.read(into);
    this.unread -= into.length;
    if (this.unread === 0 && !this.isReporting) this.watch();
  }

  write(bytes: Uint8Array): void {
    if (this.sendError || bytes.length === 0) return;
    this.socket?.write(bytes);
    this.owesRoom = true;
    this.send();
    this.watch();
  }

  close(): void {
    this.failedStart?.close();
    this.socket?.close();
    this.socket = undefined;
  }

  private watch(): void {
    this.socket?.watch(this.isConnected && this.unread === 0, this.owesRoom && !this.sendError);
  }

  private onReady(): void {
    try {
      if (!this.isConnected) this.socket?.confirm();
      this.isConnected = true;
      for (let blocks = 0; blocks < MAX_BLOCKS_A_TURN && this.owesRoom && this.send(); blocks++) {
        this.owesRoom = false;
        this.owner.onWritable(BLOCK_BYTES);
      }
      this.isReporting = true;
      for (let blocks = 0; blocks < MAX_BLOCKS_A_TURN && this.unread === 0; blocks++) {
        const count = this.socket?.receive();
        if (count === undefined) break;
        if (count === 0) return this.end(this.sendError);
        this.unread = count;
        this.owner.onReadable(count);
      }
      this.isReporting = false;
      this.watch();
    } catch (error) {
      this.end(error);
    }
  }

  /** True when there is room for a whole block. */
  private send(): boolean {
    try {
      return !this.sendError && Boolean(this.socket?.send());
    } catch (error) {
      this.sendError = error;
      return false;
    }
  }

  private end(error: unknown): void {
    if (!this.socket) return;
    this.close();
    contain(() => this.owner.onError(error));
  }
}
