import { Failure, messageOf, quote } from "porthole/capability/failure";
import { isClockSet } from "porthole/clock";
import type { Closable, Ports, Socket, SocketOptions } from "porthole/ports";
import { concat } from "./bytes";
import { clockNotSet, incompatible, interrupted } from "./faults";
import type { Primitives } from "./primitives";
import { closeNotify, readAlert } from "./protocol/alerts";
import { type Channel, type Handshake, handshake, outOfOrder } from "./protocol/handshake";
import { MessageReader } from "./protocol/messages";
import { ALERT, APPLICATION_DATA, HANDSHAKE, plainRecord, type RecordCipher, RecordReader } from "./protocol/records";
import { hostName } from "./x509/names";
import type { RootSource } from "./x509/roots";

export interface ConnectionEnvironment {
  /** Plain TCP. */
  connect(options: SocketOptions): Socket;
  now(): number;
  startTimer: Ports["startTimer"];
}

/** The most that the owner may write before it has gone to TCP; with a record's overhead, one segment. */
const WRITE_BYTES = 1400;

/** A TLS client with the shape of a socket. Whatever goes wrong inside it ends as one call of `onError`. */
export class TlsConnection implements Socket {
  private owner?: SocketOptions;
  private tcp?: Socket;
  private timer?: Closable;
  private isConnected = false;
  private readonly records = new RecordReader();
  private cipher?: RecordCipher;

  /** Present until the server is trusted. `awaited` is the type of record it waits for, if it is not computing. */
  private opening?: { readonly steps: Handshake; readonly messages: MessageReader; awaited?: number };

  /** Decrypted, and offered to the owner. */
  private unread?: Uint8Array;
  /** Written by the owner, and not yet in a record. */
  private unsealed?: Uint8Array;
  /** Records that TCP has had no room for. */
  private unsent?: Uint8Array;
  private tcpRoom = 0;
  private ownerRoom = 0;

  constructor(
    options: SocketOptions,
    private readonly environment: ConnectionEnvironment,
    primitives: Primitives,
    roots: Iterable<RootSource>,
  ) {
    this.owner = options;
    const now = environment.now();
    if (!isClockSet(now)) {
      this.soon(() => this.end(clockNotSet()));
      return;
    }

    const { address, port, tlsHost = address } = options;
    const channel: Channel = {
      send: (type, content) => this.send(type, content),
      encryptWith: (cipher) => (this.cipher = cipher),
      decryptWith: (cipher) => (this.records.cipher = cipher),
    };
    const steps = handshake(primitives, channel, { host: hostName(tlsHost), now, roots });
    this.opening = { steps, messages: new MessageReader() };
    this.tcp = environment.connect({
      address,
      port,
      onWritable: (count) => this.guard(() => this.onTcpWritable(count)),
      onReadable: (count) => this.onTcpReadable(count),
      onError: (error) => this.guard(() => this.onTcpEnd(error)),
    });
  }

  read(into: Uint8Array): void {
    if (into.length > (this.unread?.length ?? 0)) throw new RangeError("read more than is ready");
    if (!this.unread) return;
    into.set(this.unread.subarray(0, into.length));
    this.unread = into.length < this.unread.length ? this.unread.subarray(into.length) : undefined;
  }

  write(bytes: Uint8Array): void {
    if (bytes.length > this.ownerRoom) throw new RangeError("wrote more than there is room for");
    if (bytes.length === 0 || !this.owner) return;
    this.ownerRoom -= bytes.length;
    // Writes made in one turn share a record.
    this.unsealed = concat(this.unsealed ?? [], bytes);
    if (!this.timer) this.soon();
  }

  close(): void {
    try {
      if (this.cipher && !this.opening) {
        this.seal();
        this.send(ALERT, closeNotify());
        this.flush();
      }
    } catch {
      // The farewell is a courtesy, and the server may be gone.
    }
    this.release();
  }

  private onTcpWritable(count: number): void {
    this.tcpRoom = count;
    if (this.isConnected) return;
    this.isConnected = true;
    this.advance();
  }

