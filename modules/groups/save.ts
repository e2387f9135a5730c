import type { Need, Pipe, Stage } from "../base/stage";
import type { Call } from "../call/call";
import type { CallFile } from "../files/call-file";
import { isEmptyFile } from "../files/pending-file";
import type { Response } from "../net/http/client";
import { compareRange, readContentRange } from "../net/http/range";
import { badResponse } from "../net/http/response-head";
import { type BodyStart, timeoutHint } from "./pace";

/** A 2xx response's body, from `offset` on, on its way to `save_path`. Only what was asked for replaces a file. */
export class SaveStage implements Stage {
  private toSkip: number;
  private readonly status: number;
  private readonly start: BodyStart;
  /** The length that a 206 names. */
  private readonly partLength?: number;
  /** The size of the whole file, if that is known. */
  private readonly total?: number;
  /** A 206 stops short of the range that was asked for. */
  private readonly isShort: boolean = false;

  /** `range` is the request's `Range` header. */
  constructor(
    private readonly call: Call,
    private readonly file: CallFile,
    { head, length }: Response,
    private readonly offset: number,
    range?: string,
  ) {
    this.toSkip = offset;
    this.status = head.status;
    if (head.status === 206) {
      const sent = readContentRange(head.needed["content-range"]);
      const match = compareRange(range, sent);
      if (match === "other") throw badResponse("a part of the file that was not asked for. Nothing was saved");
      this.isShort = match === "start";
      // A range counts encoded bytes.
      if (sent && head.coding === "identity") {
        this.partLength = sent.last - sent.first + 1;
        this.total = sent.total;
      }
    } else this.total = length;
    const wanted = Math.min(length ?? Infinity, offset + file.limit);
    this.start = { atMs: call.elapsedMs, length: wanted < Infinity ? wanted : undefined };
    file.open(length && Math.max(0, length - offset));
  }

  step(input: Pipe): Need {
    if (this.toSkip) this.toSkip -= input.take(this.toSkip)?.length ?? 0;
    const { bytes } = input;
    input.bytes = undefined;
    if (bytes && !this.file.write(bytes)) return "done";
    if (input.isEnded && this.received !== (this.partLength ?? this.received)) {
      throw badResponse("a part of the file whose length is not the one it names. Nothing was saved");
    }
    return "input";
  }

  timeoutHint(): string | undefined {
    return timeoutHint(this.start, this.received, this.call.elapsedMs);
  }

  /** Whether what has come stands for a file. */
  get hasFile(): boolean {
    return !!this.file.size || (!this.offset && isEmptyFile(this.status));
  }

  /** Puts the file in its place if there is one, and gives the result's fields. */
  async commit(): Promise<object> {
    const { file, received, total } = this;
    if (this.hasFile) {
      await file.save();
      const truncated = file.truncated || this.isShort;
      return {
        saved_path: file.path,
        saved_bytes: file.size,
        truncated,
        ...(truncated && total && { total_bytes: total }),
      };
    }
    const why = this.offset
      ? `offset is past the end of the body, which has ${received} bytes`
      : "the reply has no content";
    return { body: "", truncated: false, hint: `Nothing was saved: ${why}.` };
  }

  private get received(): number {
    return this.offset - this.toSkip + this.file.size;
  }
}
