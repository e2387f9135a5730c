import { Failure, messageOf } from "../../base/failure";
import { noMemory } from "../../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../../base/memory/buffer";
import type { Closable, FileReader, HostLimits, Sink } from "../../base/ports";
import { type Call, notify } from "../../call/call";
import { Turns } from "../../call/turns";
import type { Meter } from "../../policy/limits";
import { type Connection, connectionFailed, type ConnectionListener } from "../connection";
import { isSafeToRepeat, NOT_YET, type Request, writeHead } from "./request";
import type { HeaderChoice, ResponseHead } from "./response-head";
import { MAX_LINE_BYTES, type ResponseListener, ResponseParser } from "./response-parser";

/** Holds a body back between blocks, which in turn slows the server. */
export interface Flow {
  pause(): void;
  resume(): void;
  /** Progress counts on from the bytes that earlier exchanges brought. */
  countFrom(bytes: number): void;
  /** @internal From now on, the body stops between blocks to give other work its turns. */
  shareTurns(): void;
}

/** Chooses where a response's body goes. Without a sink, the body is not read. */
export type Receiver = (head: ResponseHead, flow: Flow) => Sink | undefined;

/** What an exchange takes of its call's lease, with a sink that takes `sinkBytes`. The heads are gone before a body comes. */
export function exchangeBytes({ readBytes }: HostLimits, sinkBytes = 0): number {
  return readBytes + Math.max(MAX_LINE_BYTES + 1 + BLOCK_BYTES, sinkBytes);
}

/** One request and its response on one connection. */
export class Exchange implements ConnectionListener, ResponseListener, Flow {
  // XS finds a field by walking them in order, so those that each block needs come first.
  private wantsMore = true;
  private isPaused = false;
  /** Set while the body shares turns. */
  private turns?: Turns;
  /** The part of the buffer that the last read took. Most reads are as long as the one before. */
  private block?: Uint8Array;
  private blockBytes = 0;
  private parser!: ResponseParser;
  private sink?: Sink;
  /** The bytes that the socket has ready. */
  private unread = 0;
  /** Whether any of a response has come. Until then, a reused connection may simply have been stale. */
  private answered = false;
  /** Serves both directions: neither keeps bytes in it between callbacks. */
  private buffer!: Uint8Array;
  private line?: Uint8Array;
  private requestHead?: ByteBuffer;
  private head?: ResponseHead;
  private nextTurn?: Closable;
  /** What is being sent: the head, then the body, then nothing. */
  private source?: FileReader;
  private sendingBody = false;
  private resumedAt = 0;
  private resolve!: (head: ResponseHead) => void;
  private reject!: (error: unknown) => void;

  constructor(
    private readonly call: Call,
    private readonly connection: Connection,
    private readonly request: Request,
    private readonly receive: Receiver,
    private readonly meter?: Meter,
  ) {}

  /** Resolves when the response is complete or no more of it is wanted. Call `close` either way. */
  run(limits: HostLimits, choice?: HeaderChoice, followsRedirects?: boolean): Promise<ResponseHead> {
    const { lease } = this.call;
    const workableBytes = (wanted: number): number => this.call.workableBytes(wanted);
    this.buffer = lease.allocate(limits.readBytes);
    this.line = lease.allocate(MAX_LINE_BYTES + 1);
    const options = { choice, followsRedirects, lineBytes: MAX_LINE_BYTES, line: this.line, workableBytes };
    this.parser = new ResponseParser(this.request.method, options, this);
    this.requestHead = new ByteBuffer(lease);
    if (!writeHead(this.request, this.requestHead)) throw noMemory("the request");
    this.meter?.require("sent_bytes", this.requestHead.length + (this.request.body?.length ?? 0));
    this.source = this.requestHead.open();
    return this.call.wait(`a connection to ${this.request.url.name}`, (resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
      this.connection.listen(this);
    });
  }

  /** Both messages went through whole, so the connection can serve again. */
  get reusable(): boolean {
    return this.connection.isOpen && !this.source && this.parser.reusable;
  }

  /** It failed as it would on a stale connection, and the request may be sent again. */
  get mayRetry(): boolean {
    return this.connection.reused && !this.answered && !this.call.aborted && isSafeToRepeat(this.request);
  }

  get received(): number {
    return this.parser?.bodyBytes ?? 0;
  }

  close(): void {
    this.wantsMore = false;
    this.nextTurn?.close();
    this.source?.close();
    this.requestHead?.close();
    for (const block of [this.buffer, this.line]) if (block) this.call.lease.free(block);
    this.sink?.close?.();
  }

  pause(): void {
    this.isPaused = true;
  }

  resume(): void {
    if (!this.isPaused || !this.wantsMore) return;
    this.isPaused = false;
    try {
      if (this.unread) this.onReadable(this.unread);
    } catch (error) {
      this.reject(error);
    }
  }

  countFrom(bytes: number): void {
    this.resumedAt = bytes;
  }

  shareTurns(): void {
    this.turns = new Turns(this.call, this.buffer.length);
  }

  onWritable(): void {
    const { call, connection, buffer, request } = this;
    if (call.aborted || !this.source) return;
    if (!this.head) call.waitsFor("the server's reply");
    if (!isSafeToRepeat(request)) call.noteWrite();
    while (this.source && connection.writable > 0) {
      const count = this.fill(buffer.subarray(0, connection.writable));
      if (!count) break;
      this.meter?.spend("sent_bytes", count);
      connection.write(buffer.subarray(0, count));
    }
  }

  onReadable(count: number): void {
    const { call, connection } = this;
    if (call.aborted || !this.wantsMore) return connection.close();
    this.answered = true;
    let going = true;
    while (going && count > 0 && !this.isPaused) {
      const wanted = this.turns ? Math.min(count, this.turns.beginBlock()) : count;
      if (wanted !== this.blockBytes) this.blockBytes = (this.block = this.buffer.subarray(0, wanted)).length;
      connection.read(this.block as Uint8Array);
      this.meter?.spend("received_bytes", this.blockBytes);
      count -= this.blockBytes;
      going = this.parser.push(this.block as Uint8Array, this.blockBytes);
      if (this.turns?.endBlock(this.blockBytes) && going) this.giveTurn();
    }
    this.unread = count;
    if (call.context.onProgress && this.sink) this.reportProgress();
    if (going) return;
    if (count > 0 || !this.reusable) connection.close();
    this.finish();
  }

  onError(error?: unknown): void {
    if (error === undefined && this.parser.end()) this.finish();
    else this.reject(this.explain(error));
  }

  onHead(head: ResponseHead): boolean {
    const { call } = this;
    this.head = head;
    call.lease.free(this.line as Uint8Array);
    call.waitsFor("the rest of the body");
    call.step(`status ${head.status}`);
    this.sink = this.receive(head, this);
    return (this.wantsMore = !!this.sink);
  }

  onBody(bytes: Uint8Array): boolean {
    return (this.wantsMore = (this.sink as Sink).write(bytes));
  }

  private giveTurn(): void {
    if (this.isPaused) return;
    this.pause();
    this.nextTurn = this.call.afterTurn(() => this.resume());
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

  private finish(): void {
    const isWhole = this.wantsMore;
    this.wantsMore = false;
    try {
      if (isWhole) this.sink?.end?.();
      this.call.step(`${this.received} bytes received`);
      this.resolve(this.head as ResponseHead);
    } catch (error) {
      this.reject(error);
    }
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