  /** Guards itself and calls the owner directly, because the owner's readers need most of a small stack. */
  private onTcpReadable(count: number): void {
    try {
      while (count > 0 && this.tcp) {
        count -= this.records.readFrom(this.tcp, count);
        this.onRecord(this.records.type, this.records.take());
        if (this.unread) this.owner?.onReadable(this.unread.length);
        if (this.unread) throw new Error("bytes were left unread");
        // After each record, so that the owner hears that the connection is up before it hears of data.
        this.pump();
      }
    } catch (error) {
      this.fail(error);
    }
  }

  private onTcpEnd(error?: unknown): void {
    if (!this.isConnected) this.end(error);
    else if (this.opening) this.end(interrupted("The server closed the connection during the TLS handshake."));
    else if (this.records.isBetweenRecords) this.end(error);
    else this.end(interrupted("The connection ended in the middle of a TLS record."));
  }

  private onRecord(type: number, content?: Uint8Array): void {
    if (!content) return;
    const { opening } = this;
    if (type === ALERT) {
      if (readAlert(content)) this.onTcpEnd();
    } else if (opening) {
      if (type === HANDSHAKE) opening.messages.read(content, (message) => this.onMessage(type, message));
      else if (opening.messages.isBetweenMessages) this.onMessage(type, content);
      else throw outOfOrder();
      if (!this.opening && !opening.messages.isBetweenMessages) throw outOfOrder();
    } else if (type !== APPLICATION_DATA) {
      throw incompatible("The server asked to renegotiate TLS, which the device does not do.");
    } else if (content.length > 0) {
      this.unread = content;
    }
  }

  private onMessage(type: number, message: Uint8Array): void {
    if (type !== this.opening?.awaited) throw outOfOrder();
    this.advance(message);
  }

  private advance(input?: unknown): void {
    const opening = this.opening!;
    const { done, value } = opening.steps.next(input as Uint8Array);
    opening.awaited = typeof value === "number" ? value : undefined;
    if (done) this.opening = undefined;
    else if (typeof value === "function") this.soon(() => this.advance(value()));
  }

  private send(type: number, content: Uint8Array): void {
    const record = this.cipher ? this.cipher.seal(type, content) : plainRecord(type, content);
    this.unsent = this.unsent ? concat(this.unsent, record) : record;
  }

  private seal(): void {
    if (this.unsealed) this.send(APPLICATION_DATA, this.unsealed);
    this.unsealed = undefined;
  }

  /** Gives TCP what it has room for. True when nothing is left. */
  private flush(): boolean {
    const { unsent } = this;
    const count = Math.min(unsent?.length ?? 0, this.tcpRoom);
    if (unsent && count > 0) {
      this.tcpRoom -= count;
      this.unsent = count < unsent.length ? unsent.subarray(count) : undefined;
      this.tcp?.write(unsent.subarray(0, count));
    }
    return !this.unsent;
  }

  /** Moves bytes out until TCP is full or the owner has no more. */
  private pump(): void {
    while (this.owner && this.flush() && this.cipher && !this.opening && this.ownerRoom < WRITE_BYTES) {
      if (this.unsealed) this.seal();
      else this.owner.onWritable((this.ownerRoom = WRITE_BYTES));
    }
  }

  private soon(work?: () => void): void {
    this.timer = this.environment.startTimer(0, () => {
      this.timer = undefined;
      this.guard(work);
    });
  }

  /** An exception that left a callback would restart the device. */
  private guard(work?: () => void): void {
    try {
      work?.();
      this.pump();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.end(error instanceof Failure ? error : interrupted(`The TLS connection broke: ${quote(messageOf(error))}.`));
  }

  private end(error?: unknown): void {
    const { owner } = this;
    this.release();
    try {
      owner?.onError(error);
    } catch {
      // There is nobody left to tell.
    }
  }

  private release(): void {
    this.tcp?.close();
    this.timer?.close();
    this.records.close();
    this.owner = this.tcp = this.timer = this.opening = this.cipher = undefined;
    this.unread = this.unsealed = this.unsent = undefined;
  }
}
