// Chat Completions: each event adds to one message, and to its calls by their index.
import type { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { type Draft, label, MAX_CALLS, MAX_ITEMS, streamFailure, type StreamReader, tooManyCalls } from "./draft";

export interface FunctionCall {
  readonly name?: string;
  readonly arguments?: unknown;
}

export interface ChatCall {
  readonly id?: string;
  readonly function?: FunctionCall;
}

interface OpenCall {
  readonly index: string;
  id: string;
  name: string;
  arguments?: ByteBuffer;
  /** Gemini's signature, on its compatible endpoint. */
  extra?: ByteBuffer;
}

/** The first two are for the user. Compatible servers want the others back, as they do `reasoning_details`. */
const TEXTS = Object.freeze(["content", "refusal", "reasoning_content", "reasoning"]);
const SAID_TEXTS = 2;
const DONE = "[DONE]";

export class ChatReader implements StreamReader {
  private readonly texts: (ByteBuffer | undefined)[] = [];
  private details?: ByteBuffer;
  private readonly calls: OpenCall[] = [];

  constructor(private readonly draft: Draft<ChatCall>) {}

  read(event: JsonSpan): void {
    const { draft } = this;
    if (event.to === DONE.length && event.buffer.text() === DONE) return void (draft.stopReason ??= "stop");
    const [error, choices] = event.pick("error", "choices");
    if (error) throw streamFailure(error);
    for (const choice of choices?.items(MAX_ITEMS) ?? []) {
      const [index, delta, reason] = choice.pick("index", "delta", "finish_reason");
      if (Number(label(index))) continue;
      if (delta) this.readDelta(delta);
      draft.stopReason = label(reason) || draft.stopReason;
      draft.truncated = draft.stopReason === "length";
    }
  }

  finish(): void {
    const { draft, texts, calls, details } = this;
    const { messages } = draft;
    draft.write(messages, '{"role":"assistant"');
    if (!texts[0]) draft.write(messages, `,"content":${calls.length ? "null" : '""'}`);
    TEXTS.forEach((name, at) => texts[at] && draft.write(messages, `,"${name}":`, texts[at], '"'));
    if (details) draft.write(messages, ',"reasoning_details":', details, "]");
    calls.forEach((call, at) => this.writeCall(call, at));
    draft.write(messages, calls.length ? "]}" : "}");
  }

  private readDelta(delta: JsonSpan): void {
    const { draft, texts } = this;
    const [calls, details, ...pieces] = delta.pick("tool_calls", "reasoning_details", ...TEXTS);
    pieces.forEach((piece, at) => {
      texts[at] = draft.extend(texts[at], piece);
      if (at < SAID_TEXTS) draft.say(piece);
    });
    for (const item of details?.items(MAX_ITEMS) ?? []) this.details = draft.push(this.details, item);
    for (const call of calls?.items(MAX_ITEMS) ?? []) this.readCall(call);
  }

  private readCall(delta: JsonSpan): void {
    const { draft } = this;
    const [index, id, invoked, extra] = delta.pick("index", "id", "function", "extra_content");
    const [name, input] = invoked?.pick("name", "arguments") ?? [];
    const call = this.find(label(index), label(id));
    call.name = label(name) || call.name;
    call.arguments = draft.extend(call.arguments, input);
    if (extra && !call.extra) draft.write((call.extra = new ByteBuffer(draft.lease)), extra);
  }

  /** Some compatible servers give every call the same index, or none, so another id is another call. */
  private find(index: string, id: string): OpenCall {
    const { calls } = this;
    const known = calls.filter((it) => it.index === index && (!id || !it.id || it.id === id)).pop();
    if (known) known.id ||= id;
    else if (calls.push({ index, id, name: "" }) > MAX_CALLS) throw tooManyCalls();
    return known ?? calls[calls.length - 1];
  }

  private writeCall(call: OpenCall, at: number): void {
    const { draft } = this;
    const { name, extra } = call;
    const id = call.id || `call_${at}`;
    draft.addCall({ id, function: { name, arguments: draft.input(draft.endString(call.arguments)) } });
    const opening = `{"id":${JSON.stringify(id)},"type":"function","function":{"name":${JSON.stringify(name)}`;
    draft.write(draft.messages, at ? "," : ',"tool_calls":[', opening, ',"arguments":', call.arguments ?? '"{}"', "}");
    if (extra) draft.write(draft.messages, ',"extra_content":', extra);
    draft.write(draft.messages, "}");
  }
}
