import { isClockSet } from "porthole/base/clock";
import { Failure, messageOf, quote } from "porthole/base/failure";
import type { Closable, Ports, Socket, SocketOptions } from "porthole/base/ports";
import { clockNotSet, cutShort, type Fault, tlsFailure } from "porthole/net/tls/faults";
import type { Session, Sessions } from "porthole/net/tls/sessions";
import type { Trust } from "porthole/net/tls/trust";
import { type Engine, Phase } from "./engine-shape";

/** What a call leases for a connection: until its first `onWritable`, and after that. portholeTlsMemory.c enforces it. */
export const TLS_HANDSHAKE_BYTES = 45 * 1024;
export const TLS_OPEN_BYTES = 27 * 1024;

/** With a record's overhead, one TCP segment. */
const WRITE_BYTES = 1400;
const WIRE_BYTES = 1440;
/** A longer session is not kept. Most are under 400 bytes. */
const MAX_SESSION_BYTES = 768;

export interface TlsEnvironment extends Pick<Ports, "now" | "startTimer"> {
  /** Plain TCP. */
  connect(options: SocketOptions): Socket;
  createEngine(): Engine;
  readonly sessions: Sessions<ArrayBufferLike>;
}

/** Moves bytes between a TCP socket, the engine and an owner. Whatever goes wrong ends as one call of `onError`. */
export class TlsConnection implements Socket {
  private owner?: SocketOptions;
  private tcp?: Socket;
  private timer?: Closable;
  private readonly engine: Engine;
  private readonly wire = new Uint8Array(WIRE_BYTES);
  private readonly host: string;
  /** Let go when the handshake is over: it may be 4 KB of text. */
  private trust?: Trust;
  private session!: Session<ArrayBufferLike>;

  private isConnected = false;
  private tcpReady = 0;
  private tcpRoom = 0;
  private tcpEnd?: { error: unknown };
  /** What `wire` holds of a flight of the handshake, so that its messages share a packet. */
  private held = 0;
  private owesWritable = true;
  /** The owner has been told of bytes, and has not read them all. */
  private isOwnerReading = false;
  private isPumping = false;

  constructor(
    options: SocketOptions,
    trust: Trust,
    private readonly environment: TlsEnvironment,
  ) {
    if (!trust.pin && !isClockSet(environment.now())) throw clockNotSet();
    const { tlsHost = options.address } = options;
    this.owner = options;
    this.host = tlsHost.endsWith(".") ? tlsHost.slice(0, -1) : tlsHost;
    this.trust = trust;
    this.engine = environment.createEngine();
    try {
      this.dial(options, trust, false);
    } catch (error) {
      this.engine.close();
      throw error;
    }
  }

  read(into: Uint8Array): void {
    if (!this.owner) return;
    this.engine.read(into);
    if (this.engine.readable > 0) return;
    this.isOwnerReading = false;
    if (!this.isPumping) this.pumpSoon();
  }

  write(bytes: Uint8Array): void {
    if (!this.owner || bytes.length === 0) return;
    this.engine.write(bytes);
    this.owesWritable = true;
    if (!this.isPumping) this.pumpSoon();
  }

  close(): void {
    if (!this.owner) return;
    const { engine, wire } = this;
    this.owner = undefined;
    try {
      this.transmit(engine.send(wire, this.tcpRoom));
      this.transmit(engine.sayGoodbye(wire, this.tcpRoom));
      const size = engine.saveSession(wire, MAX_SESSION_BYTES);
      this.environment.sessions.keep(this.session, engine.isResumed, size > 0 ? wire.buffer.slice(0, size) : undefined);
    } catch {
      // The farewell is a courtesy, and the server may be gone.
    }
    engine.close();
    this.tcp?.close();
    this.timer?.close();
  }

  private dial(
    { address, port }: SocketOptions,
    { pin = "", stored = "", given = "" }: Trust,
    tls12Alone: boolean,
  ): void {
    const { engine, host, environment } = this;
    const digests = [engine.sha256(stored), engine.sha256(given)];
    const key = digests.includes(undefined) ? undefined : engine.sha256(`${host} ${port} ${pin} ${digests}`);
    if (!key || !engine.open(host, pin, tls12Alone, TLS_HANDSHAKE_BYTES, TLS_OPEN_BYTES))
      throw this.failure({ cause: "outOfMemory" });
    this.session = environment.sessions.take(key, environment.now());
    if (this.session.ticket) engine.resume(this.session.ticket);
    if (engine.phase === Phase.failed) throw this.failure(engine.fault);
    this.tcp = environment.connect({
      address,
      port,
      onWritable: (count) => {
        this.isConnected = true;
        this.tcpRoom = count;
        this.pump();
      },
      onReadable: (count) => {
        this.tcpReady = count;
        this.pump();
      },
      onError: (error) => {
        this.tcpEnd = { error };
        this.tcpReady = 0;
        this.pump();
      },
    });
  }

