import type { Failure } from "../../base/failure";
import { noMemory } from "../../base/memory/budget";
import { bufferBytes, ByteBuffer } from "../../base/memory/buffer";
import type { HostLimits } from "../../base/ports";
import type { Fuel, Need, Pipe, Stage } from "../../base/stage";
import type { Call } from "../../call/call";

/** The most that the reader gets at once. It is a copy in the script heap, so the reader may keep it. */
const GIVEN_BYTES = 1024;

/** What a queue takes of its lease. It holds one read. */
export function queueBytes({ readBytes }: HostLimits): number {
  return bufferBytes(readBytes);
}

/** A response's body between the socket and its reader. While the queue is full, the server is held up. */
export class BodyQueue implements Stage, AsyncIterableIterator<Uint8Array> {
  private source?: { readonly call: Call; readonly buffer: ByteBuffer };
  /** What was unread when the call ended, so that a short reply holds no lease while nobody reads it. */
  private rest?: Uint8Array;
  private at = 0;
  private ending?: { readonly failure?: Failure };
  private readonly readers: (() => void)[] = [];
  /** The pump, once it has had to wait for the queue to be emptied. */
  private waiting?: Fuel;

  /** It holds up to `limit` bytes, and those may outlast the call. */
  constructor(
    private readonly limit: number,
    private readonly onProgress: () => void,
    private readonly cancel: () => void,
  ) {}

  open(call: Call): void {
    this.source = { call, buffer: new ByteBuffer(call.lease, this.limit) };
  }

  step(input: Pipe, _: Pipe, fuel: Fuel): Need {
    if (!this.source) return "done";
    const { call, buffer } = this.source;
    const before = buffer.length;
    if (input.bytes && !buffer.write(input.bytes) && !buffer.length) throw noMemory("the response");
    if (buffer.length > before) {
      input.take(buffer.length - before);
      this.onProgress();
      this.wake();
    }
    if (buffer.length) call.waitsFor("the app to read the body");
    if (!input.bytes) return "input";
    this.waiting = fuel;
    return "wait";
  }

  /** The call has ended, and its lease is about to be closed. What came before a connection broke is still given. */
  finish(failure?: Failure): void {
    const buffer = this.source?.buffer;
    if (!this.ending || this.rest) this.ending = { failure };
    const isWanted = !failure || failure.code === "RequestFailed";
    this.rest = isWanted ? buffer?.bytes(this.at).slice() : undefined;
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
      this.waiting?.wake();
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

  private wake(): void {
    while (this.readers.length) this.readers.shift()?.();
  }
}
