// The Responses API: each finished item comes whole in an event of its own, and goes back as it came.
import { JsonReader } from "../../base/json/reader";
import type { JsonSpan } from "../../base/json/span";
import { replyFailure } from "../../net/fetch/status";
import { textsOf } from "../stored/texts";
import type { FunctionCall } from "./chat-calls";
import { type Draft, label, type StreamReader } from "./draft";
import { CallInput } from "./input";

export interface ResponsesCall extends FunctionCall {
  readonly call_id?: string;
}

/** Not `created` and `completed`, which repeat all the tools and all the output. */
const WANTED = /^(|message|error|response\.((output_text|refusal)\.delta|output_item\.done|incomplete|failed))$/;
const COMPLETED = "response.completed";
/** The names of the objects around the counts of tokens, from the event inwards. */
const USAGE_PATH = Object.freeze(["", "response", "usage"]);

export class ResponsesReader implements StreamReader {
  /** Of the last event, which is searched for its counts of tokens as it passes. */
  private ending?: JsonReader;
  private name = "";
  /** The present item's text has come in deltas. */
  private hasDelta = false;

  constructor(private readonly draft: Draft<ResponsesCall>) {}

  wants(type: string): boolean {
    return WANTED.test(type);
  }

  skim(bytes: Uint8Array, type: string): void {
    if (type === COMPLETED) this.findUsage(bytes);
  }

  read(event: JsonSpan, named: string): void {
    const { draft } = this;
    const [type, delta, item, response, error] = event.to
      ? event.pick("type", "delta", "item", "response", "error")
      : [];
    if (error) throw replyFailure(error);
    switch (label(type) || named) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        this.hasDelta = true;
        return draft.say(delta);
      case "response.output_item.done":
        return item && this.addItem(item);
      case COMPLETED:
        return this.end(event, "completed");
      case "response.incomplete":
        return this.end(event, label(response?.pick("incomplete_details")[0]?.pick("reason")[0]) || "incomplete");
      case "response.failed":
        throw replyFailure(response?.pick("error")[0] ?? event);
      case "error":
        throw replyFailure(event);
    }
  }

  private end({ buffer, from, to }: JsonSpan, reason: string): void {
    for (const bytes of buffer.pieces(from, to)) this.findUsage(bytes);
    this.ending = undefined;
    this.name = "";
    this.draft.stopReason = reason;
    this.draft.truncated = reason === "max_output_tokens";
  }

  private findUsage(bytes: Uint8Array): void {
    const { draft } = this;
    const reader = (this.ending ??= new JsonReader());
    reader.feed(bytes);
    for (let token; (token = reader.next()) !== "more";) {
      if (token === "name") this.name = reader.text();
      else if (token === "array" || (token === "object" && this.name !== USAGE_PATH[reader.depth - 1])) reader.skip();
      else if (token === "number" && reader.depth === USAGE_PATH.length && /^(in|out)put_tokens$/.test(this.name)) {
        const member = this.name === "input_tokens" ? "inputTokens" : "outputTokens";
        draft.usage = { inputTokens: 0, outputTokens: 0, ...draft.usage, [member]: Number(reader.text()) };
      }
    }
  }

  private addItem(item: JsonSpan): void {
    const { draft } = this;
    const { messages } = draft;
    const [type, id, name, given] = item.pick("type", "call_id", "name", "arguments");
    if (label(type) !== "function_call") {
      if (label(type) === "message") {
        if (!this.hasDelta) textsOf(item, (text) => draft.say(text));
        this.hasDelta = false;
      }
      return draft.write(messages, messages.length ? "," : "", item);
    }
    // An item that comes twice is one call.
    if (draft.calls.some((it) => it.call_id === label(id))) return;
    const input = new CallInput(draft, given);
    const call_id = draft.callId(label(id), true);
    draft.addCall({ call_id, name: label(name), arguments: input.finish() });
    draft.write(messages, messages.length ? "," : "");
    draft.reopen(messages, item, "call_id", "arguments");
    draft.write(messages, `"call_id":${JSON.stringify(call_id)},"arguments":`);
    input.writeAs("string");
    draft.write(messages, "}");
  }
}
