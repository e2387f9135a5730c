import { cancelled, Failure, messageOf } from "../../base/failure";
import { noMemory } from "../../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../../base/memory/buffer";
import type { FileReader, HostLimits, Ports } from "../../base/ports";
import { Pump } from "../../base/pump";
import { type Fuel, type Need, Pipe, type Stage } from "../../base/stage";
import { type Call, notify } from "../../call/call";
import type { Meter } from "../../policy/limits";
import { type Connection, connectionFailed, type ConnectionListener } from "../connection";
import { isSafeToRepeat, NOT_YET, type Request, writeHead } from "./request";
import type { HeaderChoice, ResponseHead } from "./response-head";
import { MAX_LINE_BYTES, ResponseParser } from "./response-parser";

/** Gives the stages for a response's body. Without any, the body is not read. */
export type Receiver = (head: ResponseHead, exchange: Exchange) => Stage[] | undefined;

/** What an exchange takes of its call's lease, with stages that take `stageBytes`. The heads are gone before a body comes. */
export function exchangeBytes({ readBytes }: HostLimits, stageBytes = 0): number {
  return readBytes + Math.max(MAX_LINE_BYTES + 1 + BLOCK_BYTES, stageBytes);
}

/** One request and its response on one connection. It is the source of the pump that takes the response. */
export class Exchange implements ConnectionListener, Stage {
  // XS finds a field by walking them in order, so those that each block needs come first.
  /** What has been read, and not yet parsed. */
  private readonly wire = new Pipe();
  /** The bytes that the socket has ready. */
  private unread = 0;
  /** What is being sent: the head, then the body, then nothing. */
  private source?: FileReader;
  private pump!: Pump;
  private parser!: ResponseParser;
  private readBytes = 0;
  /** The part of the buffer that the last read took. Most reads are as long as the one before. */
  private block!: Uint8Array;
  private blockBytes = 0;
  /** Whether any of a response has come. Until then, a reused connection may simply have been stale. */
  private answered = false;
  /** Set when the connection is over. That is judged once all that came before has been used. */
  private ending?: { readonly error: unknown };
  private wantsProgress = false;
  /** Serves both directions. */
  private buffer!: Uint8Array;
  /** Later stages may hold a view of the buffer, so nothing can be sent through it. */
  private isLent = false;
  private line?: Uint8Array;
  private requestHead?: ByteBuffer;
  private head?: ResponseHead;
  private sendingBody = false;
  /** Progress counts on from the bytes that earlier exchanges brought. */
  resumedAt = 0;
  private reject!: (error: unknown) => void;

  constructor(
    private readonly call: Call,
    private readonly connection: Connection,
    private readonly request: Request,
    private readonly receive: Receiver,
    private readonly meter?: Meter,
  ) {}

  /** Resolves when the response is complete or no more of it is wanted. Call `close` either way. */
  run(ports: Ports, choice?: HeaderChoice, followsRedirects?: boolean): Promise<ResponseHead> {
    const { lease } = this.call;
    const workableBytes = (wanted: number): number => this.call.workableBytes(wanted);
    this.buffer = lease.allocate((this.readBytes = ports.limits.readBytes));
    this.line = lease.allocate(MAX_LINE_BYTES + 1);
    const options = { choice, followsRedirects, lineBytes: MAX_LINE_BYTES, line: this.line, workableBytes };
    this.parser = new ResponseParser(this.request.method, options, (head) => this.onHead(head));
    return this.call.wait(`a connection to ${this.request.url.name}`, (resolve, reject) => {
      this.pump = new Pump(ports, this, () => this.finish(resolve), reject);
      this.reject = reject;
      this.connection.listen(this);
    });
  }

  /** Both messages went through whole, so the connection can serve again. */
  get reusable(): boolean {
    const hasSurplus = this.wire.bytes || this.unread;
    return this.connection.isOpen && !this.source && this.parser.done && !hasSurplus && !!this.head?.keepsAlive;
  }

  /** It failed as it would on a stale connection, and the request may be sent again. */
  get mayRetry(): boolean {
    return this.connection.reused && !this.answered && !this.call.aborted && isSafeToRepeat(this.request);
  }

  get received(): number {
    return this.parser?.bodyBytes ?? 0;
  }

  /** Closes the body's stages too. May be repeated. */
  close(): void {
    this.pump?.close();
    this.source?.close();
    this.source = undefined;
    this.requestHead?.close();
    for (const block of [this.buffer, this.line]) if (block) this.call.lease.free(block);
  }

