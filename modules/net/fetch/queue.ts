import type { Failure } from "../../base/failure";
import { noMemory } from "../../base/memory/budget";
import { BLOCK_BYTES, bufferBytes, ByteBuffer } from "../../base/memory/buffer";
import type { HostLimits, Sink } from "../../base/ports";
import type { Call } from "../../call/call";
import type { Flow } from "../http/exchange";

/** The most that the reader gets at once. It is a copy in the script heap, so the reader may keep it. */
const GIVEN_BYTES = 1024;

/** What a queue holds at most unless the body is compressed: one read, and what the mask held back before it. */
export function queueBytes({ readBytes }: HostLimits): number {
  return bufferBytes(readBytes + BLOCK_BYTES);
}

/** A response's body between the socket and its reader. The socket is read only when the queue is empty. */
export class BodyQueue implements Sink, AsyncIterableIterator<Uint8Array> {
  private source?: { readonly call: Call; readonly flow: Flow; readonly buffer: ByteBuffer };
  /** What was unread when the call ended, so that a short reply holds no lease while nobody reads it. */
  private rest?: Uint8Array;
  private at = 0;
  private ending?: { readonly failure?: Failure };
  private readonly readers: (() => void)[] = [];
  private onDrained?: () => void;

  /** Up to `restBytes` of it may outlast the call. */
  constructor(
    private readonly restBytes: number,
    private readonly onProgress: () => void,
    private readonly cancel: () => void,
  ) {}

  open(call: Call, flow: Flow): void {
    this.source = { call, flow, buffer: new ByteBuffer(call.lease) };
  }

  write(bytes: Uint8Array): boolean {
    const { source } = this;
    if (!source?.buffer.write(bytes)) throw noMemory("the response");
    source.flow.pause();
    source.call.waitsFor("the app to read the body");
    this.onProgress();
    this.wake();
    return true;
  }

  /** Waits, if it has to, until the call can end. */
  drain(): Promise<void> | undefined {
    const { source } = this;
    if (!source || this.isShort(source.buffer)) return undefined;
    return source.call.wait<void>("the app to read the body", (resolve) => (this.onDrained = resolve));
  }

  /** The call has ended, and its lease is about to be closed. What came before a connection broke is still given. */
  finish(failure?: Failure): void {
    const buffer = this.source?.buffer;
    if (!this.ending || this.rest) this.ending = { failure };
    const isWanted = !failure || failure.code === "RequestFailed";
    this.rest = isWanted && buffer && this.isShort(buffer) ? buffer.bytes(this.at).slice() : undefined;
    this.source = undefined;
    this.at = 0;
    this.wake();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  /** In a job of its own, as it may read the socket, and the reader's stack may be deep. */
  next(): Promise<IteratorResult<Uint8Array, undefined>> {
    return Promise.resolve().then(() => this.pull());
  }

  return(): Promise<IteratorResult<Uint8Array, undefined>> {
    this.cancel();
    return Promise.resolve({ done: true, value: undefined });
  }

  private pull(): IteratorResult<Uint8Array, undefined> | Promise<IteratorResult<Uint8Array, undefined>> {
    const { source, ending } = this;
    if (source && this.at === source.buffer.length) {
      source.buffer.truncate((this.at = 0));
      source.call.waitsFor("the rest of the body");
      this.onDrained?.();
      source.flow.resume();
    }
    const end = this.at + GIVEN_BYTES;
    const unread = source
      ? source.buffer.piece(this.at, Math.min(end, source.buffer.length))
      : this.rest?.subarray(this.at, end);
    if (unread?.length) {
      this.at += unread.length;
      this.onProgress();
      return { value: unread.slice() };
    }
    this.rest = undefined;
    if (ending?.failure) throw ending.failure;
    if (ending) return { done: true, value: undefined };
    return new Promise((resolve) => this.readers.push(() => resolve(this.next())));
  }

  private isShort(buffer: ByteBuffer): boolean {
    return buffer.length - this.at <= this.restBytes;
  }

  private wake(): void {
    while (this.readers.length) this.readers.shift()?.();
  }
}
