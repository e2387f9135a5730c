import { asFailure } from "../capability/failure";
import type { Closable, Ports, Socket } from "../ports";
import { type Address, formatAddress } from "../url/address";

export interface ConnectionListener {
  onReadable(count: number): void;
  onWritable(): void;
  /** The connection is over, or one of the callbacks above threw `error`. */
  onError(error?: unknown): void;
}

/** A socket that can pass from one exchange to the next, and whose callbacks never throw. */
export class Connection implements Closable {
  listener?: ConnectionListener;
  /** How many bytes `write` takes now. */
  writable = 0;
  established = false;
  /** It has served an exchange before, so the server may have closed it meanwhile. */
  reused = false;
  private socket?: Socket;
  /** Why it ended, in case that was before it had a listener. */
  private ended?: { error: unknown };

  /** Only the gate makes one. */
  constructor(
    ports: Ports,
    readonly origin: string,
    readonly address: Address,
    port: number,
    tlsHost?: string,
  ) {
    this.socket = ports.connect({
      address: formatAddress(address),
      port,
      tlsHost,
      onReadable: (count) => {
        try {
          (this.listener as ConnectionListener).onReadable(count);
        } catch (error) {
          this.end(asFailure(error));
        }
      },
      onWritable: (count) => {
        this.established = true;
        this.writable = count;
        this.offerWrite();
      },
      onError: (error) => this.end(error),
    });
  }

  /** Hands the connection to `listener`, and tells it what has happened so far. */
  listen(listener: ConnectionListener): void {
    this.listener = listener;
    if (this.ended) listener.onError(this.ended.error);
    else if (this.established) this.offerWrite();
  }

  get isOpen(): boolean {
    return !!this.socket;
  }

  read(into: Uint8Array): void {
    this.socket?.read(into);
  }

  write(bytes: Uint8Array): void {
    this.writable -= bytes.length;
    this.socket?.write(bytes);
  }

  close(): void {
    this.socket?.close();
    this.socket = this.listener = undefined;
  }

  private offerWrite(): void {
    try {
      this.listener?.onWritable();
    } catch (error) {
      this.end(error);
    }
  }

  private end(error: unknown): void {
    const { listener } = this;
    this.ended = { error };
    this.close();
    listener?.onError(error);
  }
}
