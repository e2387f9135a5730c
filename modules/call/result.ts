import { JsonStream } from "../base/json/stream";
import type { Closable } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";

/** A call's result as JSON, in blocks of bytes. It keeps its memory until it has been read to its end, or closed. */
export class JsonResult implements AsyncIterable<Uint8Array>, Closable {
  private stream?: JsonStream;
  private isClosed = false;

  /** @internal `value` resolves when the call ends, to what `JsonStream` writes. */
  constructor(
    readonly value: Promise<object>,
    private readonly release: () => void,
  ) {}

  [Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    const end = (): IteratorResult<Uint8Array> => (this.close(), { done: true, value: undefined });
    const next = (value: object): IteratorResult<Uint8Array> => {
      let text = "";
      try {
        if (!this.isClosed) text = (this.stream ??= new JsonStream(value)).nextText();
      } finally {
        if (!text) this.close();
      }
      return text ? { value: encodeUtf8(text) } : end();
    };
    return { next: () => this.value.then(next), return: () => Promise.resolve(end()) };
  }

  /** Cancels the call, if it is still running. */
  close(): void {
    if (!this.isClosed) this.release();
    this.isClosed = true;
  }
}
