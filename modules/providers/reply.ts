import { Failure } from "../base/failure";
import { JsonError } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { ByteBuffer } from "../base/memory/buffer";
import type { Ports } from "../base/ports";
import { EventParser } from "../net/fetch/event-parser";
import { requireEventStream } from "../net/fetch/events";
import type { FetchResponse } from "../net/fetch/response";
import { tooLarge, toValue, unreadable } from "../net/fetch/values";
import { Draft, type StreamReader } from "./streams/draft";

/** Is given the answer's text as it comes. While a promise that it gives is pending, no more is read. */
export type TextListener = (text: string) => unknown;

/** A model's whole reply. It lies on the budget, outside the script heap, until it is closed. */
export class ModelReply<ToolCall> {
  /** Its tool calls, for the provider's `answer`. Their inputs stay bytes, and last only until `close`. */
  readonly calls: readonly ToolCall[];
  /** In the API's own words, such as `tool_calls`, `end_turn` or `SAFETY`. */
  readonly stopReason: string;
  /** The limit on tokens cut it short. */
  readonly truncated: boolean;
  /** @internal */
  readonly json: ByteBuffer;

  /** @internal */
  constructor(
    private readonly ports: Ports,
    draft: Draft<ToolCall>,
  ) {
    this.calls = draft.calls;
    this.stopReason = draft.stopReason ?? "";
    this.truncated = draft.truncated;
    this.json = draft.messages;
  }

  /** What the API needs back, as objects for a conversation in the script heap. Throws `NoSpace`. */
  messages(): object[] {
    const list = new ByteBuffer(this.json.lease);
    try {
      if (!(list.writeText("[") && list.append(this.json) && list.writeText("]"))) throw tooLarge("The model's reply");
      return toValue(this.ports, list, "The model's reply") as object[];
    } finally {
      list.close();
    }
  }

  /** Frees it. May be repeated. */
  close(): void {
    this.json.close();
    this.json.lease.close();
  }
}

/** Rejects with a `Failure`, and then holds nothing. */
export async function readReply<ToolCall>(
  response: FetchResponse,
  startReader: (draft: Draft<ToolCall>) => StreamReader,
  onText?: TextListener,
): Promise<ModelReply<ToolCall>> {
  await requireEventStream(response);
  const { budget, ports } = response.porthole;
  const lease = budget.lease();
  const draft = new Draft<ToolCall>(ports, lease);
  const reader = startReader(draft);
  const parser = new EventParser(lease, reader.wants);
  try {
    for await (const block of response.body) {
      for (parser.feed(block); parser.next();) {
        if (parser.data.length || reader.wants) reader.read(JsonSpan.of(parser.data), parser.type);
        // The listener runs between events, so that it has the whole stack and its errors stay its own.
        for (const said of draft.said.splice(0)) {
          for (const text of onText ? said.texts() : []) {
            const pending = onText?.(text);
            if (pending instanceof Promise) await pending;
          }
        }
      }
    }
    if (!draft.stopReason) throw new Failure("RequestFailed", "The reply ended too early.", "Try again.", true);
    parser.close();
    reader.finish?.();
    return new ModelReply(ports, draft);
  } catch (error) {
    lease.close();
    throw error instanceof JsonError ? unreadable("An event of the reply", error) : error;
  }
}
