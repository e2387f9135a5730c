import { Failure, quote } from "../base/failure";
import { JsonError } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { ByteBuffer } from "../base/memory/buffer";
import type { Ports } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import { EventParser } from "../net/fetch/event-parser";
import { requireEventStream } from "../net/fetch/events";
import type { FetchResponse } from "../net/fetch/response";
import { findError, MAX_ERROR_BYTES, replyFailure } from "../net/fetch/status";
import { tooLarge, toValue, unreadable } from "../net/fetch/values";
import { Draft, MAX_ITEMS, type StreamReader, type TokenUsage } from "./streams/draft";

const DONE = /^\s*\[DONE\]\s*$/;
/** The bytes of an event's data that tell `[DONE]`, a list and an object apart. */
const OPENING_BYTES = 16;
const MAX_STRAY_BYTES = 300;
const BRACE = 0x7b;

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
  /** Undefined if the API gave no counts. */
  readonly usage?: TokenUsage;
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
    this.usage = draft.usage;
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

function readEvent(reader: StreamReader, { data, type }: EventParser): void {
  if (type === "error" && data.length) throw replyFailure(data);
  // Nearly every event is an object, and needs no closer look.
  const opening = data.length && data.at(0) === BRACE ? "{" : data.text(0, Math.min(data.length, OPENING_BYTES));
  if (DONE.test(opening)) return reader.readDone?.();
  if (opening.trim().startsWith("[")) {
    for (const event of new JsonSpan(data, 0, data.length, "array").items(MAX_ITEMS)) reader.read(event, type);
  } else if (data.length || reader.wants) reader.read(JsonSpan.of(data), type);
}

/** Reads an event that has no blank line after it. If it was cut short, it is no JSON and counts for nothing. */
function readLastEvent(reader: StreamReader, parser: EventParser): void {
  try {
    parser.feed(encodeUtf8("\n\n"));
    if (parser.next()) readEvent(reader, parser);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
  }
}

function endedEarly(stray: ByteBuffer): Failure {
  const words = stray.text(0, Math.min(stray.length, MAX_STRAY_BYTES)).trim();
  return new Failure(
    "RequestFailed",
    `The reply ended too early${words && `: ${quote(words, MAX_STRAY_BYTES)}`}.`,
    "Try again.",
    true,
  );
}

/** The listener runs between events, so that it has the whole stack and its errors stay its own. */
async function tell(said: JsonSpan[], onText: TextListener): Promise<void> {
  for (const span of said) {
    for (const text of span.texts()) {
      const pending = onText(text);
      if (pending instanceof Promise) await pending;
    }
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
  const stray = new ByteBuffer(lease, MAX_ERROR_BYTES);
  const parser = new EventParser(lease, reader, stray);
  try {
    for await (const block of response.body) {
      for (parser.feed(block); parser.next(); draft.said.length = 0) {
        readEvent(reader, parser);
        if (onText && draft.said.length) await tell(draft.said, onText);
      }
    }
    readLastEvent(reader, parser);
    if (onText) await tell(draft.said, onText);
    if (findError(stray)) throw replyFailure(stray);
    if (!draft.stopReason) throw endedEarly(stray);
    stray.close();
    parser.close();
    reader.finish?.();
    return new ModelReply(ports, draft);
  } catch (error) {
    lease.close();
    throw error instanceof JsonError ? unreadable("An event of the reply", error) : error;
  }
}