  /** Frees the connection's memory for the stages, which need no more of the response. */
  hangUp(): void {
    this.connection.close();
  }

  onWritable(): void {
    const { call, connection, buffer, request } = this;
    if (call.aborted || this.isLent) return;
    if (!this.requestHead) this.beginRequest();
    if (!this.source) return;
    if (!isSafeToRepeat(request)) call.noteWrite();
    while (this.source && connection.writable > 0) {
      const count = this.fill(buffer.subarray(0, connection.writable));
      if (!count) break;
      this.meter?.spend("sent_bytes", count);
      connection.write(buffer.subarray(0, count));
    }
  }

  onReadable(count: number): void {
    if (this.call.aborted) return this.connection.close();
    this.answered = true;
    this.unread = count;
    this.pump.wake();
  }

  onError(error?: unknown): void {
    this.unread = 0;
    this.ending = { error };
    this.pump.wake();
  }

  step(_: Pipe, output: Pipe, fuel: Fuel): Need {
    const { wire, unread } = this;
    if (!wire.bytes) {
      if (this.source) this.resumeSending();
      if (!unread) return this.ending ? this.end(this.ending.error) : "wait";
      const length = unread < this.readBytes ? unread : this.readBytes;
      if (length !== this.blockBytes) this.block = this.buffer.subarray(0, (this.blockBytes = length));
      const { block } = this;
      this.unread = unread - length;
      fuel.left -= length;
      this.connection.read(block);
      this.meter?.spend("received_bytes", length);
      if (this.source) this.isLent = true;
      if (this.parser.passes(length)) output.bytes = block;
      else wire.bytes = block;
    }
    const isDone = wire.bytes && this.parser.step(wire, output, fuel) === "done";
    if (this.wantsProgress && output.bytes) this.reportProgress();
    return isDone ? "done" : wire.bytes || this.unread || this.source || this.ending ? "room" : "wait";
  }

  private resumeSending(): void {
    this.isLent = false;
    this.sendMore();
  }

  private onHead(head: ResponseHead): boolean {
    const { call } = this;
    if (call.aborted || call.isDisplaced) throw call.aborted ?? cancelled();
    this.head = head;
    this.wantsProgress = !!call.context.onProgress;
    call.lease.free(this.line as Uint8Array);
    call.waitsFor("the rest of the body");
    call.step(`status ${head.status}`);
    const stages = this.receive(head, this);
    for (const stage of stages ?? []) this.pump.add(stage);
    return !!stages;
  }

  /** Runs the head and the body together, so that a small request is one packet and one TLS record. */
  private fill(space: Uint8Array): number {
    let count = 0;
    while (this.source && count < space.length) {
      const read = this.source.read(space.subarray(count));
      if (read === NOT_YET) break;
      count += read;
      if (read) continue;
      this.source.close();
      this.requestHead?.close();
      this.source = this.sendingBody ? undefined : this.request.body?.open(() => this.sendMore());
      this.sendingBody = true;
    }
    return count;
  }

  /** Only once the connection is up, so that a long head and a handshake never need their memory together. */
  private beginRequest(): void {
    const head = (this.requestHead = new ByteBuffer(this.call.lease));
    if (!writeHead(this.request, head)) throw noMemory("the request");
    this.meter?.require("sent_bytes", head.length + (this.request.body?.length ?? 0));
    this.source = head.open();
    this.call.noteSent();
  }

  private sendMore(): void {
    try {
      if (this.connection.isOpen) this.onWritable();
    } catch (error) {
      this.reject(error);
    }
  }

  private reportProgress(): void {
    const { resumedAt } = this;
    const length = this.head?.length;
    notify(
      this.call.context.onProgress,
      resumedAt + this.received,
      length === undefined ? undefined : resumedAt + length,
    );
  }

  private end(error: unknown): Need {
    if (error === undefined && this.parser.end()) return "done";
    throw this.explain(error);
  }

  private finish(resolve: (head: ResponseHead) => void): void {
    this.call.step(`${this.received} bytes received`);
    resolve(this.head as ResponseHead);
  }

  private explain(error: unknown): Failure {
    const { head, received } = this;
    if (error instanceof Failure || !this.connection.established) return connectionFailed(this.request.url, error);
    const when = head
      ? `after ${received}${head.length ? ` of ${head.length}` : ""} bytes of the body`
      : "before a reply";
    const message = `The connection closed ${when}${error ? ` (${messageOf(error)})` : ""}.`;
    return new Failure("RequestFailed", message, "Try again.", true);
  }
}