  /** Works round a fault of two versions of Mbed TLS. portholeTls.c names them. */
  private redialWithTls12(trust: Trust): void {
    this.engine.close();
    this.tcp?.close();
    this.isConnected = false;
    this.tcpReady = this.tcpRoom = 0;
    this.tcpEnd = undefined;
    this.dial(this.owner as SocketOptions, trust, true);
  }

  /** Calls the owner directly, because its readers need most of a small stack. */
  private pump(): void {
    if (!this.owner || (this.timer && this.trust)) return;
    const { engine } = this;
    this.isPumping = true;
    try {
      if (this.trust) this.shakeHands(this.trust);
      while (this.owner && !this.trust) {
        const sent = engine.unsent > 0 ? engine.send(this.wire, this.tcpRoom) : 0;
        if (engine.phase === Phase.failed) throw this.failure(engine.fault);
        if (sent > 0) {
          this.transmit(sent);
        } else if (this.owesWritable && engine.unsent === 0) {
          this.owesWritable = false;
          this.owner.onWritable(WRITE_BYTES);
        } else if (this.isOwnerReading) {
          break;
        } else if (engine.readable > 0) {
          this.isOwnerReading = true;
          this.owner.onReadable(engine.readable);
        } else if (engine.phase === Phase.ended) {
          this.end();
        } else if (!this.advance()) {
          if (this.tcpEnd) this.end(this.tcpEnd.error ?? cutShort());
          break;
        }
      }
    } catch (error) {
      const detail = quote(messageOf(error));
      this.end(error instanceof Failure ? error : this.failure({ cause: "broken", detail }));
    }
    this.isPumping = false;
  }

  /** Each step may be a second of arithmetic, so it has a turn to itself. */
  private shakeHands(trust: Trust): void {
    const { engine, tcpEnd } = this;
    if (!this.isConnected && tcpEnd) return this.end(tcpEnd.error);
    let hasMoved = engine.phase === Phase.judging;
    if (hasMoved) engine.judge(trust.stored ?? "", trust.given ?? "");
    else if (this.tcpRoom > 0 || engine.wanted > 0) hasMoved = this.advance();
    while (hasMoved && engine.wanted > 0) hasMoved = this.advance();

    if (engine.phase === Phase.failed) {
      if (engine.fault.cause !== "needsTls12") throw this.failure(engine.fault);
      this.redialWithTls12(trust);
    } else if (engine.phase === Phase.open) this.trust = undefined;
    else if (hasMoved) this.pumpSoon();
    else if (tcpEnd) throw this.failure({ cause: "hungUp" });
  }

  /** False if the engine wants bytes, and none has come. */
  private advance(): boolean {
    const { engine, wire } = this;
    const { wanted } = engine;
    const count = Math.min(wanted, this.tcpReady, WIRE_BYTES);
    if (count > 0) {
      this.tcpReady -= count;
      this.tcp?.read(count < WIRE_BYTES ? wire.subarray(0, count) : wire);
    } else if (wanted > 0) {
      return false;
    }
    const held =
      this.held + engine.advance(this.held ? wire.subarray(this.held) : wire, count, this.tcpRoom - this.held);
    const hasMoreToSay = engine.phase === Phase.handshake && engine.wanted === 0;
    this.held = hasMoreToSay && held < Math.min(this.tcpRoom, WIRE_BYTES) ? held : 0;
    this.transmit(held - this.held);
    return true;
  }

  private transmit(count: number): void {
    this.tcpRoom -= count;
    if (count > 0 && !this.tcpEnd) this.tcp?.write(this.wire.subarray(0, count));
  }

  private pumpSoon(): void {
    this.timer ??= this.environment.startTimer(0, () => {
      this.timer = undefined;
      this.pump();
    });
  }

  private failure(fault: Fault): Failure {
    return tlsFailure(fault, this.host, this.environment.now());
  }

  private end(error?: unknown): void {
    const { owner } = this;
    this.close();
    try {
      owner?.onError(error);
    } catch {
      // There is nobody left to tell.
    }
  }
}
