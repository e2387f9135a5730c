// `streamGenerateContent?alt=sse`: each event has whole parts. One with a signature has to go back exactly as it came.
import type { JsonSpan } from "../../base/json/span";
import { replyFailure } from "../../net/fetch/status";
import { counts, type Draft, label, MAX_ITEMS, type StreamReader } from "./draft";
import { CallInput } from "./input";

export interface GeminiCall {
  readonly id?: string;
  readonly name?: string;
  readonly args?: unknown;
}

const COUNTS = Object.freeze([
  "promptTokenCount",
  "toolUsePromptTokenCount",
  "candidatesTokenCount",
  "thoughtsTokenCount",
]);

export class GeminiReader implements StreamReader {
  /** The last part is plain text, which the next such part goes on with. */
  private isInText = false;

  constructor(private readonly draft: Draft<GeminiCall>) {}

  read(event: JsonSpan): void {
    const { draft } = this;
    const [error, candidates, feedback, usage] = event.pick("error", "candidates", "promptFeedback", "usageMetadata");
    if (error) throw replyFailure(error);
    const [prompt, tools = 0, answer = 0, thoughts = 0] = counts(usage, ...COUNTS);
    if (prompt !== undefined) draft.usage = { inputTokens: prompt + tools, outputTokens: answer + thoughts };
    draft.stopReason = label(feedback?.pick("blockReason")[0]) || draft.stopReason;
    for (const candidate of candidates?.items(MAX_ITEMS) ?? []) {
      const [index, content, reason] = candidate.pick("index", "content", "finishReason");
      if (Number(label(index))) continue;
      for (const part of content?.pick("parts")[0]?.items(MAX_ITEMS) ?? []) this.addPart(part);
      draft.stopReason = label(reason) || draft.stopReason;
      draft.truncated = draft.stopReason === "MAX_TOKENS";
    }
  }

  /** The API refuses a turn with no parts, so there is none then. */
  finish(): void {
    const { draft } = this;
    if (draft.messages.length) draft.write(draft.messages, this.isInText ? '"}]}' : "]}");
  }

  private addPart(part: JsonSpan): void {
    const { draft } = this;
    const { messages } = draft;
    const [text, thought, call] = part.pick("text", "thought", "functionCall");
    let members = 0;
    part.forEach(() => void members++);
    if (thought?.kind !== "true") draft.say(text);
    const isPlain = members === 1 && text?.kind === "string";
    if (!members || (isPlain && text.isEmpty)) return;
    if (!(isPlain && this.isInText)) {
      draft.write(messages, this.isInText ? '"},' : messages.length ? "," : '{"role":"model","parts":[');
      if (call?.kind === "object") this.addCall(part, call);
      else draft.write(messages, isPlain ? '{"text":"' : part);
    }
    if (isPlain) draft.extend(messages, text);
    this.isInText = isPlain;
  }

  private addCall(part: JsonSpan, call: JsonSpan): void {
    const { draft } = this;
    const { messages } = draft;
    const [id, name, args] = call.pick("id", "name", "args");
    const input = new CallInput(draft, args);
    draft.addCall({ ...(id && { id: label(id) }), name: label(name), args: input.finish() });
    if (!args || args.kind === "object") return draft.write(messages, part);
    draft.reopen(messages, part, "functionCall");
    draft.write(messages, '"functionCall":');
    draft.reopen(messages, call, "args");
    draft.write(messages, '"args":');
    input.writeAs("object");
    draft.write(messages, "}}");
  }
}
