// The Responses API: each finished item comes whole in an event of its own, and goes back as it came.
import type { JsonSpan } from "../../base/json/span";
import type { FunctionCall } from "./chat";
import { type Draft, label, streamFailure, type StreamReader } from "./draft";

export interface ResponsesCall extends FunctionCall {
  readonly call_id?: string;
}

/** Not `created` and `completed`, which repeat all the tools and all the output. */
const WANTED = /^(|message|error|response\.((output_text|refusal)\.delta|output_item\.done|incomplete|failed))$/;

export class ResponsesReader implements StreamReader {
  constructor(private readonly draft: Draft<ResponsesCall>) {}

  wants(type: string): boolean {
    return WANTED.test(type);
  }

  read(event: JsonSpan, named: string): void {
    const { draft } = this;
    const [type, delta, item, response, error] = event.to
      ? event.pick("type", "delta", "item", "response", "error")
      : [];
    if (error) throw streamFailure(error);
    switch (label(type) || named) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        return draft.say(delta);
      case "response.output_item.done":
        return item && this.addItem(item);
      case "response.completed":
        draft.stopReason = "completed";
        return;
      case "response.incomplete":
        draft.stopReason = label(response?.pick("incomplete_details")[0]?.pick("reason")[0]) || "incomplete";
        draft.truncated = draft.stopReason === "max_output_tokens";
        return;
      case "response.failed":
        throw streamFailure(response?.pick("error")[0] ?? event);
      case "error":
        throw streamFailure(event);
    }
  }

  private addItem(item: JsonSpan): void {
    const { draft } = this;
    draft.write(draft.messages, draft.messages.length ? "," : "", item);
    const [type, id, name, input] = item.pick("type", "call_id", "name", "arguments");
    if (label(type) !== "function_call") return;
    draft.addCall({ call_id: label(id), name: label(name), arguments: draft.input(input) });
  }
}
