// Chat Completions: each event adds to one message.
import type { JsonSpan } from "../../base/json/span";
import type { ByteBuffer } from "../../base/memory/buffer";
import { replyFailure } from "../../net/fetch/status";
import { type ChatCall, ChatCalls } from "./chat-calls";
import { ReasoningDetails } from "./chat-details";
import { counts, type Draft, label, MAX_ITEMS, type StreamReader } from "./draft";

/** The first two are for the user. Compatible servers want the others back, as they do `reasoning_details`. */
const TEXTS = Object.freeze(["content", "refusal", "reasoning_content", "reasoning"]);
const SAID_TEXTS = 2;
const REASONING_CONTENT = 2;

export class ChatReader implements StreamReader {
  private readonly texts: (ByteBuffer | undefined)[] = [];
  private readonly details: ReasoningDetails;
  private readonly calls: ChatCalls;
  private hasDelta = false;
  /** DeepSeek refuses a message without the `reasoning_content` that it gave, even an empty one. */
  private hasReasoning = false;

  constructor(private readonly draft: Draft<ChatCall>) {
    this.details = new ReasoningDetails(draft);
    this.calls = new ChatCalls(draft);
  }

  read(event: JsonSpan): void {
    const { draft } = this;
    const [error, choices, usage, object] = event.pick("error", "choices", "usage", "object");
    if (error || (!choices && label(object) === "error")) throw replyFailure(error ?? event);
    const [input, output = 0, total = 0] = counts(usage, "prompt_tokens", "completion_tokens", "total_tokens");
    // Some compatible servers count reasoning in the total alone.
    if (input !== undefined) draft.usage = { inputTokens: input, outputTokens: Math.max(output, total - input) };
    for (const choice of choices?.items(MAX_ITEMS) ?? []) {
      const [index, delta, whole, reason, failed] = choice.pick("index", "delta", "message", "finish_reason", "error");
      if (Number(label(index))) continue;
      if (failed) throw replyFailure(failed);
      const added = delta ?? (this.hasDelta ? undefined : whole);
      if (added) this.readDelta(added);
      draft.stopReason = label(reason) || draft.stopReason;
      draft.truncated = draft.stopReason === "length";
    }
  }

  readDone(): void {
    this.draft.stopReason ??= "stop";
  }

  finish(): void {
    const { draft, texts, calls } = this;
    const { messages } = draft;
    draft.write(messages, '{"role":"assistant"');
    if (!texts[0]) draft.write(messages, `,"content":${calls.isEmpty ? '""' : "null"}`);
    if (this.hasReasoning && !texts[REASONING_CONTENT]) draft.write(messages, ',"reasoning_content":""');
    TEXTS.forEach((name, at) => texts[at] && draft.write(messages, `,"${name}":`, texts[at], '"'));
    this.details.finish();
    calls.finish();
    draft.write(messages, "}");
  }

  private readDelta(delta: JsonSpan): void {
    const [calls, details, ...pieces] = delta.pick("tool_calls", "reasoning_details", ...TEXTS);
    this.hasDelta = true;
    this.hasReasoning ||= !!pieces[REASONING_CONTENT];
    pieces.forEach((piece, at) => this.addText(at, piece));
    // In a list of content, a part of thinking has no `text` of its own.
    for (const part of pieces[0]?.items(MAX_ITEMS) ?? []) this.addText(0, part.pick("text")[0] ?? part);
    for (const item of details?.items(MAX_ITEMS) ?? []) this.details.read(item);
    for (const call of calls?.items(MAX_ITEMS) ?? []) this.calls.read(call);
  }

  private addText(at: number, piece: JsonSpan | undefined): void {
    this.texts[at] = this.draft.extend(this.texts[at], piece);
    if (at < SAID_TEXTS) this.draft.say(piece);
  }
}
