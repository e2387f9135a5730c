// The Messages API: a block starts, grows by deltas and stops. It goes back with all its members.
import { readerOver } from "../../base/json/reader";
import { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { badResponse } from "../../net/http/response-head";
import { type Draft, label, MAX_CALLS, streamFailure, type StreamReader } from "./draft";

export interface AnthropicCall {
  readonly id?: string;
  readonly name?: string;
  readonly input?: unknown;
}

interface OpenBlock {
  readonly index: string;
  readonly start: ByteBuffer;
  /** By the place of their names in `TEXTS`. */
  readonly texts: (ByteBuffer | undefined)[];
  input?: ByteBuffer;
  citations?: ByteBuffer;
}

const TEXTS = Object.freeze(["text", "thinking", "signature"]);
const CUT_SHORT = /^(max_tokens|model_context_window_exceeded)$/;

function isJsonObject(buffer: ByteBuffer): boolean {
  try {
    const reader = readerOver(buffer);
    const token = reader.next();
    reader.finishValue(token);
    return token === "object" && reader.next() === "done";
  } catch {
    return false;
  }
}

export class AnthropicReader implements StreamReader {
  private readonly open: OpenBlock[] = [];
  private reason = "end_turn";

  constructor(private readonly draft: Draft<AnthropicCall>) {}

  read(event: JsonSpan): void {
    const { draft, open } = this;
    const [type, index, block, delta, error] = event.pick("type", "index", "content_block", "delta", "error");
    if (error) throw streamFailure(error);
    switch (label(type)) {
      case "content_block_start":
        return block && this.start(label(index), block);
      case "content_block_delta":
        return delta && this.grow(this.find(index), delta);
      case "content_block_stop":
        return this.stop(this.find(index));
      case "message_delta":
        this.reason = label(delta?.pick("stop_reason")[0]) || this.reason;
        return;
      case "message_stop":
        while (open.length) this.stop(open[0]);
        draft.stopReason = this.reason;
        draft.truncated = CUT_SHORT.test(this.reason);
    }
  }

  /** The API refuses a message with no content, so there is none then. */
  finish(): void {
    if (this.draft.messages.length) this.draft.write(this.draft.messages, "]}");
  }

  private find(index: JsonSpan | undefined): OpenBlock {
    const wanted = label(index);
    const block = this.open.find((it) => it.index === wanted);
    if (!block) throw badResponse("an event for a block that is not open");
    return block;
  }

  private start(index: string, given: JsonSpan): void {
    const { draft } = this;
    const block: OpenBlock = { index, start: new ByteBuffer(draft.lease), texts: [] };
    if (this.open.push(block) > MAX_CALLS) throw badResponse(`over ${MAX_CALLS} open blocks`);
    draft.write(block.start, given);
    this.addTexts(block, given.pick(...TEXTS));
  }

  private grow(block: OpenBlock, delta: JsonSpan): void {
    const [json, citation, ...texts] = delta.pick("partial_json", "citation", ...TEXTS);
    block.input = this.draft.extend(block.input, json);
    if (citation) block.citations = this.draft.push(block.citations, citation);
    this.addTexts(block, texts);
  }

  private addTexts({ texts }: OpenBlock, pieces: (JsonSpan | undefined)[]): void {
    pieces.forEach((piece, at) => (texts[at] = this.draft.extend(texts[at], piece)));
    this.draft.say(pieces[0]);
  }

  private stop(block: OpenBlock): void {
    const { draft } = this;
    this.open.splice(this.open.indexOf(block), 1);
    const start = JsonSpan.of(block.start);
    const [type, id, name, first, text] = start.pick("type", "id", "name", "input", "text");
    const input = (block.input || first) && draft.input(draft.endString(block.input) ?? first);
    block.input?.close();
    if (label(type) === "tool_use") draft.addCall({ id: label(id), name: label(name), input });
    // The API refuses an empty text.
    if (type && !(text?.isEmpty && !block.texts[0])) this.writeBlock(block, type, input?.buffer);
    block.start.close();
  }

  private writeBlock({ start, texts, citations }: OpenBlock, type: JsonSpan, input?: ByteBuffer): void {
    const { draft } = this;
    const { messages } = draft;
    draft.write(messages, messages.length ? "," : '{"role":"assistant","content":[', '{"type":', type);
    JsonSpan.of(start).forEach((value, name, nameAt) => {
      const isReplaced = name === "citations" ? citations : name === "input" ? input : texts[TEXTS.indexOf(name)];
      if (name !== "type" && !isReplaced) draft.write(messages, ",", new JsonSpan(start, nameAt, value.to, "name"));
    });
    TEXTS.forEach((name, at) => texts[at] && draft.write(messages, `,"${name}":`, texts[at], '"'));
    if (citations) draft.write(messages, ',"citations":', citations, "]");
    // An input that was cut short would break the next request. The call keeps it, so the model is told what was wrong.
    if (input) draft.write(messages, ',"input":', isJsonObject(input) ? JsonSpan.of(input) : "{}");
    draft.write(messages, "}");
  }
}
