import { Failure } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import { type Lease, noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { heapHasRoom, SHARES } from "../../base/memory/shares";
import type { Ports } from "../../base/ports";
import { outOfRoom } from "../../net/fetch/values";
import { badResponse } from "../../net/http/response-head";

/** Each call is a few objects in the script heap until it has been answered. */
export const MAX_CALLS = 16;
/** For the lists in one event. */
export const MAX_ITEMS = 32;
const MAX_SAID = 64;
const MAX_LABEL_BYTES = 256;

/** The tokens of one request and its reply. */
export interface TokenUsage {
  /** With those that were read from a cache or written to one. */
  readonly inputTokens: number;
  /** With those of thinking. */
  readonly outputTokens: number;
}

/** One API's events, in order. */
export interface StreamReader {
  /** The data of other types of event is passed over. */
  wants?(type: string): boolean;
  /** Is given that data as it passes. */
  skim?(bytes: Uint8Array, type: string): void;
  read(event: JsonSpan, type: string): void;
  /** For `[DONE]`, which gateways also add to the streams of APIs that have none. */
  readDone?(): void;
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
  usage?: TokenUsage;
  /** The strings of the present event that are for the user. */
  readonly said: JsonSpan[] = [];
  private readonly ids: string[] = [];

  constructor(
    private readonly ports: Ports,
    readonly lease: Lease,
  ) {
    this.messages = new ByteBuffer(lease);
  }

  /** Gives a piece of the answer to the app. */
  say(text: JsonSpan | undefined): void {
    if (text?.kind !== "string" || text.isEmpty) return;
    if (this.said.push(text) > MAX_SAID) throw badResponse(`over ${MAX_SAID} texts in one event`);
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

  /** Writes `object` without the members of these names and without its last brace, for at least one more to follow. */
  reopen(target: ByteBuffer, object: JsonSpan, ...names: string[]): void {
    this.write(target, "{");
    object.forEach((value, name, nameAt) => {
      if (!names.includes(name)) this.write(target, new JsonSpan(object.buffer, nameAt, value.to, "name"), ",");
    });
  }

  /** `given`, unless it is empty or another call of the reply has it. Some APIs want one that no other reply has. */
  callId(given: string, isForConversation = false): string {
    const { ids } = this;
    let id = given;
    for (let number = ids.length; !id || ids.includes(id); number++) {
      id = `call_${number}`;
      if (isForConversation) id += `_${Math.floor(this.ports.now())}_${Math.floor(Math.random() * 1e6)}`;
    }
    ids.push(id);
    return id;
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
  return value ? bounded(value.short(), value.to - value.from) : "";
}

/** Throws if `text` is too long for a label. */
export function bounded(text: string, bytes = text.length): string {
  if (bytes > MAX_LABEL_BYTES) throw badResponse(`a name or id of over ${MAX_LABEL_BYTES} bytes`);
  return text;
}

/** The members of these names that are numbers. */
export function counts(usage: JsonSpan | undefined, ...names: string[]): (number | undefined)[] {
  return usage?.pick(...names).map((it) => (it?.kind === "number" ? Number(it.short()) : undefined)) ?? [];
}

export function tooManyCalls(): Failure {
  return new Failure("NoSpace", `The model made over ${MAX_CALLS} calls at once.`, "Tell it to make fewer.");
}
