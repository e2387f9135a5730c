import { Failure, quote } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import { JsonBytes } from "../../base/json/values";
import { type Lease, noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { heapHasRoom, SHARES } from "../../base/memory/shares";
import type { Ports } from "../../base/ports";
import { isRetryable, MAX_MESSAGE_CHARS, readApiError } from "../../net/fetch/status";
import { outOfRoom } from "../../net/fetch/values";
import { badResponse } from "../../net/http/response-head";

/** Each call is a few objects in the script heap until it has been answered. */
export const MAX_CALLS = 16;
/** For the lists in one event. */
export const MAX_ITEMS = 32;
const MAX_LABEL_BYTES = 256;
const PASSING_ERROR = /overloaded|rate_limit|server_error|api_error|timeout/;

/** One API's events, in order. */
export interface StreamReader {
  /** The data of other types of event is passed over. */
  wants?(type: string): boolean;
  read(event: JsonSpan, type: string): void;
  /** Writes what is still missing of the messages. */
  finish?(): void;
}

/** A reply while it streams in. The model's words stay the bytes that it wrote, on a lease. */
export class Draft<ToolCall> {
  /** The JSON of what the API needs back: items of its list of messages, with commas between them. */
  readonly messages: ByteBuffer;
  readonly calls: ToolCall[] = [];
  /** Set by the event that says that the reply is whole. */
  stopReason?: string;
  truncated = false;
  /** The strings of the present event that are for the user. */
  readonly said: JsonSpan[] = [];

  constructor(
    private readonly ports: Ports,
    readonly lease: Lease,
  ) {
    this.messages = new ByteBuffer(lease);
  }

  /** Gives a piece of the answer to the app. */
  say(text: JsonSpan | undefined): void {
    if (text?.kind === "string" && !text.isEmpty) this.said.push(text);
  }

  /** Appends JSON to `target`. A buffer is moved, so that it never takes its memory twice. */
  write(target: ByteBuffer, ...parts: (string | JsonSpan | ByteBuffer)[]): void {
    for (const part of parts) {
      if (typeof part === "string") this.require(target.writeText(part));
      else if (part instanceof JsonSpan) this.require(target.append(part.buffer, part.from, part.to));
      else {
        for (let at = 0, piece; (piece = part.piece(at)).length; part.discardBefore(at)) {
          this.require(target.write(piece));
          at += piece.length;
        }
        part.close();
      }
    }
  }

  /** Adds a string to an unfinished one, as it was written. `target` begins with its quote, and lacks the last. */
  extend(target: ByteBuffer | undefined, text: JsonSpan | undefined): ByteBuffer | undefined {
    if (text?.kind !== "string" || text.isEmpty) return target;
    const buffer = target ?? new ByteBuffer(this.lease);
    this.require(buffer.append(text.buffer, text.from + (target ? 1 : 0), text.to - 1));
    return buffer;
  }

  /** Adds an item to an unfinished array likewise. */
  push(target: ByteBuffer | undefined, item: JsonSpan): ByteBuffer {
    const buffer = target ?? new ByteBuffer(this.lease);
    this.write(buffer, target ? "," : "[", item);
    return buffer;
  }

  /** A tool's input, from its JSON or from a string that holds that. A tool with no fields may be given nothing. */
  input(given: JsonSpan | undefined): JsonBytes {
    const buffer = new ByteBuffer(this.lease);
    if (given?.kind === "string") for (const text of given.texts()) this.write(buffer, text);
    else if (given) this.write(buffer, given);
    if (!buffer.length) this.write(buffer, "{}");
    return new JsonBytes(buffer);
  }

  /** Closes an unfinished string, and gives it as a value. */
  endString(text: ByteBuffer | undefined): JsonSpan | undefined {
    if (!text) return undefined;
    this.write(text, '"');
    return new JsonSpan(text, 0, text.length, "string");
  }

  addCall(call: ToolCall): void {
    if (this.calls.push(call) > MAX_CALLS) throw tooManyCalls();
  }

  private require(didFit: boolean): void {
    if (!didFit) throw outOfRoom(this.lease, "The model's reply");
    if (!heapHasRoom(this.ports, SHARES.replyPiece)) throw noMemory("the model's reply");
  }
}

/** An id, a name or a type. */
export function label(value: JsonSpan | undefined): string {
  if (value && value.to - value.from > MAX_LABEL_BYTES)
    throw badResponse(`a name or id of over ${MAX_LABEL_BYTES} bytes`);
  return value?.short() ?? "";
}

export function tooManyCalls(): Failure {
  return new Failure("NoSpace", `The model made over ${MAX_CALLS} calls at once.`, "Tell it to make fewer.");
}

/** For an error that comes after the status of 200. */
export function streamFailure(error: JsonSpan): Failure {
  const { message, code = "", retryAfterMs } = readApiError(error);
  const retryable = isRetryable(Number(code)) || PASSING_ERROR.test(code);
  const hint = retryable ? "Try again later." : "Check the request.";
  const failure = new Failure(
    "RequestFailed",
    `The reply ended in an error: ${quote(message, MAX_MESSAGE_CHARS)}`,
    hint,
    retryable,
  );
  return Object.assign(failure, { details: retryAfterMs === undefined ? {} : { retry_after_ms: retryAfterMs } });
}
