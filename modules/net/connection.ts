import { asFailure, Failure, messageOf } from "../base/failure";
import { type Lease, noMemory } from "../base/memory/budget";
import type { Closable, Ports, Socket, SocketOptions } from "../base/ports";
import { type Address, formatAddress } from "../base/url/address";
import type { Target } from "../policy/match";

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

  private readonly target: Target;
  /** What the host takes for it, and the lease that is charged for that. An idle connection has none. */
  private bytes = 0;
  private lease?: Lease;

  /** Only a route makes one. After the handshake, the lease needs no more than `laterBytes` set aside. */
  constructor(
    ports: Ports,
    { scheme, name, port }: Target,
    readonly address: Address,
    lease: Lease,
    laterBytes: number,
    dialledPort = port as number,
    trust?: SocketOptions["trust"],
  ) {
    const { handshakeBytes, tlsBytes } = lease.budget.memory;
    const isSecure = scheme === "https";
    this.target = { scheme, name, port };
    this.bytes = isSecure ? handshakeBytes : 0;
    const usedBefore = lease.used;
    if (!this.adopt(lease)) throw noMemory("https");
    const options: SocketOptions = {
      address: formatAddress(address),
      port: dialledPort,
      tlsHost: isSecure ? name : undefined,
      trust,
      onReadable: (count) => {
        try {
          (this.listener as ConnectionListener).onReadable(count);
        } catch (error) {
          this.end(asFailure(error));
        }
      },
      onWritable: (count) => {
        const endsHandshake = isSecure && !this.established;
        if (endsHandshake) {
          this.lease?.refund(this.bytes - tlsBytes);
          this.bytes = tlsBytes;
        }
        this.established = true;
        this.writable = count;
        this.offerWrite();
        // After the request's head has taken what it needs. The exchange's buffers are a part of `laterBytes`.
        if (endsHandshake) this.lease?.reduce(Math.max(0, usedBefore + tlsBytes + laterBytes - this.lease.used));
      },
      onError: (error) => this.end(error),
    };
    try {
      this.socket = ports.connect(options);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  serves({ scheme, name, port }: Target): boolean {
    const { target } = this;
    return this.isOpen && target.scheme === scheme && target.name === name && target.port === port;
  }

  /** Charges its memory to `lease`, if that has room. */
  adopt(lease: Lease): boolean {
    if (lease.charge(this.bytes)) this.lease = lease;
    return !!this.lease;
  }

  /** Takes its memory off the lease, and gives how much that is. */
  release(): number {
    this.lease?.refund(this.bytes);
    this.lease = undefined;
    return this.bytes;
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
    this.release();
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

export function connectionFailed({ name, port }: Target, error?: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = `Could not connect to ${name} on port ${port}${error ? ` (${messageOf(error)})` : ""}.`;
  return new Failure("ConnectionFailed", message, "Check the host and port, or try later.", true);
}
